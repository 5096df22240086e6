//! Checking a bot by playing it, under the referee of a real match.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Error;
use super::referee::{self, Abandoned, GameTerms};
use crate::client::Monitor;
use crate::client::bot::{Driver, Entrant, TimeLimits};
use crate::game::{BySide, Move, Rule, Rules, Ruleset, Setup, Side, Status, View};
use crate::player::{Agent, Limits};

/// Enough for several battles.
const PLIES: u32 = 60;

/// The bot to check, and how long to wait for it.
pub(crate) struct BotCheck<'a> {
    pub(crate) subject: &'a Entrant,
    pub(crate) monitor: &'a Monitor,
    /// The grace and the timeout.
    pub(crate) limits: TimeLimits,
}

impl BotCheck<'_> {
    /// Plays both colours under each of the rules, with each kind of limit in turn.
    ///
    /// `report` is given a name for each game, and the bot's fault if it had one.
    pub(crate) fn run(&self, rules: &[Rules], mut report: impl FnMut(&str, Option<String>)) -> Result<(), Error> {
        let rules = if rules.is_empty() { self.usual_rules() } else { rules.to_vec() };
        rules.iter().try_for_each(|rules| self.subject.check_can_play(rules))?;
        let kinds_of_limit = [
            ("movetime", TimeLimits { movetime: Some(10), ..self.limits }),
            ("clocks", TimeLimits { time: Some(2000), increment: 20, ..self.limits }),
            ("nodes", TimeLimits { nodes: Some(1000), ..self.limits }),
        ];
        let games = rules.iter().flat_map(|&rules| Side::ALL.map(|side| (rules, side)));
        let games = games.zip(kinds_of_limit.into_iter().cycle());
        let mut kept = None;
        for (seed, ((rules, side), (kind_of_limit, limits))) in (1..).zip(games) {
            let terms = GameTerms { rules, limits, seeds: BySide::from_fn(|_| Some(seed)), setups: None };
            let fault = self.play(&mut kept, side, &terms)?;
            if self.monitor.is_stopped() {
                return Err(Error::Stopped);
            }
            report(&format!("{side} in {rules}, with {kind_of_limit}"), fault);
        }
        Ok(())
    }

    fn usual_rules(&self) -> Vec<Rules> {
        let rulesets: &[_] =
            if self.subject.is_ucc() { &[Ruleset::Ucc2012] } else { &[Ruleset::Basic, Ruleset::Classic] };
        rulesets.iter().filter_map(|&ruleset| Rules::custom(ruleset, [Rule::MaxPlies(PLIES)]).ok()).collect()
    }

    /// Returns the bot's fault, if it had one. A bot that is ready for another game is left in `kept`.
    fn play(&self, kept: &mut Option<Driver>, side: Side, terms: &GameTerms) -> Result<Option<String>, Error> {
        let subject = kept.take().map_or_else(|| self.subject.start(self.monitor), Ok)?;
        let sparring = |seed| Box::new(Sparring(ChaCha12Rng::seed_from_u64(seed))) as _;
        let opponent = Driver::of_agent(Arc::new(sparring), self.monitor);
        let mut bots =
            if side == Side::Red { BySide::from([subject, opponent]) } else { BySide::from([opponent, subject]) };
        let played = match referee::play(terms, &mut bots, self.monitor) {
            Ok(played) => played,
            Err(Abandoned::Paused) => return self.play(kept, side, terms),
            Err(Abandoned::SetupRefused(_, cause)) => return Ok(Some(cause)),
            Err(Abandoned::Failed(error)) => return Err(error),
        };
        if let Some(fault) = &played.fault {
            let (reason, plies) = (&played.outcome.reason, played.game.history().len());
            return Ok(Some(format!("It loses by {reason} after {plies} plies; {}: {fault}", fault.side)));
        }
        let [red, blue] = bots.into();
        let mut subject = if side == Side::Red { red } else { blue };
        // A host may start the next game in the same process, unless that is a UCC bot.
        if side == Side::Blue || self.subject.is_ucc() {
            subject.dismiss(Some(&played.game));
        } else if subject.stay(&played.game) {
            *kept = Some(subject);
        } else {
            return Ok(Some("It did not answer ok to the move that ended the game.".to_owned()));
        }
        Ok(None)
    }
}

/// It plays at random but seeks battle, so that a short game shows the other bot every kind of line.
struct Sparring(ChaCha12Rng);

impl Agent for Sparring {
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
        let mut ranks: Vec<_> = rules.army_of(side).pieces().collect();
        ranks.shuffle(&mut self.0);
        // With the bombs and the flag at the back, it is not walled in.
        ranks.sort_by_key(|rank| !rank.can_move());
        Setup::new(side, rules.home_squares(side).zip(ranks))
    }

    fn choose_move(&mut self, view: &View<'_>, _: Limits) -> Option<Move> {
        let mut moves = view.legal_moves().to_vec();
        let is_first_move = view.history().len() < Side::ALL.len();
        if is_first_move && moves.contains(&Move::Pass) {
            return Some(Move::Pass);
        }
        let most = moves.iter().map(|&played| eagerness(view, played)).max()?;
        moves.retain(|&played| eagerness(view, played) == most);
        moves.choose(&mut self.0).copied()
    }
}

/// An attack comes first, then the move that ends nearest to the enemy's back row, and a pass last.
fn eagerness(view: &View<'_>, played: Move) -> Option<(bool, i16)> {
    let Move::Piece { to, .. } = played else { return None };
    let row = i16::from(to.row());
    let advance = if *view.status() == Status::Turn(Side::Red) { row } else { -row };
    Some((view.piece_at(to).is_some(), advance))
}
