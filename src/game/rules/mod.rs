//! The rules of one game: its board, its armies, and who wins a battle.

mod keys;
mod ruleset;

pub use keys::{Bombs, Defuser, Rule, Size, Tie};
pub use ruleset::Ruleset;

use super::{Army, BattleResult, Bitboard, Rank, RulesError, Side, Square};
use keys::Keys;

/// c5 to d6, and g5 to h6.
const USUAL_LAKES: Bitboard = Bitboard::block(2..4, 4..6).union(Bitboard::block(6..8, 4..6));

/// The rules of one game: a ruleset, perhaps with some keys changed. Always playable.
///
/// They parse from, and display as, the words after the protocol's `newgame`.
///
/// ```
/// use stratego::{BattleResult, Bombs, Rank, Rule, Rules, Ruleset, Side};
///
/// let rules: Rules = "quick bluearmy=99BF bombs=once".parse()?;
/// assert_eq!((rules.columns(), rules.rows()), (8, 8));
/// assert_eq!(rules.army_of(Side::Blue).count(Rank::Scout), 2);
/// assert_eq!(rules.battle(Rank::Marshal, Rank::Bomb), BattleResult::Tie);
///
/// let typed = Rules::custom(Ruleset::Duel, [Rule::Bombs(Bombs::Once)])?;
/// assert_eq!(typed.to_string(), "duel bombs=once");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    ruleset: Ruleset,
    keys: Keys,
    /// The squares on which a piece may stand. It follows from the keys, and every move needs it.
    land: Bitboard,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(Ruleset::default())
    }
}

impl From<Ruleset> for Rules {
    fn from(ruleset: Ruleset) -> Self {
        Self::new(ruleset)
    }
}

impl Keys {
    const fn board(&self) -> Bitboard {
        Bitboard::block(0..self.size.columns, 0..self.size.rows)
    }

    const fn lakes(&self) -> Bitboard {
        if self.lakes { USUAL_LAKES } else { self.lakes_at }
    }
}

impl Rules {
    /// A ruleset as it stands.
    pub const fn new(ruleset: Ruleset) -> Self {
        Self::with_keys(ruleset, ruleset.keys())
    }

    const fn with_keys(ruleset: Ruleset, keys: Keys) -> Self {
        Self { ruleset, keys, land: keys.board().without(keys.lakes()) }
    }

    /// A ruleset with some keys changed. Of two values for one key, the later holds.
    ///
    /// # Errors
    /// A value is out of range, or the board or an army cannot be played.
    pub fn custom(ruleset: Ruleset, changes: impl IntoIterator<Item = Rule>) -> Result<Self, RulesError> {
        let mut keys = ruleset.keys();
        for change in changes {
            keys.set(change)?;
        }
        let rules = Self::with_keys(ruleset, keys);
        rules.check_board()?;
        rules.check_army(Side::Red)?;
        rules.check_army(Side::Blue)?;
        Ok(rules)
    }

    fn check_board(&self) -> Result<(), RulesError> {
        if self.keys.lakes && self.keys.size != Size::FULL {
            return Err(RulesError::UsualLakes);
        }
        let most = self.rows() / 2;
        if self.home_rows() > usize::from(most) {
            return Err(RulesError::HomeRowsOverlap { most });
        }
        if let Some(lake) = (self.lakes() - self.squares()).first() {
            return Err(RulesError::LakeOffBoard(lake));
        }
        let homes = self.home(Side::Red) | self.home(Side::Blue);
        match (self.lakes() & homes).first() {
            Some(lake) => Err(RulesError::LakeAtHome(lake)),
            None => Ok(()),
        }
    }

    fn check_army(&self, side: Side) -> Result<(), RulesError> {
        let army = self.army_of(side);
        let squares = self.home(side).len();
        let (reds_fault, blues_fault) = if army.size() > squares {
            (RulesError::ArmyTooLarge { squares }, RulesError::BlueArmyTooLarge { squares })
        } else if army.count(Rank::Flag) != 1 {
            (RulesError::NotOneFlag, RulesError::BlueNotOneFlag)
        } else if army.movable() == 0 {
            (RulesError::NothingMoves, RulesError::BlueNothingMoves)
        } else {
            return Ok(());
        };
        Err(if side == Side::Red { reds_fault } else { blues_fault })
    }

    /// Every key with its value.
    pub fn keys(&self) -> impl Iterator<Item = Rule> + Clone + use<> {
        self.keys.list()
    }

    /// The ruleset that these rules started from.
    pub const fn ruleset(&self) -> Ruleset {
        self.ruleset
    }

    /// The value of the key `army`: red's pieces, and blue's too unless the [armies differ](Self::army_of).
    pub const fn army(&self) -> &Army {
        &self.keys.army
    }

