//! Alpha-beta over what each side stands to gain from here on, with chance at each uncertain battle.

use arrayvec::ArrayVec;

use super::moves::Line;
use super::pursuit::Pursuit;
use super::transpositions::{Bound, Transposition, Transpositions};
use crate::game::{Move, Side, Square};
use crate::player::battle::{Branch, PATIENCE, Prospect};
use crate::player::values::WIN;
use crate::player::world::World;

/// An attack that is expected to lose more than this is not looked into.
const HOPELESS: f32 = 100.0;

/// Values that differ by less than this are equal.
pub(super) const GRAIN: f32 = 0.01;

/// Nodes between two looks at the limits.
const STRIDE: u64 = 256;

/// The search was told to end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halted;

type Valued = Result<f32, Halted>;

/// A legal move to search. Its value is wanted only if it is above `floor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Task {
    pub(super) played: Move,
    pub(super) depth: u8,
    pub(super) floor: f32,
}

/// What a task shows of its move's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Finding {
    Exactly(f32),
    AtMost(f32),
}

/// The values that matter: the mover is sure of `floor` elsewhere, and is not allowed more than `ceiling`.
#[derive(Clone, Copy, Debug)]
struct Window {
    floor: f32,
    ceiling: f32,
}

impl Window {
    const OPEN: Self = Self { floor: f32::NEG_INFINITY, ceiling: f32::INFINITY };
}

/// One thread's walk through the tree.
pub(super) struct Tree<'a> {
    pub(super) world: World<'a>,
    pub(super) pursuit: Pursuit,
    pub(super) transpositions: &'a Transpositions,
    pub(super) nodes: u64,
    /// Is told the nodes so far, and says whether to end.
    pub(super) halt: &'a mut dyn FnMut(u64) -> bool,
}

