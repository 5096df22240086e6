//! One place in a batch, in which one game follows another.

use pyo3::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;
use stratego::{Agent, Computer, Game, Level, Limits, Move, Side, Viewer};

use crate::layout::{Action, Layout};
use crate::setups::{self, Dice, MOST_STARTS, Setups};
use crate::sight::Sight;
use crate::words::refused;

/// Who answers the caller's moves.
#[derive(Clone, Copy)]
pub enum Enemy {
    Random,
    Computer(Level, Limits),
}

/// What all the games of a batch have in common.
pub struct Terms {
    pub layout: Layout,
    pub setups: Py<Setups>,
    /// With none, the caller moves for both sides.
    pub enemy: Option<Enemy>,
}

pub struct Episode {
    game: Game,
    /// The side that the enemy plays, if there is an enemy.
    enemy_side: Side,
    sights: [Sight; 2],
    legal: Vec<Action>,
    /// Each place has its own, so that the number of threads makes no difference.
    dice: Dice,
}

impl Episode {
    /// A place with no game yet, in which no action is legal.
    pub fn new(terms: &Terms, enemy_side: Side, dice: Dice) -> Self {
        let game = Game::new(terms.setups.get().rules);
        Self { sights: sights(&terms.layout, &game), game, enemy_side, legal: Vec::new(), dice }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn reseed(&mut self, dice: Dice) {
        self.dice = dice;
    }

    /// Begins a game, and plays until it is the caller's turn.
    pub fn restart(&mut self, terms: &Terms) -> PyResult<()> {
        self.legal.clear();
        for _ in 0..MOST_STARTS {
            terms.setups.get().restart(&mut self.game, &mut self.dice)?;
            self.sights = sights(&terms.layout, &self.game);
            self.let_enemy_move(terms)?;
            if self.game.outcome().is_none() {
                return Ok(());
            }
        }
        Err(setups::never_starts())
    }

    pub fn allows(&self, action: i64) -> bool {
        Action::try_from(action).is_ok_and(|action| self.legal.contains(&action))
    }

    /// Plays an action and the enemy's answer. If that ends the game, it returns the reward and begins the next.
    pub fn step(&mut self, terms: &Terms, action: i64) -> PyResult<Option<f32>> {
        let actor = self.game.turn();
        self.play(terms, terms.layout.decode(actor, action)?)?;
        self.let_enemy_move(terms)?;
        let Some(outcome) = self.game.outcome() else { return Ok(None) };
        let reward = outcome.winner.map_or(0.0, |winner| if winner == actor { 1.0 } else { -1.0 });
        self.restart(terms)?;
        Ok(Some(reward))
    }

    /// Fills the arrays for the side to move, and returns one of its legal actions at random.
    pub fn observe(&mut self, layout: &Layout, planes: &mut [i8], mask: &mut [i8], counts: &mut [i32]) -> Action {
        let side = self.game.turn();
        self.sights[side as usize].write(planes, counts);
        self.legal.clear();
        self.legal.extend(self.game.legal_moves().iter().map(|&legal| layout.action(side, legal)));
        mask.fill(0);
        for &action in &self.legal {
            mask[usize::from(action)] = 1;
        }
        self.legal.choose(&mut self.dice).copied().unwrap_or_default()
    }

    fn play(&mut self, terms: &Terms, played: Move) -> PyResult<()> {
        let ply = self.game.play(played).map_err(refused)?;
        Sight::follow(&mut self.sights, &terms.layout, &ply);
        Ok(())
    }

    fn let_enemy_move(&mut self, terms: &Terms) -> PyResult<()> {
        let chosen = match terms.enemy.filter(|_| self.game.turn() == self.enemy_side) {
            None => None,
            Some(Enemy::Random) => self.game.legal_moves().choose(&mut self.dice).copied(),
            Some(Enemy::Computer(level, limits)) => {
                let mut computer = Computer::seeded(self.dice.random());
                computer.set_level(level);
                computer.choose_move(&self.game.view(Viewer::Player(self.enemy_side)), limits)
            }
        };
        chosen.map_or(Ok(()), |chosen| self.play(terms, chosen))
    }
}

fn sights(layout: &Layout, game: &Game) -> [Sight; 2] {
    Side::ALL.map(|side| Sight::new(layout, side, &game.view(Viewer::Player(side))))
}
