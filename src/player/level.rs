//! How the weaker levels hold the player back.

/// How well the player plays, from 1 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(u8);

/// What a level may do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Skill {
    /// The most plies that it looks ahead.
    pub(super) depth: u8,
    /// The most by which it misjudges a move.
    pub(super) error: f32,
    /// How often it plays any move at all.
    pub(super) random_moves: f64,
    /// Whether it draws conclusions from how the enemy's pieces behave.
    pub(super) observant: bool,
}

impl Level {
    pub(crate) const STRONGEST: Self = Self(5);

    pub(crate) fn new(number: u64) -> Option<Self> {
        u8::try_from(number).ok().filter(|number| (1..=Self::STRONGEST.0).contains(number)).map(Self)
    }

    pub(crate) const fn number(self) -> u8 {
        self.0
    }

    pub(super) const fn skill(self) -> Skill {
        match self.0 {
            1 => Skill { depth: 1, error: 60.0, random_moves: 0.4, observant: false },
            2 => Skill { depth: 1, error: 16.0, random_moves: 0.1, observant: false },
            3 => Skill { depth: 1, error: 4.0, random_moves: 0.0, observant: false },
            4 => Skill { depth: 2, error: 1.0, random_moves: 0.0, observant: true },
            _ => Skill { depth: 48, error: 0.05, random_moves: 0.0, observant: true },
        }
    }
}
