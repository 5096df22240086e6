//! The setups that the host gives to the players.

use crate::game::{BySide, Rules, Setup, Side};
use crate::notation::setup;
use crate::notation::setup_list::{read_setup, setup_lines};
use crate::refusal::{Cause, Refusal};

/// A list of setups for a [`Match`](super::Match), which plays each pair of them twice with the players swapped.
///
/// ```
/// use stratego::arena::Setups;
///
/// let rules = "basic army=19F homerows=1".parse()?;
/// assert!(Setups::parse(&rules, "19F.......\n# The other wing.\n.......F91\n").is_ok());
/// assert!(Setups::parse(&rules, "11F.......\n").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setups {
    /// Red's setups, in the order of their lines. There is at least one.
    red: Vec<Setup>,
    /// The same for blue, if its army is another. Otherwise blue has red's, turned half round.
    blue: Option<Vec<Setup>>,
    rules: Rules,
}

impl Setups {
    /// Reads one setup a line, in the protocol's notation for rows. Blank lines and `#` comments are skipped.
    ///
    /// Where the armies differ, each line serves the side whose army it holds.
    ///
    /// # Errors
    /// A line fits neither side, or a side has no setup.
    pub fn parse(rules: &Rules, text: &str) -> Result<Self, Refusal> {
        let (mut red, mut blue) = (Vec::new(), rules.armies_differ().then(Vec::new));
        for (number, line) in setup_lines(text) {
            let on_line = |cause| Cause::InSetupList { line: number, cause };
            match (read_setup(rules, Side::Red, line), &mut blue) {
                (Ok(setup), _) => red.push(setup),
                (Err(as_red), None) => return Err(on_line(as_red).into()),
                (Err(as_red), Some(blue)) => {
                    let neither = |as_blue| on_line(Cause::FitsNeitherSide { red: as_red, blue: as_blue }.into());
                    blue.push(read_setup(rules, Side::Blue, line).map_err(neither)?);
                }
            }
        }
        if red.is_empty() || blue.as_ref().is_some_and(Vec::is_empty) {
            let side = if red.is_empty() { Side::Red } else { Side::Blue };
            return Err(Cause::NoSetupListed { side }.into());
        }
        Ok(Self { red, blue, rules: *rules })
    }

    /// The rules that they fit.
    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The setups of one pair of games, counted from 0. No pair comes again until all have been played.
    pub(super) fn pair(&self, index: u64) -> BySide<Setup> {
        let length = self.red.len() as u64;
        let (lap, step) = (index / length, index % length);
        if let Some(blue) = &self.blue {
            let blues_place = (step + lap) % blue.len() as u64;
            return BySide::from([self.red[step as usize].clone(), blue[blues_place as usize].clone()]);
        }
        let (reds_place, blues_place) = shared_places(lap, step, length);
        BySide::from([self.red[reds_place as usize].clone(), self.for_blue(&self.red[blues_place as usize])])
    }

    /// The formation of one of red's setups, on blue's home squares.
    fn for_blue(&self, setup: &Setup) -> Setup {
        let rank_at = |square| setup.pieces().find(|&(at, _)| at == square)?.1.rank;
        let squares = self.rules.home_squares(Side::Red).zip(self.rules.home_squares(Side::Blue));
        Setup::new(Side::Blue, squares.filter_map(|(reds, blues)| Some((blues, rank_at(reds)?))))
    }

    /// Tells this list from another, however each was spelt. It is stored, so it is FNV-1a and not Rust's own hash.
    pub(super) fn checksum(&self) -> String {
        const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
        const FNV_PRIME: u64 = 0x0100_0000_01b3;

        let mut hash = FNV_OFFSET;
        for setup in self.red.iter().chain(self.blue.iter().flatten()) {
            for byte in setup::line(&self.rules, setup).bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
            }
        }
        format!("{hash:016x}")
    }
}

/// Red's and blue's places in one list: first 0 and 1, 2 and 3 and so on, then 1 and 2, 3 and 4.
///
/// Each further lap puts blue's setup one more place after red's.
fn shared_places(lap: u64, step: u64, length: u64) -> (u64, u64) {
    let even_places = length.div_ceil(2);
    let red = if step < even_places { 2 * step } else { 2 * (step - even_places) + 1 };
    let other_places = (length - 1).max(1);
    let distance = 1 + lap % other_places;
    (red, (red + distance) % length)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_two_setups_meet_before_any_meet_again() {
        for length in 2..10 {
            let pairs = length * (length - 1);
            let met: HashSet<_> =
                (0..pairs).map(|index| shared_places(index / length, index % length, length)).collect();
            assert_eq!(met.len() as u64, pairs);
            assert!(met.iter().all(|&(red, blue)| red != blue && red.max(blue) < length));
        }
        assert_eq!([0, 1, 2].map(|step| shared_places(0, step, 4)), [(0, 1), (2, 3), (1, 2)]);
        assert_eq!(shared_places(7, 0, 1), (0, 0));
    }
}
