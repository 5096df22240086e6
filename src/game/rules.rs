//! Rulesets, rule keys, and who wins a battle.

use super::{Army, BattleResult, Bitboard, Rank, RulesError, Side, Square};

/// A named set of values for the rule keys. A ruleset never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ruleset {
    /// 34 pieces, no lakes or scouts, passing, and a spy that defuses bombs.
    #[default]
    Basic,
    /// [`Basic`](Self::Basic) with 11 soldiers.
    Basic40,
    /// The usual game, with the two-square and chase rules.
    Classic,
    /// [`Classic`](Self::Classic) with 8 pieces.
    Barrage,
    /// [`Classic`](Self::Classic) with 10 pieces.
    Duel,
    /// The game of the UCC 2012 contest: classic with no repetition rules.
    Ucc2012,
}

impl Ruleset {
    /// Every ruleset.
    pub const ALL: &[Self] = &[Self::Basic, Self::Basic40, Self::Classic, Self::Barrage, Self::Duel, Self::Ucc2012];

    /// Its name in the protocol.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Basic => "basic",
            Self::Basic40 => "basic40",
            Self::Classic => "classic",
            Self::Barrage => "barrage",
            Self::Duel => "duel",
            Self::Ucc2012 => "ucc2012",
        }
    }
}

/// The rank that captures bombs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Defuser {
    /// Rank 8, as in the classic game.
    Miner,
    /// The spy. Rank 8 is then a plain soldier.
    Spy,
}

/// What happens when equal ranks meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tie {
    /// Both fall.
    Both,
    /// The attacker wins.
    Attacker,
}

/// A rule key with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Each side's pieces: one flag, something that moves, and no more than the home rows hold.
    Army(Army),
    /// The rows on which a side sets up, 1 to 4.
    HomeRows(u32),
    /// Whether the two lakes are there.
    Lakes(bool),
    /// Whether a side may pass.
    Passing(bool),
    /// Who captures bombs.
    Defuser(Defuser),
    /// Whether a scout may attack from afar.
    ScoutStrike(bool),
    /// Who wins between equal ranks.
    Tie(Tie),
    /// Whether a winning defender, unless a bomb, moves to its attacker's square.
    DefenderAdvances(bool),
    /// How many turns in a row a piece may cross one border: 2 to 9, or 0 for any number.
    TwoSquare(u32),
    /// Whether a chase may not repeat a position.
    Chase(bool),
    /// Whether a side loses once its flag cannot be saved.
    FlagMate(bool),
    /// The plies in a row without an attack that draw the game, or 0 for no limit.
    MaxQuiet(u32),
    /// The plies that draw the game, 1 to 100,000.
    MaxPlies(u32),
    /// Who moves first.
    First(Side),
}

/// The rules of one game: a ruleset, perhaps with some keys changed. Always playable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    ruleset: Ruleset,
    army: Army,
    home_rows: u32,
    lakes: bool,
    passing: bool,
    defuser: Defuser,
    scout_strike: bool,
    tie: Tie,
    defender_advances: bool,
    two_square: u32,
    chase: bool,
    flag_mate: bool,
    max_quiet: u32,
    max_plies: u32,
    first: Side,
}

const MOST_PLIES: u32 = 100_000;

const CLASSIC: Rules = Rules {
    ruleset: Ruleset::Classic,
    army: Army::from_counts([1, 1, 2, 3, 4, 4, 4, 5, 8, 1, 6, 1]),
    home_rows: 4,
    lakes: true,
    passing: false,
    defuser: Defuser::Miner,
    scout_strike: true,
    tie: Tie::Both,
    defender_advances: false,
    two_square: 3,
    chase: true,
    flag_mate: false,
    max_quiet: 0,
    max_plies: MOST_PLIES,
    first: Side::Red,
};

const BASIC: Rules = Rules {
    ruleset: Ruleset::Basic,
    army: Army::from_counts([1, 1, 2, 3, 4, 4, 4, 5, 0, 1, 8, 1]),
    lakes: false,
    passing: true,
    defuser: Defuser::Spy,
    two_square: 0,
    chase: false,
    ..CLASSIC
};