impl Tree<'_> {
    pub(super) fn judge(&mut self, Task { played, depth, floor }: Task) -> Result<Finding, Halted> {
        let line = Line::root(self.world.known.me, depth, self.pursuit.at_root);
        let above = Window { floor, ceiling: f32::INFINITY };
        let value = match played {
            Move::Pass => self.wait(line, above)?,
            Move::Piece { from, to } if self.world.unit(to).is_some() => {
                let prospect = self.world.prospect(from, to);
                self.attack(from, to, &prospect, line, above)?
            }
            Move::Piece { from, to } => {
                // A narrow window is the quickest way to show that a move falls short, as most do.
                if floor.is_finite() {
                    let most = self.step(from, to, line, Window { floor, ceiling: floor + GRAIN })?;
                    if most <= floor {
                        return Ok(Finding::AtMost(most));
                    }
                }
                self.step(from, to, line, above)?
            }
        };
        Ok(if value > floor { Finding::Exactly(value) } else { Finding::AtMost(value) })
    }

    /// Asks whether to end.
    pub(super) fn check(&mut self) -> Result<(), Halted> {
        if (self.halt)(self.nodes) { Err(Halted) } else { Ok(()) }
    }

    /// The worth of a move that gains `gain` and leads to the present world, in which `next` goes on.
    #[inline]
    fn onward(&mut self, gain: f32, next: Line, window: Window) -> Valued {
        let theirs = Window { floor: (gain - window.ceiling) / PATIENCE, ceiling: (gain - window.floor) / PATIENCE };
        Ok(gain - PATIENCE * self.search(next, theirs)?)
    }

    fn wait(&mut self, line: Line, window: Window) -> Valued {
        let series = std::mem::take(&mut self.world.summary.series[line.side]);
        let value = self.onward(0.0, line.after(None), window);
        self.world.summary.series[line.side] = series;
        value
    }

    fn step(&mut self, from: Square, to: Square, line: Line, window: Window) -> Valued {
        let before = self.world.snapshot(from, to);
        self.world.step(from, to);
        let value = match self.pursuit.follow(line.chases, &self.world, line.side, from, to) {
            Some(chases) => {
                let mut next = line.after(Some(to));
                next.chases = chases;
                self.onward(0.0, next, window)
            }
            // A barred step is worse than having no move at all.
            None => Ok(-WIN),
        };
        self.world.restore(&before);
        value
    }

    /// The average over the ways in which an attack may go. Below the root only the likeliest is searched
    /// to the full depth, as the others have no window to cut them short.
    fn attack(&mut self, from: Square, to: Square, prospect: &Prospect, line: Line, window: Window) -> Valued {
        let mut ways: ArrayVec<_, 6> = prospect.0.iter().map(|branch| (branch.chance, Some(branch))).collect();
        if prospect.declined() > 0.001 {
            ways.push((prospect.declined(), None));
        }
        ways.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let Some((&(likeliest, main), others)) = ways.split_last() else { return Ok(0.0) };
        let next = line.after(Some(to));
        let mut sum = 0.0;
        for &(chance, branch) in others {
            let cut = match (line.ply, chance) {
                (0, _) => 0,
                (_, 0.2..) => 2,
                _ => 4,
            };
            sum += chance * self.follow(from, to, branch, next.shortened(cut), Window::OPEN)?;
        }
        let window = Window { floor: (window.floor - sum) / likeliest, ceiling: (window.ceiling - sum) / likeliest };
        Ok(sum + likeliest * self.follow(from, to, main, next, window)?)
    }

    /// The worth of one way in which an attack may go, or with no branch, of its not being made.
    fn follow(&mut self, from: Square, to: Square, branch: Option<&Branch>, next: Line, window: Window) -> Valued {
        let before = self.world.snapshot(from, to);
        match branch {
            Some(branch) if branch.ends_game => return Ok(branch.gain),
            Some(branch) => self.world.fight(from, to, branch),
            None => self.world.spare(from, to),
        }
        let value = self.onward(branch.map_or(0.0, |branch| branch.gain), next, window);
        self.world.restore(&before);
        value
    }

    fn search(&mut self, line: Line, window: Window) -> Valued {
        self.nodes += 1;
        if self.nodes.is_multiple_of(STRIDE) {
            self.check()?;
        }
        if line.depth == 0 {
            return Ok(self.horizon(line.side, window));
        }
        let key = self.world.key(line.side);
        let entry = self.transpositions.get(key);
        if let Some(Transposition { value, bound, .. }) = entry.filter(|entry| entry.depth >= line.depth) {
            let settled = match bound {
                Bound::AtLeast => value >= window.ceiling,
                Bound::AtMost => value <= window.floor,
                Bound::Exact => true,
            };
            if settled {
                return Ok(value);
            }
        }
        let mut best = Best { value: -WIN / 2.0, played: None, window };
        self.try_moves(line, entry.and_then(|entry| entry.best), &mut best)?;
        let bound = match best.value {
            value if value >= window.ceiling => Bound::AtLeast,
            value if value <= window.floor => Bound::AtMost,
            _ => Bound::Exact,
        };
        self.transpositions.set(key, Transposition { value: best.value, bound, depth: line.depth, best: best.played });
        Ok(best.value)
    }

    /// Tries the move that was best before, gainful attacks, waiting, manoeuvres, and the other attacks.
    fn try_moves(&mut self, line: Line, hint: Option<(Square, Square)>, best: &mut Best) -> Result<(), Halted> {
        let can_wait = self.world.can_wait(line.side);
        let mut attacks = ArrayVec::<(f32, (Square, Square), Prospect), 24>::new();
        let listed = self.world.attacks(line.side);
        // Only a contrived board has more attacks than there is room for, and the root still tries them all.
        for &(from, to) in listed.iter().take(attacks.capacity()) {
            let prospect = self.world.prospect(from, to);
            // An enemy that is unlikely to attack, and would gain nothing by it, is as good as waiting.
            let least = if prospect.declined() > 0.5 { 0.0 } else { -HOPELESS };
            if prospect.expected() > least || (!can_wait && !prospect.0.is_empty()) {
                attacks.push((prospect.expected(), (from, to), prospect));
            }
        }
        let order = |attack: &(f32, _, _)| if Some(attack.1) == hint { f32::INFINITY } else { attack.0 };
        attacks.sort_unstable_by(|a, b| order(b).total_cmp(&order(a)));
        let (gainful, others) = attacks.split_at(attacks.partition_point(|attack| order(attack) > 0.0));

        let hinted_step = hint.filter(|&(from, to)| self.world.is_step(line.side, from, to));
        if let Some((from, to)) = hinted_step
            && best.offer(hinted_step, self.step(from, to, line, best.window)?)
        {
            return Ok(());
        }
        for (_, (from, to), prospect) in gainful {
            if best.offer(Some((*from, *to)), self.attack(*from, *to, prospect, line, best.window)?) {
                return Ok(());
            }
        }
        if can_wait && best.offer(None, self.wait(line, best.window)?) {
            return Ok(());
        }
        // On the last ply a manoeuvre can only avoid a loss.
        if line.depth > 1 || best.value < 0.0 {
            for (from, to) in self.world.manoeuvres(line, can_wait) {
                if Some((from, to)) != hinted_step
                    && best.offer(Some((from, to)), self.step(from, to, line, best.window)?)
                {
                    return Ok(());
                }
                if line.depth == 1 && best.value >= 0.0 {
                    break;
                }
            }
        }
        for (_, (from, to), prospect) in others {
            if best.offer(Some((*from, *to)), self.attack(*from, *to, prospect, line, best.window)?) {
                break;
            }
        }
        Ok(())
    }

    /// What a side gains by its best attack, if it likes any.
    fn horizon(&mut self, side: Side, window: Window) -> f32 {
        let mut best = 0.0;
        if best >= window.ceiling {
            return best;
        }
        for (from, to) in self.world.attacks(side) {
            best = self.world.prospect(from, to).expected().max(best);
            if best >= window.ceiling {
                break;
            }
        }
        best
    }
}

/// The best move of a node so far.
struct Best {
    value: f32,
    played: Option<(Square, Square)>,
    window: Window,
}

impl Best {
    /// Returns whether the move is so good that the others need not be tried.
    #[inline]
    fn offer(&mut self, played: Option<(Square, Square)>, value: f32) -> bool {
        if value > self.value {
            (self.value, self.played) = (value, played);
            self.window.floor = self.window.floor.max(value);
        }
        value >= self.window.ceiling
    }
}
