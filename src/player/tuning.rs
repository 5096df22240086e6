//! The numbers that the values, the battles and the plans are worked out from. Self-play tunes them all.
//!
//! Each has a first guess, and the weights hold how far training has moved it from there under each kind of game.
//! Amounts are in material, where a marshal at the start is worth about 400.

use super::layout::Terrain;
use super::maths::{exp, ln, logistic};
use crate::game::{Rules, Side};

/// An amount of any size, moved by the logarithm of a factor.
fn amount(guess: f32, shift: f32) -> f32 {
    guess * exp(shift)
}

/// An amount that much depends on, so that it is moved less.
fn delicate(guess: f32, shift: f32) -> f32 {
    amount(guess, 0.4 * shift)
}

/// A share from 0 to 1, moved in log-odds.
fn share(guess: f32, shift: f32) -> f32 {
    logistic(ln(guess / (1.0 - guess)) + shift)
}

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $kind:ident($guess:literal),)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            $($(#[$doc])* pub(super) $name: f32,)*
        }

        impl Tuning {
            pub(crate) const COUNT: usize = [$($guess),*].len();

            pub(crate) fn shifted(shifts: &Shift) -> Self {
                let [$($name),*] = *shifts;
                Self { $($name: $kind($guess, $name),)* }
            }
        }
    };
}

tuning! {
    /// What the strongest pieces, the middling ones and the weakest are worth, as factors on their strength.
    strong: delicate(1.0),
    middling: delicate(1.0),
    weak: amount(1.0),
    /// What a general is worth on top, as a factor.
    general: delicate(1.0),
    /// What the enemy's pieces are worth beside our own.
    enemy: delicate(1.0),
    /// What the power to defuse is worth, shared among the pieces that have it.
    defusing: amount(130.0),
    /// How much each enemy bomb adds to the need for that power.
    bomb_need: amount(0.1),
    /// The spy's share of the value of the marshal that it may kill.
    spying: amount(0.3),
    /// What a scout's long sight is worth while all the enemy is face down.
    scouting: amount(8.0),
    /// A bomb, which has no place in the order of strength.
    bomb: amount(22.0),
    /// The share of its value that a piece loses when it turns face up.
    own_secrecy: amount(0.14),
    enemy_secrecy: amount(0.17),
    /// What any piece that moves loses besides.
    any_secret: amount(1.5),
    bomb_secret: amount(32.0),
    /// How much a side that is far ahead likes an even trade.
    trading: amount(0.1),
    /// What the flag is worth to a gamble.
    enemy_flag: amount(380.0),
    /// How much more that is to a side that is behind.
    despair: amount(2.0),
    /// What a bomb next to the flag is worth on top.
    own_wall: amount(220.0),
    enemy_wall: amount(280.0),

    /// The expected loss that puts the enemy off attacking a face-down piece.
    temptation: amount(45.0),
    /// The chance of an attack that is expected to break even.
    even_daring: share(0.6),
    /// Even an attack that seems to lose may be made.
    least_daring: amount(0.12),
    /// How much more a loss to a bomb counts, as a cheaper piece could as well have probed it later.
    bomb_fear: amount(0.3),
    /// What it costs a side to lose its last piece that moves. Were it the whole game, that piece would never dare.
    last_piece: delicate(1200.0),

    /// Plies without a battle that the player sits out calmly.
    calm: amount(20.0),
    /// What it costs to show that a piece is no bomb.
    first_move: amount(0.5),
    first_move_by_flag: amount(3.0),
    /// The share of its secret that a scout is charged for a run.
    run: amount(0.3),
    /// What it costs to go back to a square, for each time that the piece has been there.
    revisit: amount(0.8),
    /// What any attack on a piece of unknown rank is worth.
    curiosity: amount(7.0),

    /// The share of a plan's worth that a step along it earns.
    drive: amount(0.1),
    /// The chance of catching a piece that is known to move: one that is face down, and one that is face up.
    catch_stranger: share(0.6),
    catch_known: share(0.6),
    /// The share of the worth that it gives up which a step off the plan costs.
    retreat: amount(0.3),
    /// How much each wasted move weakens a piece's plan, so that another piece comes to help.
    fatigue: amount(0.22),
    /// How much an attack that a piece may meet on its way counts.
    danger: amount(0.5),
    /// What a bluff is worth, as a share of the attack that it pretends to threaten.
    bluff: amount(0.15),
    /// The share of weak face-down pieces that act as if they were strong.
    bluffers: share(0.17),
    /// What reaching a protector is worth to a piece that is chased, as a share of that piece.
    refuge: amount(0.4),
    /// What a goal keeps of its worth for each step that it lies away.
    step: share(0.9),
    /// The same for a step onto a square that a friend must first leave.
    crowded_step: share(0.6),

    /// What an unopposed enemy next to the flag costs, and the share of that for each step farther.
    alarm: amount(280.0),
    alarm_step: share(0.8),
    /// The share of its danger that is put on an intruder's head.
    bounty: amount(0.25),
    /// What a guard keeps of its use for each step by which it would come too late.
    late: share(0.8),
}

/// The first guesses.
impl Default for Tuning {
    fn default() -> Self {
        Self::shifted(&[0.0; Self::COUNT])
    }
}

/// How far each number lies from its first guess.
pub(crate) type Shift = [f32; Tuning::COUNT];

/// A shift for each kind of game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shifts(pub(crate) [Shift; Terrain::COUNT]);

impl Default for Shifts {
    fn default() -> Self {
        Self([[0.0; Tuning::COUNT]; Terrain::COUNT])
    }
}

impl Shifts {
    /// Which of the shifts is for a side under some rules.
    pub(crate) fn index(rules: &Rules, side: Side) -> usize {
        Terrain::of(rules, side) as usize
    }

    pub(crate) fn tuning(&self, rules: &Rules, side: Side) -> Tuning {
        Tuning::shifted(&self.0[Self::index(rules, side)])
    }
}
