//! Checking a bot by playing it, under the referee of a real match.

use std::time::Instant;

use super::{Checker, Verdict};
use crate::arena::bot::{self, Bot, Sparring};
use crate::arena::process::Process;
use crate::arena::{Error, TimeControl, referee};
use crate::game::{BySide, Rule, Rules, Ruleset, Side};

/// Enough for several battles.
const PLIES: u32 = 60;

impl Checker<'_> {
    /// Plays both colours under each of the rules, with each kind of limit in turn.
    pub(crate) fn bot(&self, rules: &[Rules], grace: u32, mut report: impl FnMut(Verdict)) -> Result<(), Error> {
        let usual: &[_] = if self.subject.is_ucc() { &[Ruleset::Ucc2012] } else { &[Ruleset::Basic, Ruleset::Classic] };
        let usual = usual.iter().filter_map(|&ruleset| Rules::custom(ruleset, [Rule::MaxPlies(PLIES)]).ok());
        let rules = if rules.is_empty() { usual.collect() } else { rules.to_vec() };
        rules.iter().try_for_each(|rules| self.subject.check_can_play(rules))?;
        let none = TimeControl { movetime: None, nodes: None, time: None, increment: 0, grace, timeout: self.timeout };
        let controls = [
            ("movetime", TimeControl { movetime: Some(10), ..none }),
            ("clocks", TimeControl { time: Some(2000), increment: 20, ..none }),
            ("nodes", TimeControl { nodes: Some(1000), ..none }),
        ];
        let games = rules.iter().flat_map(|&rules| Side::ALL.map(|side| (rules, side)));
        let mut kept = None;
        for (number, ((rules, side), (limit, control))) in (1..).zip(games.zip(controls.into_iter().cycle())) {
            let mut process = kept.take().map_or_else(|| Process::start(self.subject, self.stop), Ok)?;
            // A host may start the next game in the same process, unless that is a UCC bot.
            let stays = side == Side::Red && !self.subject.is_ucc();
            let failure = self.game(&mut process, Game { rules, side, control, seed: number, stays })?;
            kept = Some(process).filter(|_| stays && failure.is_none());
            report(Verdict { name: format!("{side} in {rules}, with {limit}"), failure });
        }
        Ok(())
    }

    /// The bot's fault, if it had one.
    fn game(&self, process: &mut Process, game: Game) -> Result<Option<String>, Error> {
        let Game { rules, side, control, seed, stays } = game;
        let mut subject = Some(bot::seat(self.subject.dialect, process, rules, side));
        let mut bots = BySide::from_fn(|seat| {
            subject
                .take_if(|_| seat == side)
                .unwrap_or_else(|| Box::new(Sparring::new(rules, seat, seed)) as Box<dyn Bot>)
        });
        let played = referee::play(rules, control, &mut bots, BySide::from_fn(|_| Some(seed)))?;
        let (plies, last) = (played.game.history().len(), played.closing_ply());
        let fault = match &played.fault {
            Some(fault) => Some(format!("It loses by {} after {plies} plies; {fault}", played.outcome.reason)),
            None if stays => last
                .and_then(|ply| bots[side].notice(ply, Instant::now() + control.for_notice()).err())
                .map(|_| "It did not answer ok to the move that ended the game.".to_owned()),
            None => {
                bots[side].dismiss(last, &played.outcome);
                None
            }
        };
        if self.stop.signal().is_some() { Err(Error::Stopped) } else { Ok(fault) }
    }
}

#[derive(Clone, Copy)]
struct Game {
    rules: Rules,
    /// The side of the bot that is checked.
    side: Side,
    control: TimeControl,
    seed: u64,
    /// Whether the process goes on to another game.
    stays: bool,
}
