//! The pieces on the board, and how a ply changes them.

use super::lines::Obstacles;
use super::ply::{Battle, Marks, Step};
use super::{Army, BattleResult, Bitboard, BySide, Piece, Ply, Rank, Side, Square};

/// The pieces, by square and as bitboards. A piece without a rank is one that this board does not know.
#[derive(Clone, Debug)]
pub(super) struct Board {
    cells: [Option<Piece>; Square::COUNT],
    /// Where the piece on each square started. Stale for an empty square.
    origins: [Square; Square::COUNT],
    occupied: BySide<Bitboard>,
    obstacles: BySide<Obstacles>,
    /// The pieces whose rank is known to be one that moves.
    movers: Bitboard,
    scouts: Bitboard,
    unknown: Bitboard,
    pub(super) lost: BySide<Army>,
}

impl Board {
    /// Some pieces, which must stand on different squares of the `land`.
    pub(super) fn new(land: Bitboard, pieces: impl IntoIterator<Item = (Square, Piece)>) -> Self {
        let obstacles = Obstacles::around(land);
        let mut board = Self {
            cells: [None; Square::COUNT],
            origins: [Square::A1; Square::COUNT],
            occupied: BySide::default(),
            obstacles: BySide::from_fn(|_| obstacles),
            movers: Bitboard::EMPTY,
            scouts: Bitboard::EMPTY,
            unknown: Bitboard::EMPTY,
            lost: BySide::default(),
        };
        for (square, piece) in pieces {
            board.put(square, piece, square);
        }
        board
    }

    #[inline]
    pub(super) fn piece_at(&self, square: Square) -> Option<Piece> {
        self.cells[square.index()]
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    #[inline]
    pub(super) fn origin(&self, square: Square) -> Square {
        self.origins[square.index()]
    }

    #[inline]
    pub(super) fn marks(&self, square: Square, piece: Piece) -> Marks {
        Marks { origin: self.origin(square), moved: piece.moved, face_up: piece.face_up }
    }

    #[inline]
    pub(super) fn of(&self, side: Side) -> Bitboard {
        self.occupied[side]
    }

    #[inline]
    pub(super) fn obstacles(&self, side: Side) -> &Obstacles {
        &self.obstacles[side]
    }

    #[inline]
    pub(super) fn known_movers(&self, side: Side) -> Bitboard {
        self.movers & self.of(side)
    }

    #[inline]
    pub(super) fn known_scouts(&self, side: Side) -> Bitboard {
        self.scouts & self.of(side)
    }

    #[inline]
    pub(super) fn has_unknown(&self, side: Side) -> bool {
        // Most games have none at all, which is the quicker test.
        !self.unknown.is_empty() && self.unknown.meets(self.of(side))
    }

    pub(super) fn all_unknown(&self) -> Bitboard {
        self.unknown
    }

    #[inline]
    fn put(&mut self, square: Square, piece: Piece, origin: Square) {
        let bit = Bitboard::of(square);
        self.cells[square.index()] = Some(piece);
        self.origins[square.index()] = origin;
        self.occupied[piece.side] |= bit;
        self.obstacles[piece.side].toggle(square);
        self.note_rank(square, piece.rank);
    }

    /// Empties a square, and returns the rank that stood there if it was known.
    #[inline]
    fn clear(&mut self, square: Square) -> Option<Rank> {
        let piece = self.cells[square.index()].take()?;
        let bit = Bitboard::of(square);
        self.occupied[piece.side] -= bit;
        self.obstacles[piece.side].toggle(square);
        self.drop_rank(square);
        piece.rank
    }

    /// Changes what this board knows of one piece.
    pub(super) fn set_rank(&mut self, square: Square, rank: Option<Rank>) {
        if let Some(piece) = &mut self.cells[square.index()] {
            piece.rank = rank;
            self.drop_rank(square);
            self.note_rank(square, rank);
        }
    }

    #[inline]
    fn note_rank(&mut self, square: Square, rank: Option<Rank>) {
        let bit = Bitboard::of(square);
        self.movers |= bit.only_if(rank.is_some_and(Rank::can_move));
        self.scouts |= bit.only_if(rank == Some(Rank::Scout));
        self.unknown |= bit.only_if(rank.is_none());
    }

    #[inline]
    fn drop_rank(&mut self, square: Square) {
        let bit = Bitboard::of(square);
        self.movers -= bit;
        self.scouts -= bit;
        self.unknown -= bit;
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, ply: &Ply) {
        let Some(step) = ply.step else { return };
        if let Some(battle) = step.battle {
            return self.fight(ply.side, step, battle);
        }
        if self.piece_at(step.from).is_some_and(|piece| piece.rank.is_none()) {
            return self.move_unknown(ply.side, step);
        }
        let rank = self.cells[step.from.index()].take().and_then(|piece| piece.rank);
        self.cells[step.to.index()] =
            Some(Piece { side: ply.side, rank, moved: true, face_up: step.marks.face_up || step.long });
        self.origins[step.to.index()] = step.marks.origin;
        let both = Bitboard::of(step.from) | Bitboard::of(step.to);
        self.occupied[ply.side] ^= both;
        self.obstacles[ply.side].toggle(step.from);
        self.obstacles[ply.side].toggle(step.to);
        self.scouts ^= both.only_if(rank == Some(Rank::Scout));
        self.movers ^= both;
    }

    /// A long move shows the piece to be a scout.
    #[cold]
    fn move_unknown(&mut self, side: Side, step: Step) {
        let rank = step.long.then_some(Rank::Scout);
        self.clear(step.from);
        self.put(step.to, Piece { side, rank, moved: true, face_up: step.long }, step.marks.origin);
    }

    fn fight(&mut self, side: Side, step: Step, battle: Battle) {
        let enemy = side.other();
        let winner = |side, rank, moved| Piece { side, rank: Some(rank), moved, face_up: true };
        self.clear(step.from);
        self.clear(step.to);
        match battle.result {
            BattleResult::Win => {
                self.lost[enemy].add(battle.defender);
                self.put(step.to, winner(side, battle.attacker, true), step.marks.origin);
            }
            BattleResult::Loss => {
                self.lost[side].add(battle.attacker);
                let Marks { origin, moved, .. } = battle.defender_marks;
                let square = if battle.defender_advances { step.from } else { step.to };
                self.put(square, winner(enemy, battle.defender, moved || battle.defender_advances), origin);
            }
            BattleResult::Tie => {
                self.lost[side].add(battle.attacker);
                self.lost[enemy].add(battle.defender);
            }
        }
    }

    /// Takes back the last ply. The pieces that started on a `blind` square lose their ranks as they turn face down.
    pub(super) fn revert(&mut self, ply: &Ply, blind: Bitboard) {
        let Some(step) = &ply.step else { return };
        let (side, enemy) = (ply.side, ply.side.other());
        let as_before = |side, rank: Option<Rank>, Marks { origin, moved, face_up }| Piece {
            side,
            rank: rank.filter(|_| face_up || !blind.contains(origin)),
            moved,
            face_up,
        };
        let mut rank = self.clear(step.to);
        if let Some(battle) = &step.battle {
            rank = Some(battle.attacker);
            self.clear(step.from);
            let marks = battle.defender_marks;
            self.put(step.to, as_before(enemy, Some(battle.defender), marks), marks.origin);
            if battle.result != BattleResult::Win {
                self.lost[side].remove(battle.attacker);
            }
            if battle.result != BattleResult::Loss {
                self.lost[enemy].remove(battle.defender);
            }
        }
        self.put(step.from, as_before(side, rank, step.marks), step.marks.origin);
    }
}
