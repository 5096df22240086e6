//! Plans that reach beyond the search. Each gives a bonus to the moves that serve it.

mod guard;
mod hunt;
mod route;

use guard::Guard;
use hunt::Hunts;

use super::memory::Memory;
use super::search::RootMove;
use super::world::World;
use crate::game::{BattleResult, Bitboard, Move, Rank, Square, View};

pub(super) use guard::bounties;

/// Plies without a battle that the player sits out calmly.
const CALM: f32 = 20.0;
/// What each further ply adds to the worth of a battle.
const URGENCY: f32 = 0.3;
/// What it costs to show that a piece is no bomb.
const FIRST_MOVE: f32 = 0.5;
const FIRST_MOVE_BY_FLAG: f32 = 3.0;
/// What it costs to go back to a square, for each time that the piece has been there.
const RETURN: f32 = 0.8;
/// What any attack on a piece of unknown rank is worth.
const CURIOSITY: f32 = 7.0;

/// Every legal move with its bonus.
pub(super) fn candidates(view: &View<'_>, world: &World<'_>, memory: &Memory, seed: u64) -> Vec<RootMove> {
    let impatience = impatience(view, world);
    let wandering = |square| &memory.wandering[view.origin(square)];
    let hunts = Hunts::new(view, world, memory, impatience, seed);
    let guard = Guard::new(world);
    let bonus = |from: Square, to: Square| {
        let own = match world.unit(to) {
            Some(_) => appetite(world, from, to, impatience),
            None => {
                let visits = f32::from(wandering(from).visits[to]);
                guard.bonus(from, to) - RETURN * visits * visits.sqrt() - exposure(world, from, to)
            }
        };
        own + hunts.bonus(from, to)
    };
    let candidate = |&played| match played {
        Move::Piece { from, to } => RootMove::new(played, bonus(from, to)),
        Move::Pass => RootMove::new(played, -0.3 - impatience),
    };
    view.legal_moves().iter().map(candidate).collect()
}

/// How badly the player wants a battle. It grows while there is none, and faster where a draw would be a loss.
fn impatience(view: &View<'_>, world: &World<'_>) -> f32 {
    let (rules, quiet) = (view.rules(), view.quiet_plies() as f32);
    let ambition = (1.0 + 8.0 * world.known.values.advantage).clamp(0.3, 2.0);
    let spent = view.history().len() as f32 / rules.max_plies() as f32;
    let lull = rules.max_quiet().map_or(0.0, |most| quiet / most as f32);
    let deadline = 60.0 * spent.max(lull).powi(3) * (ambition - 0.8).max(0.0);
    ambition * URGENCY * (quiet - CALM).max(0.0) + deadline
}

/// What an attack is worth beyond its pieces: it moves the game on, unless it is sure to fail.
fn appetite(world: &World<'_>, from: Square, to: Square, impatience: f32) -> f32 {
    let (Some(attacker), Some(defender)) = (world.unit(from), world.unit(to)) else { return 0.0 };
    let fails = |rank: Rank| attacker.ranks.iter().all(|own| world.known.rules.battle(own, rank) == BattleResult::Loss);
    match defender.ranks.only() {
        Some(rank) if fails(rank) => 0.0,
        Some(_) => impatience,
        None => CURIOSITY + impatience * (1.0 - 0.5 * world.chance(defender, fails)),
    }
}

/// What a move gives away of the piece that makes it.
fn exposure(world: &World<'_>, from: Square, to: Square) -> f32 {
    let Some(unit) = world.unit(from).filter(|unit| !unit.face_up) else { return 0.0 };
    let run =
        if Bitboard::around(from).contains(to) { 0.0 } else { 0.3 * world.known.values.secret[unit.side][Rank::Scout] };
    match (unit.moved, Bitboard::around(from).meets(world.known.own_flag)) {
        (true, _) => run,
        (false, true) => run + FIRST_MOVE_BY_FLAG,
        (false, false) => run + FIRST_MOVE,
    }
}
