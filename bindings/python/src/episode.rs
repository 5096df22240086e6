//! A game as every environment plays it: by actions, and perhaps against an enemy. One game follows another.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use stratego::{Game, Move, Outcome, Rank, Record, Rules, Setup, Side, Square};

use crate::drafts::Drafts;
use crate::layout::{Action, Deed, Layout};
use crate::observation::Rows;
use crate::starts::{Dice, Origin, Source, Starts};
use crate::terms::{Enemy, Terms};
use crate::watcher::Watcher;
use crate::words::{parse, refused};

/// How many games in a row may be over before their first action, until the starts get the blame.
const MOST_STARTS: usize = 1000;

pub struct Episode {
    game: Game,
    /// The setups while they are placed by actions. The game has neither until both are whole.
    drafts: Option<Drafts>,
    watcher: Watcher,
    /// The side whose actions the legal ones are.
    actor: Side,
    legal: Vec<Action>,
    /// The side that the enemy plays, if there is an enemy.
    enemy_side: Side,
    /// Each episode has its own, so that the number of threads makes no difference.
    dice: Dice,
}

/// What a pickle holds of an episode. The rest follows from it.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    record: String,
    drafts: Option<Drafts>,
    enemy_side: Side,
    dice: Dice,
}

impl Episode {
    /// One with no game yet, in which no action is legal.
    pub fn new(layout: &Layout, rules: Rules, enemy_side: Side, dice: Dice) -> Self {
        Self::of(layout, Game::new(rules), None, enemy_side, dice)
    }

    fn of(layout: &Layout, game: Game, drafts: Option<Drafts>, enemy_side: Side, dice: Dice) -> Self {
        let (watcher, actor) = (watcher(layout, &game, drafts.as_ref()), game.turn());
        let mut episode = Self { game, drafts, watcher, actor, legal: Vec::new(), enemy_side, dice };
        episode.list_actions(layout);
        episode
    }

    pub fn save(&self) -> Saved {
        let record = Record::from(self.game.clone()).to_string();
        Saved { record, drafts: self.drafts.clone(), enemy_side: self.enemy_side, dice: self.dice.clone() }
    }

