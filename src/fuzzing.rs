//! The fuzz checks of the program's own parsers, which the public API does not reach. `fuzz/src` has the others.

use std::io;

use crate::arena::{Shard, Sprt, UccPlayer};
use crate::client::bot::Entrant;
use crate::client::socket::Address;
use crate::game::{Move, Rules, Ruleset, Setup, Side, View};
use crate::player::{Agent, Limits};
use crate::server::{Base, Origin};
use crate::training::{SetupList, checkpoint};
pub use crate::transcript::fuzzing::transcript;

/// A list of setups, as the trainer reads it.
pub fn setup_list(rules: Rules, list: &str) {
    let _ = SetupList::parse(list, true, &[rules]);
}

/// Bytes as a checkpoint of the trainer's.
pub fn checkpoint(bytes: &[u8]) {
    let _ = checkpoint::read(bytes);
}

/// Text as the value of each flag that has a grammar of its own. Nothing is started or looked up.
pub fn flag(text: &str) {
    let _ = (text.parse::<Sprt>(), text.parse::<Entrant>(), text.parse::<Origin>(), text.parse::<Base>());
    if let Ok(shard) = text.parse::<Shard>() {
        assert!(shard.to_string().parse::<Shard>().is_ok_and(|again| again.numbers(99).eq(shard.numbers(99))));
    }
    if let Ok(address) = text.parse::<Address>() {
        assert!(address.link().parse::<Address>().is_ok());
    }
}

/// All that a UCC manager sends to our bot in one game.
pub fn manager(input: &[u8]) {
    let player = UccPlayer::new(Hasty, Rules::new(Ruleset::Ucc2012), Limits::nodes(1));
    let _ = player.expect("these are the contest's rules").play(input, io::sink());
}

/// A player that leaves the fuzzer's time to the parser.
struct Hasty;

impl Agent for Hasty {
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
        Setup::new(side, rules.home_squares(side).zip(rules.army_of(side).pieces()))
    }

    fn choose_move(&mut self, view: &View<'_>, _: Limits) -> Option<Move> {
        view.legal_moves().first().copied()
    }
}
