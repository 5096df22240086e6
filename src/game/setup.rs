//! Setups, and what the rules make of one.

use smallvec::SmallVec;

use super::{Army, Bitboard, Piece, Rank, Rules, SetupError, Side, Square};
use crate::refusal::{Cause, Ranks};

/// A setup that fits the most home rows needs no allocation.
type Pieces = SmallVec<[(Square, Option<Rank>); 40]>;

/// Where one side puts its pieces. [`Game::set_up`](super::Game::set_up) checks it against the rules.
///
/// It parses from, and displays as, a side and its squares, which mean the same on every board.
/// [`from_rows`](Self::from_rows) and [`to_rows`](Self::to_rows) take the rules, for the protocol's rows.
///
/// ```
/// use stratego::{Rank, Rules, Setup, Side};
///
/// let rules: Rules = "classic size=3x4 homerows=1 lakes=off army=19F".parse()?;
/// let setup = Setup::from_rows(&rules, Side::Blue, "9 F 1")?;
/// assert_eq!(setup.to_string(), "blue a4=1 b4=F c4=9");
/// assert_eq!(setup.to_rows(&rules), "9F1");
///
/// let begun: Setup = "red a1=F b1=1".parse()?;
/// let report = begun.review(&rules)?;
/// assert!(report.too_few.pieces().eq([Rank::Scout]));
/// assert_eq!(report.openings, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    side: Side,
    /// In board order. Either every piece has a rank or none has.
    pieces: Pieces,
}

/// How a setup, or part of one, stands against its army. [`Setup::review`] makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetupReport {
    /// The pieces that the army does not have.
    pub too_many: Army,
    /// The pieces that are still to be placed.
    pub too_few: Army,
    /// How many of its pieces could move on an otherwise empty board. A whole setup with none loses at once.
    pub openings: usize,
}

impl Setup {
    /// A setup whose ranks are known.
    pub fn new(side: Side, pieces: impl IntoIterator<Item = (Square, Rank)>) -> Self {
        Self::sorted(side, pieces.into_iter().map(|(square, rank)| (square, Some(rank))).collect())
    }

    /// A setup of which only the squares are known, for playing blind.
    pub fn hidden(side: Side, squares: impl IntoIterator<Item = Square>) -> Self {
        Self::sorted(side, squares.into_iter().map(|square| (square, None)).collect())
    }

    fn sorted(side: Side, mut pieces: Pieces) -> Self {
        pieces.sort_unstable_by_key(|&(square, _)| square);
        Self { side, pieces }
    }

    /// Whose setup it is.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The pieces, in board order.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.pieces.iter().map(|&(square, rank)| (square, Piece::new(self.side, rank)))
    }

    /// Whether it gives only squares, and no ranks.
    pub fn is_hidden(&self) -> bool {
        self.pieces.iter().any(|(_, rank)| rank.is_none())
    }

    /// The same squares without their ranks.
    #[must_use]
    pub fn masked(&self) -> Self {
        Self::hidden(self.side, self.squares())
    }

    /// Counts the pieces of a setup, or of part of one, against the army, and those of them that could move.
    ///
    /// # Errors
    /// A square is outside the home rows or is given twice, or the setup is hidden.
    pub fn review(&self, rules: &Rules) -> Result<SetupReport, SetupError> {
        self.check_squares(rules)?;
        if self.is_hidden() {
            return Err(described(Cause::HiddenUnchecked));
        }
        let (ranks, army) = (self.ranks(), rules.army_of(self.side));
        let empty = rules.land() - self.squares().collect();
        let movers = self.pieces.iter().filter(|(_, rank)| rank.is_some_and(Rank::can_move));
        let openings = movers.filter(|&&(square, _)| Bitboard::around(square).meets(empty)).count();
        Ok(SetupReport { too_many: ranks.without(army), too_few: army.without(&ranks), openings })
    }

    /// Checks a whole setup.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), Cause> {
        self.check_squares(rules)?;
        self.check_army(rules)
    }

    /// Does as [`check`](Self::check) does, with the library's error.
    pub(super) fn check_for_game(&self, rules: &Rules) -> Result<(), SetupError> {
        self.check_squares(rules)?;
        self.check_army(rules).map_err(described)
    }

    fn check_army(&self, rules: &Rules) -> Result<(), Cause> {
        let army = rules.army_of(self.side);
        let (given, wanted) = (self.pieces.len(), army.size());
        if !self.is_hidden() {
            let ranks = self.ranks();
            wrong_army(rules, &ranks.without(army), &army.without(&ranks))
        } else if given == wanted {
            Ok(())
        } else {
            Err(Cause::WrongPieceCount { wanted, given })
        }
    }

    /// Checks the beginning of a setup, and returns the pieces that are still to be placed.
    pub(crate) fn check_part(&self, rules: &Rules) -> Result<Army, SetupError> {
        let report = self.review(rules)?;
        report.check_surplus(rules).map_err(described)?;
        Ok(report.too_few)
    }

    fn squares(&self) -> impl Iterator<Item = Square> {
        self.pieces.iter().map(|&(square, _)| square)
    }

    fn ranks(&self) -> Army {
        self.pieces.iter().filter_map(|&(_, rank)| rank).collect()
    }

    fn check_squares(&self, rules: &Rules) -> Result<(), SetupError> {
        let home = rules.home(self.side);
        if let Some(square) = self.squares().find(|&square| !home.contains(square)) {
            return Err(SetupError::NotHome(square, self.side));
        }
        match Bitboard::first_repeated(self.squares()) {
            Some(square) => Err(SetupError::Repeated(square)),
            None => Ok(()),
        }
    }
}

impl SetupReport {
    /// Refuses pieces that the army does not hold.
    pub(crate) fn check_surplus(&self, rules: &Rules) -> Result<(), Cause> {
        wrong_army(rules, &self.too_many, &Army::default())
    }
}

fn wrong_army(rules: &Rules, extra: &Army, missing: &Army) -> Result<(), Cause> {
    if extra.size() + missing.size() == 0 {
        return Ok(());
    }
    Err(Cause::WrongArmy { toomany: Ranks::new(rules, extra), toofew: Ranks::new(rules, missing) })
}

/// The library's error has only the English of a wrong army, so the protocol asks for the cause before it.
fn described(cause: Cause) -> SetupError {
    SetupError::WrongArmy(cause.to_string())
}
