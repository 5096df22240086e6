//! What the distances alone prove, however many pieces there are: a race for a flag, or that the sides can never meet.
//!
//! The side that is to be stopped gets the benefit of every doubt: each of its pieces is in all the places that it
//! could have reached, with any rank that it may have.

use super::position::Value;
use super::sketch::{Figure, Sketch, is_barred};
use crate::game::{BattleResult, Bitboard, Move, Rank, Side, View};
use crate::player::geometry::{in_sight, reachable};

/// All the squares that some pieces could have reached by now.
#[derive(Clone, Copy)]
struct Spread {
    walkers: Bitboard,
    scouts: Bitboard,
    passable: Bitboard,
}

impl Spread {
    /// The `wanted` pieces of a side, where they stand.
    fn new(sketch: &Sketch<'_>, side: Side, wanted: impl Fn(&Figure) -> bool) -> Self {
        let clears_bombs = |rank| sketch.rules.battle(rank, Rank::Bomb) != BattleResult::Loss;
        let bombs_stay = !sketch.of(side).any(|figure| figure.ranks.moving().iter().any(clears_bombs));
        let bombs = sketch.squares(side.other(), |figure| figure.is(Rank::Bomb));
        Self {
            walkers: sketch.squares(side, |figure| figure.may_move() && wanted(figure)),
            scouts: sketch.squares(side, |figure| figure.ranks.contains(Rank::Scout) && wanted(figure)),
            passable: sketch.rules.land() - sketch.squares(side, |it| !it.may_move()) - bombs.only_if(bombs_stay),
        }
    }

    /// Lets them all make a move, or pass through a square that the enemy has `cleared`.
    fn grow(&mut self, cleared: Bitboard) {
        let passable = self.passable | cleared;
        self.walkers |= self.walkers.neighbours() & passable;
        self.scouts |= in_sight(self.scouts, passable) & passable;
    }

    fn squares(&self) -> Bitboard {
        self.walkers | self.scouts
    }

    /// Where they could be at any time.
    fn limit(self) -> Bitboard {
        reachable(self.walkers, self.passable)
    }
}

/// The proofs for the moves of one position. The repetition rules cannot overturn them, but a limit on plies can.
pub(super) struct Races<'a> {
    view: &'a View<'a>,
    own: &'a Sketch<'a>,
    shared: &'a Sketch<'a>,
}

impl<'a> Races<'a> {
    /// There are none in most positions, which a glance shows.
    pub(super) fn new(view: &'a View<'a>, own: &'a Sketch<'a>, shared: &'a Sketch<'a>) -> Option<Self> {
        let knows_a_flag = shared.figures.iter().any(|figure| figure.is(Rank::Flag));
        let is_last_mover = own.squares(own.turn.other(), Figure::may_move).len() == 1;
        (knows_a_flag || is_last_mover || are_apart(own)).then_some(Self { view, own, shared })
    }

    pub(super) fn value_of(&self, played: Move) -> Option<Value> {
        let (me, enemy) = (self.own.turn, self.own.turn.other());
        if matches!(played, Move::Piece { to, .. } if self.own.at(to).is_some_and(|target| target.is(Rank::Flag))) {
            return Some(Value::Win(1));
        }
        let next = self.own.after(played)?;
        if !next.of(enemy).any(Figure::may_move) {
            return can_go_on(&next, me).then_some(Value::Win(1));
        }
        if let Some(plies) = self.run(&next, me) {
            return Some(Value::Loss(plies).before());
        }
        if let Some(plies) = self.shared.after(played).and_then(|next| self.run(&next, enemy)) {
            return Some(Value::Win(plies).before());
        }
        (are_apart(&next) && can_go_on(&next, me) && can_go_on(&next, enemy)).then_some(Value::Draw)
    }

    /// The plies within which some piece of a side surely takes the flag.
    fn run(&self, sketch: &Sketch<'_>, side: Side) -> Option<u8> {
        let flag = sketch.of(side.other()).find(|figure| figure.is(Rank::Flag))?;
        // A runner never comes back to a square, so only a chase that is under way can have seen its positions.
        let may_repeat = self.view.chase(side).len() > 1;
        let runners = sketch.of(side).filter(|figure| figure.surely_moves());
        let plies = runners.filter_map(|runner| run(sketch, runner, flag)).min()?;
        (!may_repeat || plies <= 2).then_some(plies)
    }
}

/// The plies within which a runner takes the flag, by a way on which nothing can stop it, before its own flag can fall.
fn run(sketch: &Sketch<'_>, runner: &Figure, flag: &Figure) -> Option<u8> {
    let (rules, side, enemy) = (sketch.rules, runner.side, flag.side);
    let beats = |rank| runner.ranks.iter().all(|own| rules.battle(own, rank) == BattleResult::Win);
    // A battle that moves a defender could take the runner off its way, or put a friend on it.
    let withstands =
        |rank| runner.ranks.iter().all(|own| rules.battle(rank, own) == BattleResult::Loss && !rules.advances(own));
    let is_harmless = |figure: &Figure| figure.ranks.moving().iter().all(|rank| beats(rank) && withstands(rank));
    let prey = sketch.squares(enemy, |figure| figure.ranks.iter().all(beats));
    let own_flag = sketch.squares(side, |figure| figure.ranks.contains(Rank::Flag));
    let mut hunters = Spread::new(sketch, enemy, |figure| !is_harmless(figure));
    let mut raiders = Spread::new(sketch, enemy, |_| true);

    let start = Bitboard::of(runner.square);
    let is_allowed = |&to: &_| !is_barred(rules, sketch.series[side], Move::Piece { from: runner.square, to });
    let strikes = sketch.turn == side && runner.is(Rank::Scout) && rules.scout_strike();
    let struck = in_sight(start, sketch.empty()) & Bitboard::of(flag.square).only_if(strikes);
    let first_steps = (start.neighbours() | struck).into_iter().filter(is_allowed).collect();

    let open = sketch.empty() | prey;
    let (mut front, mut visited, mut turn) = (start, start, sketch.turn);
    for plies in 1..u8::MAX {
        if turn == side {
            front = (if front == start { first_steps } else { front.neighbours() } & open) - visited;
            visited |= front;
            if front.contains(flag.square) {
                return Some(plies);
            }
        } else {
            hunters.grow(visited);
            raiders.grow(visited);
        }
        front -= hunters.squares();
        if front.is_empty() || raiders.squares().meets(own_flag) {
            break;
        }
        turn = turn.other();
    }
    None
}

/// Whether no piece can ever attack anything but a bomb.
fn are_apart(sketch: &Sketch<'_>) -> bool {
    let [red, blue] = Side::ALL.map(|side| Spread::new(sketch, side, |_| true).limit());
    let flag = |side| sketch.squares(side, |figure| figure.ranks.contains(Rank::Flag));
    !red.neighbours().meets(blue | flag(Side::Blue)) && !blue.neighbours().meets(flag(Side::Red))
}

/// Whether a side that is left alone has moves for ever.
fn can_go_on(sketch: &Sketch<'_>, side: Side) -> bool {
    let room_needed = match sketch.rules.two_square() {
        None => 2,
        Some(limit) if !sketch.series[side].is_at(limit) => 3,
        Some(_) => return false,
    };
    let room = |figure: &Figure| reachable(Bitboard::of(figure.square), sketch.empty());
    sketch.of(side).any(|figure| figure.surely_moves() && room(figure).len() >= room_needed)
}