    /// A side's pieces.
    pub const fn army_of(&self, side: Side) -> &Army {
        match (side, &self.keys.blue_army) {
            (Side::Blue, Some(army)) => army,
            _ => &self.keys.army,
        }
    }

    /// Whether the two sides have different pieces.
    pub fn armies_differ(&self) -> bool {
        self.army_of(Side::Red) != self.army_of(Side::Blue)
    }

    /// The width of the board.
    pub const fn columns(&self) -> u8 {
        self.keys.size.columns
    }

    /// The height of the board.
    pub const fn rows(&self) -> u8 {
        self.keys.size.rows
    }

    /// All the squares of the board, the lakes among them.
    pub const fn squares(&self) -> Bitboard {
        self.keys.board()
    }

    /// The squares that are under water.
    pub const fn lakes(&self) -> Bitboard {
        self.keys.lakes()
    }

    /// Whether a square is under water.
    pub fn is_lake(&self, square: Square) -> bool {
        self.lakes().contains(square)
    }

    /// The squares on which a piece may stand: those of the board that are no lakes.
    #[inline]
    pub const fn land(&self) -> Bitboard {
        self.land
    }

    /// On how many rows a side sets up.
    pub const fn home_rows(&self) -> usize {
        self.keys.home_rows as usize
    }

    /// A side's home squares as their owner sees them: front row first, left to right.
    pub fn home_squares(&self, side: Side) -> impl Iterator<Item = Square> + Clone + use<> {
        let Size { columns, rows } = self.keys.size;
        let front_to_back = (0..self.keys.home_rows as u8).rev();
        let as_red = front_to_back.flat_map(move |row| (0..columns).map(move |column| (column, row)));
        as_red.filter_map(move |(column, row)| match side {
            Side::Red => Square::new(column, row),
            Side::Blue => Square::new(columns - 1 - column, rows - 1 - row),
        })
    }

    pub(crate) fn home(&self, side: Side) -> Bitboard {
        let depth = self.keys.home_rows as u8;
        let rows = match side {
            Side::Red => 0..depth,
            Side::Blue => self.rows() - depth..self.rows(),
        };
        Bitboard::block(0..self.columns(), rows)
    }

    /// The first and last of a side's home squares in board order.
    pub(crate) fn home_corners(&self, side: Side) -> (Square, Square) {
        self.home(side).ends()
    }

    /// A rank's name in the protocol. Rank 8 is `miner` or `soldier`, by who defuses bombs.
    pub const fn rank_name(&self, rank: Rank) -> &'static str {
        match (rank, self.keys.defuser) {
            (Rank::Miner, Defuser::Spy) => "soldier",
            _ => rank.classic_name(),
        }
    }

    /// How an attack ends for the attacker.
    pub fn battle(&self, attacker: Rank, defender: Rank) -> BattleResult {
        let wins = match defender {
            Rank::Flag => true,
            Rank::Bomb if attacker == self.defuser() => true,
            Rank::Bomb if self.keys.bombs == Bombs::Once => return BattleResult::Tie,
            Rank::Bomb => false,
            Rank::Marshal if attacker == Rank::Spy => true,
            _ if attacker == defender && self.keys.tie == Tie::Both => return BattleResult::Tie,
            _ => attacker <= defender,
        };
        if wins { BattleResult::Win } else { BattleResult::Loss }
    }

    /// Whether a defender of this rank takes the square of the attacker that it beat.
    pub fn advances(&self, defender: Rank) -> bool {
        self.keys.defender_advances && defender.can_move()
    }

    /// The rank that captures bombs.
    pub const fn defuser(&self) -> Rank {
        match self.keys.defuser {
            Defuser::Miner => Rank::Miner,
            Defuser::Spy => Rank::Spy,
        }
    }

    /// Whether a side may pass.
    pub const fn passing(&self) -> bool {
        self.keys.passing
    }

    /// Whether a scout may attack from afar.
    pub const fn scout_strike(&self) -> bool {
        self.keys.scout_strike
    }

    /// On how many turns in a row a piece may cross one border, if that is limited.
    #[inline]
    pub fn two_square(&self) -> Option<u32> {
        (self.keys.two_square > 0).then_some(self.keys.two_square)
    }

    /// Whether a chase may not repeat a position.
    pub const fn chase(&self) -> bool {
        self.keys.chase
    }

    /// Whether a side loses once its flag cannot be saved.
    pub const fn flag_mate(&self) -> bool {
        self.keys.flag_mate
    }

    /// The plies in a row without an attack that draw the game, if any number does.
    #[inline]
    pub fn max_quiet(&self) -> Option<usize> {
        (self.keys.max_quiet > 0).then_some(self.keys.max_quiet as usize)
    }

    /// The plies that draw the game.
    pub const fn max_plies(&self) -> usize {
        self.keys.max_plies as usize
    }

    /// The side that moves first.
    pub const fn first(&self) -> Side {
        self.keys.first
    }
}
