//! A short cut to the commonest reply in JSON. Serde spends half its time looking for characters to escape,
//! of which this reply has none. A test holds it to the bytes that the typed reply gives.

use std::io::{self, Write};

use crate::game::{Ply, Side, Square, Status};

/// A step to an empty neighbouring square, after which the other side has the turn.
pub(super) struct QuietMove {
    side: Side,
    from: Square,
    to: Square,
}

impl QuietMove {
    #[inline]
    pub(super) fn new(ply: Ply, now: &Status) -> Option<Self> {
        let step = ply.step.filter(|step| step.battle.is_none() && !step.long)?;
        let goes_on = matches!(*now, Status::Turn(side) if side != ply.side());
        goes_on.then_some(Self { side: ply.side(), from: step.from, to: step.to })
    }

    #[inline]
    pub(super) fn write_json(self, out: &mut impl Write) -> io::Result<()> {
        let (mover, status): (&[u8], &[u8]) = match self.side {
            Side::Red => (br#"","side":"red","to":""#, br#"","status":{"side":"blue","state":"turn"}}"#),
            Side::Blue => (br#"","side":"blue","to":""#, br#"","status":{"side":"red","state":"turn"}}"#),
        };
        let (from, to) = (self.from.name().as_bytes(), self.to.name().as_bytes());
        out.write_all(br#"{"ok":true,"type":"move","events":[{"from":""#)?;
        out.write_all(from)?;
        out.write_all(mover)?;
        out.write_all(to)?;
        out.write_all(br#"","type":"moved"}],"move":""#)?;
        out.write_all(from)?;
        out.write_all(to)?;
        out.write_all(status)?;
        out.write_all(b"\n")
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha12Rng;
    use rand::seq::IndexedRandom;

    use super::super::{Format, Reply, write_move};
    use super::*;
    use crate::game::{Game, Rules, Ruleset};
    use crate::player::{Agent, Computer};

    #[test]
    fn the_short_cut_gives_the_bytes_of_the_typed_reply() {
        let (mut rng, mut taken) = (ChaCha12Rng::seed_from_u64(1), 0);
        for ruleset in Ruleset::ALL {
            let mut game = Game::new(Rules::new(*ruleset));
            for side in Side::ALL {
                game.set_up(Computer::seeded(1).choose_setup(game.rules(), side)).unwrap();
            }
            while let Some(&played) = game.legal_moves().choose(&mut rng).filter(|_| game.history().len() < 2000) {
                let ply = game.play(played).unwrap();
                let (mut quick, mut typed) = (Vec::new(), Vec::new());
                write_move(Format::Json, &game, ply, &mut quick).unwrap();
                Format::Json.write(None, &Ok(Reply::moved(game.rules(), ply, &game.status())), &mut typed).unwrap();
                assert_eq!(String::from_utf8(quick), String::from_utf8(typed));
                taken += usize::from(QuietMove::new(ply, &game.status()).is_some());
            }
        }
        assert!(taken > 1000, "{taken}");
    }
}
