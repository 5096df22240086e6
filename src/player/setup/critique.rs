//! What is wrong with a setup.

use super::Draft;
use crate::game::{Bitboard, Rank, Square};
use crate::player::geometry::{distances, in_sight};

impl Draft<'_> {
    /// A sum of penalties, in which a piece that can never come out counts for 3 or more.
    pub(super) fn faults(&self) -> f32 {
        let home = self.rules.home(self.side);
        let field = self.rules.land() - home;
        let stuck = if self.can_move() { 0.0 } else { 1000.0 };
        stuck + self.delays(home, field) + self.blocked_lanes(field) + self.lopsidedness() + self.exposure(field)
    }

    /// Pieces that their own bombs hold back, and strong ones that are far from the front.
    fn delays(&self, home: Bitboard, field: Bitboard) -> f32 {
        let direct = distances(field, home);
        let actual = distances(field, home - self.holding(|rank| !rank.can_move()));
        let delay = |(square, rank): (Square, Rank)| {
            let weight = match rank {
                Rank::Bomb | Rank::Flag => return 0.0,
                _ if rank <= Rank::Major || rank == self.rules.defuser() => 3.0,
                _ => 1.0,
            };
            let (Some(actual), Some(direct)) = (actual[square], direct[square]) else { return 3.0 * weight };
            let far = if rank <= Rank::Colonel { actual.saturating_sub(3) } else { 0 };
            0.1 * weight * f32::from(actual - direct) + 0.2 * f32::from(far)
        };
        self.pieces().map(delay).sum()
    }

    /// Bombs side by side on the squares from which pieces come out.
    fn blocked_lanes(&self, field: Bitboard) -> f32 {
        let blocked = field.neighbours() & self.holding(|rank| !rank.can_move());
        10.0 * (blocked & blocked.neighbours()).len() as f32
    }

    /// Thirds of the board that have no strong piece, and the two strongest side by side.
    fn lopsidedness(&self) -> f32 {
        let mut movers: Vec<_> = self.pieces().filter(|(_, rank)| rank.can_move()).collect();
        movers.sort_by_key(|&(_, rank)| rank);
        let columns: Vec<_> = movers.iter().take(4).map(|(square, _)| square.column()).collect();
        // The second column from each edge, and the middle.
        let width = self.rules.columns();
        let lanes = [1, (width - 1) / 2, width / 2, width - 2];
        let bare = lanes.into_iter().filter(|&lane| columns.iter().all(|column| column.abs_diff(lane) > 2));
        let huddled = matches!(columns[..], [first, second, ..] if first.abs_diff(second) < 2);
        2.0 * bare.count() as f32 + f32::from(huddled)
    }

    /// Open lines to the flag, and the distance of its nearest guard. Both matter most in a small army.
    fn exposure(&self, field: Bitboard) -> f32 {
        let (flag, empty) = (self.holding(|rank| rank == Rank::Flag), self.empty());
        let lines = in_sight(flag, empty) & empty;
        let guards = self.holding(|rank| rank <= Rank::Miner);
        let steps = distances(flag, Bitboard::ALL);
        let nearest = guards.into_iter().filter_map(|square| steps[square]).min().unwrap_or(0);
        0.5 * lines.len() as f32 + 10.0 * f32::from(lines.meets(field)) + 0.5 * f32::from(nearest.saturating_sub(2))
    }
}
