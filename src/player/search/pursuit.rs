//! The chase rule along a line of the search, whose pieces have no single rank for the referee to work with.

use crate::game::{Bitboard, BySide, Side, Square, View};
use crate::player::world::World;

/// The search forgets the plies of a chase that lie further back. The referee still bars such a move at the root.
const RECALLED: usize = 64;

/// Who is chasing, at one point of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chases {
    /// How many boards of the [`Pursuit`] lead up to here.
    boards: u8,
    /// The first of them that belongs to each side's chase.
    since: BySide<Option<u8>>,
    last: BySide<Option<(Square, Square)>>,
}

/// The boards since the last battle or wait, in the game and then in the line that is being searched.
#[derive(Clone, Debug, Default)]
pub(in crate::player) struct Pursuit {
    boards: Vec<u64>,
    /// The chases when the search begins.
    pub(super) at_root: Chases,
}

impl Pursuit {
    pub(in crate::player) fn recall(view: &View<'_>, world: &World<'_>) -> Self {
        let mut pursuit = Self::default();
        if !view.rules().chase() {
            return pursuit;
        }
        let recent = view.history().iter().rev().take(RECALLED.min(view.quiet_plies()));
        let steps: Vec<_> = recent.map_while(|ply| Some((ply.side(), ply.step?))).collect();
        let mut past = world.clone();
        steps.iter().for_each(|(_, step)| past.slide(step.to, step.from));
        for (side, step) in steps.into_iter().rev() {
            past.slide(step.from, step.to);
            // These moves were legal, so none is barred.
            let chases = pursuit.follow(pursuit.at_root, &past, side, step.from, step.to);
            pursuit.at_root = chases.unwrap_or_default();
        }
        pursuit
    }

    /// The chases after a step that `world` already shows, or `None` if the rule bars that step.
    #[inline]
    pub(super) fn follow(
        &mut self,
        mut chases: Chases,
        world: &World<'_>,
        side: Side,
        from: Square,
        to: Square,
    ) -> Option<Chases> {
        if !world.known.rules.chase() {
            return Some(chases);
        }
        let (enemy, board) = (side.other(), world.summary.hash);
        let threatens = Bitboard::around(to).meets(world.of(enemy));
        let flees = chases.last[enemy].is_some_and(|(_, chaser)| Bitboard::around(chaser).contains(from));
        self.boards.truncate(chases.boards.into());
        if let Some(first) = chases.since[side].filter(|_| threatens && chases.last[side] != Some((to, from)))
            && self.boards[first.into()..].contains(&board)
        {
            return None;
        }
        self.boards.push(board);
        chases.since[enemy] = chases.since[enemy].filter(|_| flees);
        chases.since[side] = chases.since[side].or(Some(chases.boards)).filter(|_| threatens);
        chases.last[side] = Some((from, to));
        chases.boards += 1;
        Some(chases)
    }
}

impl Chases {
    /// After a battle or a wait nobody is chasing, but the boards before it stay for the lines beside this one.
    pub(super) fn ended(self) -> Self {
        Self { boards: self.boards, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Move, Viewer};
    use crate::player::Level;
    use crate::player::assessment::Situation;
    use crate::player::memory::Memory;
    use crate::player::weights::Weights;
    use crate::record::Record;

    #[test]
    fn the_search_bars_the_step_that_the_referee_does() {
        let start = "newgame classic\nsetposition red a1=rF e2=r4+* e4=b5+* j10=bF";
        let mut game = start.parse::<Record>().unwrap().into_game();
        let mut barred = Vec::new();
        for text in "e2e3 e4f4 e3e4 f4f3 e4f4 f3e3 f4f3 e3e4 f3e3".split(' ') {
            let (me, played) = (game.turn(), text.parse().unwrap());
            let Move::Piece { from, to } = played else { unreachable!() };
            let view = game.view(Viewer::Player(me));
            let (memory, skill) = (Memory::recall(&view), Level::STRONGEST.skill());
            let known = Situation {
                view: &view,
                me,
                memory: &memory,
                weights: Weights::built_in(),
                tuning: Default::default(),
                skill,
                seed: 0,
            }
            .knowledge();
            let mut world = World::new(&view, &known);
            let mut pursuit = Pursuit::recall(&view, &world);
            world.step(from, to);
            let is_barred = pursuit.follow(pursuit.at_root, &world, me, from, to).is_none();
            assert_eq!(is_barred, game.play(played).is_err(), "{text}");
            barred.extend(is_barred.then_some(text));
        }
        assert_eq!(barred, ["f3e3"]);
    }
}