impl Default for Rules {
    fn default() -> Self {
        Self::new(Ruleset::default())
    }
}

impl Rules {
    /// A ruleset as it stands.
    pub const fn new(ruleset: Ruleset) -> Self {
        let (base, counts) = match ruleset {
            Ruleset::Basic => return BASIC,
            Ruleset::Classic => return CLASSIC,
            Ruleset::Ucc2012 => return Self { ruleset, two_square: 0, chase: false, max_plies: 9998, ..CLASSIC },
            Ruleset::Basic40 => (BASIC, [1, 1, 2, 3, 4, 4, 4, 11, 0, 1, 8, 1]),
            Ruleset::Barrage => (CLASSIC, [1, 1, 0, 0, 0, 0, 0, 1, 2, 1, 1, 1]),
            Ruleset::Duel => (CLASSIC, [1, 1, 0, 0, 0, 0, 0, 2, 2, 1, 2, 1]),
        };
        Self { ruleset, army: Army::from_counts(counts), ..base }
    }

    /// A ruleset with some keys changed. Of two values for one key, the later holds.
    ///
    /// # Errors
    /// A value is out of range, or the army cannot be played.
    pub fn custom(ruleset: Ruleset, changes: impl IntoIterator<Item = Rule>) -> Result<Self, RulesError> {
        let mut rules = Self::new(ruleset);
        for change in changes {
            rules.set(change)?;
        }
        let (pieces, squares) = (rules.army.size(), rules.home_rows as usize * 10);
        if pieces > squares {
            Err(RulesError::ArmyTooLarge { squares })
        } else if rules.army.count(Rank::Flag) != 1 {
            Err(RulesError::NotOneFlag)
        } else if rules.army.movable() == 0 {
            Err(RulesError::NothingMoves)
        } else {
            Ok(rules)
        }
    }

    fn set(&mut self, rule: Rule) -> Result<(), RulesError> {
        match rule {
            Rule::Army(army) => self.army = army,
            Rule::HomeRows(rows @ 1..=4) => self.home_rows = rows,
            Rule::HomeRows(_) => return Err(RulesError::HomeRows),
            Rule::Lakes(on) => self.lakes = on,
            Rule::Passing(on) => self.passing = on,
            Rule::Defuser(defuser) => self.defuser = defuser,
            Rule::ScoutStrike(on) => self.scout_strike = on,
            Rule::Tie(tie) => self.tie = tie,
            Rule::DefenderAdvances(on) => self.defender_advances = on,
            Rule::TwoSquare(turns @ (0 | 2..=9)) => self.two_square = turns,
            Rule::TwoSquare(_) => return Err(RulesError::TwoSquare),
            Rule::Chase(on) => self.chase = on,
            Rule::FlagMate(on) => self.flag_mate = on,
            Rule::MaxQuiet(plies) => self.max_quiet = plies,
            Rule::MaxPlies(plies @ 1..=MOST_PLIES) => self.max_plies = plies,
            Rule::MaxPlies(_) => return Err(RulesError::MaxPlies),
            Rule::First(side) => self.first = side,
        }
        Ok(())
    }

    /// Every key with its value.
    pub fn keys(&self) -> impl Iterator<Item = Rule> + Clone + use<> {
        [
            Rule::Army(self.army),
            Rule::HomeRows(self.home_rows),
            Rule::Lakes(self.lakes),
            Rule::Passing(self.passing),
            Rule::Defuser(self.defuser),
            Rule::ScoutStrike(self.scout_strike),
            Rule::Tie(self.tie),
            Rule::DefenderAdvances(self.defender_advances),
            Rule::TwoSquare(self.two_square),
            Rule::Chase(self.chase),
            Rule::FlagMate(self.flag_mate),
            Rule::MaxQuiet(self.max_quiet),
            Rule::MaxPlies(self.max_plies),
            Rule::First(self.first),
        ]
        .into_iter()
    }

