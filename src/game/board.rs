//! The pieces on the board, and how a ply changes them.

use super::ply::{Battle, Marks, Step};
use super::{Army, BattleResult, Bitboard, BySide, Piece, Ply, Rank, Side, Square};

/// The pieces, by square and as bitboards. A piece without a rank is one that this board does not know.
#[derive(Clone, Debug)]
pub(super) struct Board {
    cells: [Option<Piece>; Square::COUNT],
    /// Where the piece on each square started. Stale for an empty square.
    origins: [Square; Square::COUNT],
    occupied: BySide<Bitboard>,
    /// The pieces whose rank is known to be one that moves.
    movers: Bitboard,
    scouts: Bitboard,
    unknown: Bitboard,
    pub(super) lost: BySide<Army>,
}

impl Board {
    pub(super) fn new(pieces: impl IntoIterator<Item = (Square, Piece)>) -> Self {
        let mut board = Self {
            cells: [None; Square::COUNT],
            origins: [Square::A1; Square::COUNT],
            occupied: BySide::default(),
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
    pub(super) fn known_movers(&self, side: Side) -> Bitboard {
        self.movers & self.of(side)
    }

    #[inline]
    pub(super) fn known_scouts(&self, side: Side) -> Bitboard {
        self.scouts & self.of(side)
    }

    #[inline]
    pub(super) fn unknown(&self, side: Side) -> Bitboard {
        self.unknown & self.of(side)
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
        self.movers |= bit.only_if(piece.rank.is_some_and(Rank::can_move));
        self.scouts |= bit.only_if(piece.rank == Some(Rank::Scout));
        self.unknown |= bit.only_if(piece.rank.is_none());
    }

    /// Empties a square, and returns the rank that stood there if it was known.
    #[inline]
    fn clear(&mut self, square: Square) -> Option<Rank> {
        let bit = Bitboard::of(square);
        for side in Side::ALL {
            self.occupied[side] -= bit;
        }
        self.movers -= bit;
        self.scouts -= bit;
        self.unknown -= bit;
        self.cells[square.index()].take()?.rank
    }

    /// Changes what this board knows of one piece.
    pub(super) fn set_rank(&mut self, square: Square, rank: Option<Rank>) {
        if let Some(piece) = self.piece_at(square) {
            self.clear(square);
            self.put(square, Piece { rank, ..piece }, self.origin(square));
        }
    }

    #[inline(always)]
    pub(super) fn apply(&mut self, ply: &Ply) {
        let Some(step) = ply.step else { return };
        if let Some(battle) = step.battle {
            return self.fight(ply.side, step, battle);
        }
        if step.long && !step.marks.face_up {
            self.set_rank(step.from, Some(Rank::Scout));
        }
        let rank = self.cells[step.from.index()].take().and_then(|piece| piece.rank);
        self.cells[step.to.index()] =
            Some(Piece { side: ply.side, rank, moved: true, face_up: step.marks.face_up || step.long });
        self.origins[step.to.index()] = step.marks.origin;
        let both = Bitboard::of(step.from) | Bitboard::of(step.to);
        self.occupied[ply.side] ^= both;
        self.scouts ^= both.only_if(rank == Some(Rank::Scout));
        *if rank.is_some() { &mut self.movers } else { &mut self.unknown } ^= both;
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
