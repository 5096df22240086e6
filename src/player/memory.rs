//! What the plies so far show of each piece's behaviour.

use super::geometry::within;
use super::tables::BySquare;
use crate::game::{Bitboard, BySide, Ply, Rank, RankSet, Side, Square, View};

/// Older plies are forgotten, so that a move costs no more in a long game.
const RECALLED: usize = 2000;

/// How a face-down enemy piece has behaved. Each set holds the ranks of face-up pieces of ours.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conduct {
    /// It stepped next to these.
    pub(super) approached: RankSet,
    /// It came within two squares of these.
    pub(super) neared: RankSet,
    /// It stood next to these on its turn, and let them be.
    pub(super) spared: RankSet,
    /// It stepped away from these.
    pub(super) fled: RankSet,
    pub(super) steps: u16,
    /// What a battle has since shown it to be.
    pub(super) proved: Option<Rank>,
}

/// What one of our pieces has done since the last battle.
#[derive(Clone, Debug, Default)]
pub(super) struct Wandering {
    /// How often it left each square.
    pub(super) visits: BySquare<u8>,
    /// Its moves that came to nothing: empty threats, and returns to a square.
    pub(super) wasted: u16,
}

/// The tables are by the square on which a piece started.
#[derive(Debug)]
pub(super) struct Memory {
    pub(super) conduct: BySquare<Conduct>,
    pub(super) wandering: BySquare<Wandering>,
}

impl Memory {
    pub(super) fn recall(view: &View<'_>, me: Side) -> Self {
        let mut memory = Self { conduct: BySquare::default(), wandering: BySquare::default() };
        let mut scene = Scene::of(view);
        for (age, ply) in view.history().iter().rev().take(RECALLED).enumerate() {
            scene.rewind(ply);
            if let Some((step, battle)) = ply.step.zip(ply.battle()) {
                memory.conduct[step.marks.origin].proved = Some(battle.attacker);
                memory.conduct[battle.defender_marks.origin].proved = Some(battle.defender);
            } else if ply.side() != me {
                memory.watch_enemy(&scene, ply);
            } else if age < view.quiet_plies() {
                memory.watch_own(&scene, ply);
            }
        }
        memory
    }

    /// Only plies without a battle count, as a side that attacks elsewhere may just be busy.
    fn watch_enemy(&mut self, before: &Scene, ply: &Ply) {
        let known = before.occupied[ply.side().other()] & before.face_up;
        for square in known.neighbours() & (before.occupied[ply.side()] - before.face_up) {
            let conduct = &mut self.conduct[before.origin(square)];
            let left = ply.step.is_some_and(|step| step.from == square);
            before.add_ranks(
                if left { &mut conduct.fled } else { &mut conduct.spared },
                Bitboard::around(square) & known,
            );
        }
        if let Some(step) = ply.step.filter(|step| !step.marks.face_up) {
            let conduct = &mut self.conduct[step.marks.origin];
            let near = |square| within(Bitboard::of(square), 2) & known;
            conduct.steps += 1;
            before.add_ranks(&mut conduct.approached, Bitboard::around(step.to) & known);
            before.add_ranks(&mut conduct.neared, near(step.to) - near(step.from));
        }
    }

    fn watch_own(&mut self, before: &Scene, ply: &Ply) {
        let Some(step) = ply.step else { return };
        let wandering = &mut self.wandering[step.marks.origin];
        let threat = Bitboard::around(step.to).meets(before.occupied[ply.side().other()]);
        wandering.wasted += u16::from(threat) + u16::from(wandering.visits[step.from] > 0);
        wandering.visits[step.from] = wandering.visits[step.from].saturating_add(1);
    }
}

/// The board as both players saw it at some ply.
struct Scene {
    /// Each piece's origin, and its rank if it was face up. Stale for an empty square.
    pieces: BySquare<(Square, Option<Rank>)>,
    occupied: BySide<Bitboard>,
    face_up: Bitboard,
}

impl Scene {
    fn of(view: &View<'_>) -> Self {
        let pieces = BySquare::from_fn(|square| (square, None));
        let mut scene = Self { pieces, occupied: BySide::default(), face_up: Bitboard::EMPTY };
        for (square, piece) in view.position().pieces {
            scene.put(square, piece.side, view.origin(square), piece.rank.filter(|_| piece.face_up));
        }
        scene
    }

    fn origin(&self, square: Square) -> Square {
        self.pieces[square].0
    }

    /// Adds the ranks of those face-up pieces that move.
    fn add_ranks(&self, ranks: &mut RankSet, squares: Bitboard) {
        let shown = squares.into_iter().filter_map(|square| self.pieces[square].1);
        shown.filter(|rank| rank.can_move()).for_each(|rank| ranks.insert(rank));
    }

    fn put(&mut self, square: Square, side: Side, origin: Square, shown: Option<Rank>) {
        self.pieces[square] = (origin, shown);
        self.occupied[side] |= Bitboard::of(square);
        self.face_up |= Bitboard::of(square).only_if(shown.is_some());
    }

    fn rewind(&mut self, ply: &Ply) {
        let Some(step) = ply.step else { return };
        let both = Bitboard::of(step.from) | Bitboard::of(step.to);
        Side::ALL.into_iter().for_each(|side| self.occupied[side] -= both);
        self.face_up -= both;
        let mover = step.battle.map_or(self.pieces[step.to].1, |battle| Some(battle.attacker));
        self.put(step.from, ply.side(), step.marks.origin, mover.filter(|_| step.marks.face_up));
        if let Some(battle) = step.battle {
            let marks = battle.defender_marks;
            self.put(step.to, ply.side().other(), marks.origin, marks.face_up.then_some(battle.defender));
        }
    }
}