    /// The ruleset that these rules started from.
    pub const fn ruleset(&self) -> Ruleset {
        self.ruleset
    }

    /// Each side's pieces.
    pub const fn army(&self) -> &Army {
        &self.army
    }

    /// A side's home squares as their owner sees them: front row first, left to right.
    pub fn home_squares(&self, side: Side) -> impl Iterator<Item = Square> + Clone + use<> {
        let red_indexes = (0..self.home_rows as usize).rev().flat_map(|row| row * 10..row * 10 + 10);
        red_indexes.map(move |index| match side {
            Side::Red => Square::from_index(index),
            Side::Blue => Square::from_index(Square::COUNT - 1 - index),
        })
    }

    /// Whether a square is under water.
    pub fn is_lake(&self, square: Square) -> bool {
        self.lakes().contains(square)
    }

    /// A rank's name in the protocol. Rank 8 is `miner` or `soldier`, by who defuses bombs.
    pub const fn rank_name(&self, rank: Rank) -> &'static str {
        match (rank, self.defuser) {
            (Rank::Miner, Defuser::Spy) => "soldier",
            _ => rank.classic_name(),
        }
    }

    /// How an attack ends for the attacker.
    pub fn battle(&self, attacker: Rank, defender: Rank) -> BattleResult {
        let wins = match defender {
            Rank::Flag => true,
            Rank::Bomb => attacker == self.defuser(),
            Rank::Marshal if attacker == Rank::Spy => true,
            _ if attacker == defender && self.tie == Tie::Both => return BattleResult::Tie,
            _ => attacker <= defender,
        };
        if wins { BattleResult::Win } else { BattleResult::Loss }
    }

    /// Whether a defender of this rank takes the square of the attacker that it beat.
    pub(crate) fn advances(&self, defender: Rank) -> bool {
        self.defender_advances && defender.can_move()
    }

    pub(crate) const fn defuser(&self) -> Rank {
        match self.defuser {
            Defuser::Miner => Rank::Miner,
            Defuser::Spy => Rank::Spy,
        }
    }

    /// The first and last of a side's home squares in board order.
    pub(crate) fn home_corners(&self, side: Side) -> (Square, Square) {
        let size = self.home_rows() * 10;
        let first = if side == Side::Red { 0 } else { Square::COUNT - size };
        (Square::from_index(first), Square::from_index(first + size - 1))
    }

    pub(crate) const fn home_rows(&self) -> usize {
        self.home_rows as usize
    }

    pub(crate) fn lakes(&self) -> Bitboard {
        Bitboard::LAKES.only_if(self.lakes)
    }

    pub(crate) const fn passing(&self) -> bool {
        self.passing
    }

    pub(crate) const fn scout_strike(&self) -> bool {
        self.scout_strike
    }

    pub(crate) fn two_square(&self) -> Option<u32> {
        (self.two_square > 0).then_some(self.two_square)
    }

    pub(crate) const fn chase(&self) -> bool {
        self.chase
    }

    pub(crate) const fn flag_mate(&self) -> bool {
        self.flag_mate
    }

    pub(crate) fn max_quiet(&self) -> Option<usize> {
        (self.max_quiet > 0).then_some(self.max_quiet as usize)
    }

    pub(crate) const fn max_plies(&self) -> usize {
        self.max_plies as usize
    }

    pub(crate) const fn first(&self) -> Side {
        self.first
    }

    /// Pieces in words, such as `1 marshal, 2 bombs`.
    pub(crate) fn describe(&self, pieces: &Army) -> String {
        let phrase = |(rank, count)| match (rank, count) {
            (_, 1) => format!("1 {}", self.rank_name(rank)),
            (Rank::Spy, _) => format!("{count} spies"),
            _ => format!("{count} {}s", self.rank_name(rank)),
        };
        pieces.counts().map(phrase).collect::<Vec<_>>().join(", ")
    }
}
