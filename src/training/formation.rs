//! The formation network's lessons: setups, of which a random part is shown.

use multiversion::multiversion;
use rand::{Rng, RngExt};

use super::lessons::Lessons;
use super::openings::{Openings, Sources};
use crate::game::{Army, Rank, RankSet, Rules, Setup};
use crate::player::beliefs::formation::{BLOCK, BLOCKS, Formation, Layer, SQUARES, Seen, SeenSetup, add_layer, slot};
use crate::player::beliefs::shares;
use crate::player::layout::Place;
use crate::player::maths::ln;
use crate::player::weights::Weights;

/// How many setups are shown beside each game, and where they come from.
const SETUPS_PER_GAME: usize = 32;
const SOURCES: Sources = Sources { people: 0.92, others: 0.04 };
/// How much later a piece comes into play for each row behind the front, as a share of the whole game.
const DELAY_PER_ROW: f32 = 0.2;
/// The most that the pieces of one column come into play sooner or later than the rest.
const COLUMN_SPREAD: f32 = 0.25;
/// How often a piece that is in play has shown its rank.
const MOVERS_SHOWN: f64 = 0.7;
const BOMBS_SHOWN: f64 = 0.4;

/// The lessons that go with one game.
pub(super) fn lessons(openings: &Openings, weights: &Weights, rng: &mut impl Rng) -> Lessons {
    let lesson = |_| {
        let (rules, setup) = openings.full_setup(weights, SOURCES, rng)?;
        Some(FormationLesson::random(&rules, &setup, rng))
    };
    Lessons { formations: (0..SETUPS_PER_GAME).map_while(lesson).collect(), ..Lessons::default() }
}

/// A setup, and what is shown of it.
pub(super) struct FormationLesson {
    seen: SeenSetup,
    ranks: [Rank; SQUARES],
}

impl FormationLesson {
    /// Shows about what a game would have by some random ply. Half the setups are mirrored, to make more of them.
    fn random(rules: &Rules, setup: &Setup, rng: &mut impl Rng) -> Self {
        let mut ranks = [Rank::Flag; SQUARES];
        for (square, piece) in setup.pieces() {
            ranks[slot(rules, setup.side(), square)] = piece.rank.expect("training's setups have their ranks");
        }
        if rng.random() {
            ranks.chunks_mut(Place::LINES).for_each(<[Rank]>::reverse);
        }

        let progress = rng.random_range(-COLUMN_SPREAD..1.0 + COLUMN_SPREAD);
        let columns = [(); Place::LINES].map(|()| progress + rng.random_range(-COLUMN_SPREAD..COLUMN_SPREAD));
        let seen_on = |slot: usize| {
            let rows_behind = Place::HOME_ROWS - 1 - slot / Place::LINES;
            let is_in_play = rng.random::<f32>() < columns[slot % Place::LINES] - DELAY_PER_ROW * rows_behind as f32;
            match ranks[slot] {
                rank @ Rank::Bomb if is_in_play && rng.random_bool(BOMBS_SHOWN) => Seen::Proved(rank),
                rank if !is_in_play || !rank.can_move() => Seen::Nothing,
                rank if rng.random_bool(MOVERS_SHOWN) => Seen::Proved(rank),
                _ => Seen::Moved,
            }
        };
        Self { seen: SeenSetup(std::array::from_fn(seen_on)), ranks }
    }

    /// Returns the mean log-loss. The fit to the unseen ranks is taken as fixed.
    pub(super) fn teach(&self, formation: &Formation, gradient: &mut Formation) -> f32 {
        let slots: Vec<_> = (0..SQUARES).filter(|&slot| !matches!(self.seen.0[slot], Seen::Proved(_))).collect();
        let unseen: Army = slots.iter().map(|&slot| self.ranks[slot]).collect();
        let any: RankSet = unseen.pieces().collect();
        let possible = |slot: usize| if self.seen.0[slot] == Seen::Moved { any.moving() } else { any };
        let hidden = formation.hidden(&self.seen);
        let shares = shares(slots.iter().map(|&slot| (formation.evidence(&hidden, slot), possible(slot))), &unseen);

        let (mut slopes, mut loss) = (Vec::new(), 0.0);
        for (&slot, shares) in slots.iter().zip(&shares) {
            let truth = self.ranks[slot];
            let slope = |rank| (Formation::output(slot, rank), shares[rank] - f32::from(rank == truth));
            slopes.extend(possible(slot).iter().map(slope));
            loss -= ln(shares[truth]);
        }
        backward(formation, &self.seen, &hidden, &slopes, gradient);
        loss / slots.len() as f32
    }
}

/// Adds to `gradient` that of a loss whose slope at some outputs is given.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn backward(network: &Formation, seen: &SeenSetup, hidden: &Layer, slopes: &[(usize, f32)], gradient: &mut Formation) {
    let mut at_hidden = [[0.0; BLOCK]; BLOCKS];
    for &(output, slope) in slopes {
        add_layer(&mut gradient.layers[output], hidden, slope);
        add_layer(&mut at_hidden, &network.layers[output], slope);
    }
    for (slope, &unit) in at_hidden.as_flattened_mut().iter_mut().zip(hidden.as_flattened()) {
        *slope = if unit > 0.0 { *slope } else { 0.0 };
    }
    for input in seen.inputs() {
        add_layer(&mut gradient.layers[input], &at_hidden, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha12Rng;

    use super::*;
    use crate::game::{Ruleset, Side};
    use crate::training::Learner;

    /// The marshal stands at the front of the flag's column.
    const ROWS: &str = "155444332S/7777666655/BBBBB88888/FB99999999";

    #[test]
    fn the_network_learns_what_one_square_says_of_another() {
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        let rules = Rules::new(Ruleset::Classic);
        let setup = Setup::from_rows(&rules, Side::Red, ROWS).unwrap();
        let mut learner = Learner::untaught(1);
        for _ in 0..30 {
            let formations = (0..64).map(|_| FormationLesson::random(&rules, &setup, &mut rng)).collect();
            learner.learn(Lessons { formations, ..Lessons::default() }, &mut rng);
        }

        let formation = &learner.weights().formation;
        let flag_on_left = |marshal: usize| {
            let mut seen = SeenSetup([Seen::Nothing; SQUARES]);
            seen.0[marshal] = Seen::Proved(Rank::Marshal);
            let [left, right] = [0, 9].map(|slot| formation.evidence(&formation.hidden(&seen), slot));
            left[Rank::Flag as usize] - right[Rank::Flag as usize]
        };
        assert!(flag_on_left(30) > 1.0, "{}", flag_on_left(30));
        assert!(flag_on_left(39) < -1.0, "{}", flag_on_left(39));
    }
}
