//! Where people put each rank.
//!
//! The figures are rounded from 10,000 setups that people chose on the Gravon server, as published by
//! John Lanier and Stephen McAleer in `stratego_env`.

use crate::game::{Rank, Rules, Side, Square};

/// How many rows lie between a square and the back row of `side`.
pub(super) fn rows_from_back(rules: &Rules, side: Side, square: Square) -> usize {
    usize::from(if side == Side::Red { square.row() } else { rules.rows() - 1 - square.row() })
}

/// How much likelier than by chance it is that a piece of this rank starts on this home square.
pub(super) fn liking(rules: &Rules, side: Side, square: Square, rank: Rank) -> f32 {
    // The rank that defuses bombs is kept back, whichever it is.
    let role = match rank {
        _ if rank == rules.defuser() => Rank::Miner,
        Rank::Miner => Rank::Sergeant,
        _ => rank,
    };
    // Percentages by row, from the back to the front, and the factor for the squares just behind a lake.
    let (rows, sheltered) = match role {
        Rank::Marshal | Rank::General => ([3, 14, 48, 35], 2.0),
        Rank::Colonel => ([6, 33, 40, 21], 2.0),
        Rank::Major => ([14, 31, 29, 26], 1.4),
        Rank::Captain => ([15, 23, 27, 35], 0.7),
        Rank::Lieutenant => ([16, 21, 24, 39], 0.6),
        Rank::Sergeant => ([28, 22, 20, 30], 0.6),
        Rank::Miner => ([47, 29, 16, 8], 2.0),
        Rank::Scout => ([19, 21, 28, 32], 0.7),
        Rank::Spy => ([5, 41, 41, 13], 3.0),
        Rank::Bomb => ([38, 32, 18, 12], 0.8),
        Rank::Flag => ([87, 9, 2, 2], 1.0),
    };
    let row = (rows_from_back(rules, side, square) * 3 / (rules.home_rows() - 1).max(1)).min(3);
    let by_row = rows[row] as f32 / 25.0;
    if rules.lakes().is_empty() || row < 2 {
        return by_row;
    }
    let behind_lake = rules.lakes().into_iter().any(|lake| lake.column() == square.column());
    by_row * if behind_lake { sheltered } else { 1.0 } / (0.6 + 0.4 * sheltered)
}