    pub fn restore(layout: &Layout, Saved { record, drafts, enemy_side, dice }: Saved) -> PyResult<Self> {
        Ok(Self::of(layout, parse::<Record>(&record)?.into_game(), drafts, enemy_side, dice))
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The side that is to act.
    pub fn actor(&self) -> Side {
        self.actor
    }

    pub fn reseed(&mut self, dice: Dice) {
        self.dice = dice;
    }

    /// Begins a game, and plays until it is the caller's turn.
    pub fn restart(&mut self, terms: &Terms, starts: &Starts) -> PyResult<()> {
        self.legal.clear();
        for _ in 0..MOST_STARTS {
            self.draw_start(terms, starts)?;
            self.watcher = watcher(terms.layout(), &self.game, self.drafts.as_ref());
            self.hand_over(terms)?;
            if self.game.outcome().is_none() {
                return Ok(());
            }
        }
        let complaint = format!("from these starts, {MOST_STARTS} games in a row were over before the first action");
        Err(PyValueError::new_err(complaint))
    }

    fn draw_start(&mut self, terms: &Terms, Starts { rules, origin }: &Starts) -> PyResult<()> {
        self.drafts = None;
        match origin {
            Origin::Positions(positions) => {
                let position = positions[self.dice.random_range(..positions.len())].clone();
                self.game = Game::from_position(*rules, position).map_err(refused)?;
            }
            Origin::Setups(sources) => {
                self.game.restart(*rules);
                let setups = Side::ALL.map(|side| {
                    let source = match (&sources[side as usize], self.enemy(terms, side)) {
                        (Source::Actions, Some(enemy)) => enemy.setups(),
                        (source, _) => source,
                    };
                    source.draw(rules, side, &mut self.dice)
                });
                if setups.iter().any(|setup| setup.pieces().next().is_none()) {
                    self.drafts = Some(Drafts::new(&setups));
                } else {
                    self.set_up(setups)?;
                }
            }
        }
        Ok(())
    }

    fn set_up(&mut self, setups: [Setup; 2]) -> PyResult<()> {
        setups.into_iter().try_for_each(|setup| self.game.set_up(setup)).map_err(refused)
    }

    #[inline]
    pub fn allows(&self, action: i64) -> bool {
        Action::try_from(action).is_ok_and(|action| self.legal.contains(&action))
    }

    /// Plays an action and the enemy's answer. One that is not legal changes nothing.
    pub fn step(&mut self, terms: &Terms, action: i64) -> PyResult<()> {
        let layout = terms.layout();
        match layout.decode(self.actor, action)? {
            Deed::Play(played) => self.play(layout, played)?,
            Deed::Place(square, rank) if self.allows(action) => self.place(layout, square, rank)?,
            Deed::Place(square, rank) => {
                return Err(PyValueError::new_err(format!(
                    "{} cannot place {square}={} now",
                    self.actor,
                    rank.glyph()
                )));
            }
        }
        self.hand_over(terms)
    }

    /// Ends the game from outside the rules.
    pub fn declare(&mut self, outcome: Outcome) -> PyResult<()> {
        self.game.declare(outcome).map_err(refused)?;
        self.legal.clear();
        Ok(())
    }

    /// Fills the rows of one side's observation.
    #[inline]
    pub fn observe(&self, layout: &Layout, side: Side, rows: Rows<'_>) {
        let legal = if side == self.actor { &self.legal[..] } else { &[] };
        self.watcher.write(layout, &self.game, side, legal, rows);
    }

    pub fn write_state(&self, side: Side, state: &mut [i8]) {
        self.watcher.write_state(side, state);
    }

    pub fn random_action(&mut self) -> Action {
        self.legal.choose(&mut self.dice).copied().unwrap_or_default()
    }

    fn play(&mut self, layout: &Layout, played: Move) -> PyResult<()> {
        let ply = self.game.play(played).map_err(refused)?;
        self.watcher.follow(layout, &ply);
        Ok(())
    }

    fn place(&mut self, layout: &Layout, square: Square, rank: Rank) -> PyResult<()> {
        let rules = self.game.rules();
        self.drafts.iter_mut().for_each(|drafts| drafts.place(self.actor, square, rank));
        self.watcher.place(layout, self.actor, square, rank);
        if let Some(whole) = self.drafts.take_if(|drafts| drafts.placer(rules).is_none()) {
            self.set_up(whole.setups())?;
            self.watcher = Watcher::new(layout, &self.game);
        }
        Ok(())
    }

    /// The enemy, if it plays that side.
    fn enemy(&self, terms: &Terms, side: Side) -> Option<Enemy> {
        terms.enemy.filter(|_| side == self.enemy_side)
    }

    /// Lets the enemy move if it is its turn, and lists what the caller may do then.
    fn hand_over(&mut self, terms: &Terms) -> PyResult<()> {
        let enemy = self.enemy(terms, self.game.turn()).filter(|_| self.drafts.is_none());
        if let Some(answer) = enemy.and_then(|enemy| enemy.choose_move(&self.game, &mut self.dice)) {
            self.play(terms.layout(), answer)?;
        }
        self.list_actions(terms.layout());
        Ok(())
    }

    fn list_actions(&mut self, layout: &Layout) {
        let rules = self.game.rules();
        let side = self.drafts.as_ref().and_then(|drafts| drafts.placer(rules)).unwrap_or(self.game.turn());
        self.actor = side;
        self.legal.clear();
        match self.drafts.as_ref().filter(|_| self.game.outcome().is_none()) {
            None => self.legal.extend(self.game.legal_moves().iter().map(|&legal| layout.action(side, legal))),
            Some(drafts) => {
                let placements = drafts.placements(rules, side);
                self.legal.extend(placements.map(|(square, rank)| layout.placement(side, square, rank)));
            }
        }
    }
}

fn watcher(layout: &Layout, game: &Game, drafts: Option<&Drafts>) -> Watcher {
    let mut watcher = Watcher::new(layout, game);
    for side in Side::ALL {
        for &(square, rank) in drafts.map_or(&[][..], |drafts| drafts.pieces(side)) {
            watcher.place(layout, side, square, rank);
        }
    }
    watcher
}

/// A side's reward for a game's result.
pub fn reward(outcome: &Outcome, side: Side) -> f32 {
    outcome.winner.map_or(0.0, |winner| if winner == side { 1.0 } else { -1.0 })
}
