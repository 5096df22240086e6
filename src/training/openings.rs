//! The rules and the setups that training meets.

use anyhow::ensure;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{Rng, RngExt};

use crate::game::{Game, Rules, Setup, Side};
use crate::notation::setup_list::{read_setup, setup_lines};
use crate::player::beliefs::formation;
use crate::player::setup::arrange;
use crate::player::weights::Weights;

/// How many lines of a list are tried, to tell whether it suits some rules.
const SAMPLED_LINES: usize = 20;

/// Setups from outside, each as the protocol's rows.
pub(crate) struct SetupList {
    lines: Vec<String>,
    /// Whether people chose them, in which case the player's own setups take after them.
    by_people: bool,
}

impl SetupList {
    /// Reads one setup a line, and skips blank lines and comments. Each must fit some of the rules.
    pub(crate) fn parse(text: &str, by_people: bool, rules: &[Rules]) -> anyhow::Result<Self> {
        let mut lines = Vec::new();
        for (number, line) in setup_lines(text) {
            let fits = rules.iter().any(|rules| read_setup(rules, Side::Red, line).is_ok());
            ensure!(fits, "line {number} is no setup for any of the rules that are played");
            lines.push(line.to_owned());
        }
        ensure!(!lines.is_empty(), "it holds no setups");
        Ok(Self { lines, by_people })
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    fn suits(&self, rules: &Rules) -> bool {
        self.lines.iter().take(SAMPLED_LINES).any(|line| read_setup(rules, Side::Red, line).is_ok())
    }
}

/// Who chose a setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Author {
    Player,
    Person,
    Other,
}

/// The shares of setups that come from people's lists and from other lists. The player chooses the rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sources {
    pub(super) people: f64,
    pub(super) others: f64,
}

/// A set of rules, with the numbers of the lists that suit it.
struct RulesWithLists {
    rules: Rules,
    lists: Vec<usize>,
}

pub(crate) struct Openings {
    rulesets: Vec<RulesWithLists>,
    lists: Vec<SetupList>,
}

/// A game that is set up.
pub(super) struct Opening {
    pub(super) game: Game,
    pub(super) setups: Vec<(Setup, Author)>,
}

impl Openings {
    /// The share of setups that are shuffled, so that the beliefs are ready for anything.
    const SHUFFLED: f64 = 0.06;

    /// Rules that are given twice are played twice as often. There must be some.
    pub(crate) fn new(rules: &[Rules], lists: Vec<SetupList>) -> Self {
        let suiting = |rules: &Rules| (0..lists.len()).filter(|&list| lists[list].suits(rules)).collect();
        Self { rulesets: rules.iter().map(|&rules| RulesWithLists { rules, lists: suiting(&rules) }).collect(), lists }
    }

    /// Draws rules and two setups.
    pub(super) fn open(&self, weights: &Weights, sources: Sources, rng: &mut impl Rng) -> Opening {
        let ruleset = &self.rulesets[rng.random_range(0..self.rulesets.len())];
        let mut opening = Opening { game: Game::new(ruleset.rules), setups: Vec::new() };
        for side in Side::ALL {
            let (setup, author) = self.draw(ruleset, side, weights, sources, rng);
            opening.game.set_up(setup.clone()).expect("a whole army on its home rows is a legal setup");
            opening.setups.push((setup, author));
        }
        opening
    }

    /// Draws a setup that the formation network can learn from, if any of the rules have such setups.
    pub(super) fn full_setup(&self, weights: &Weights, sources: Sources, rng: &mut impl Rng) -> Option<(Rules, Setup)> {
        let ruleset =
            self.rulesets.iter().filter(|ruleset| formation::is_full(&ruleset.rules, Side::Red)).choose(rng)?;
        Some((ruleset.rules, self.draw(ruleset, Side::Red, weights, sources, rng).0))
    }

    /// Where no list of a kind suits the rules, the player stands in for it.
    fn draw(
        &self,
        ruleset: &RulesWithLists,
        side: Side,
        weights: &Weights,
        from: Sources,
        rng: &mut impl Rng,
    ) -> (Setup, Author) {
        let (rules, lot) = (&ruleset.rules, rng.random::<f64>());
        let lists = ruleset.lists.iter().map(|&list| &self.lists[list]);
        let list = lists.filter(|list| list.by_people == (lot < from.people)).choose(rng);
        let drawn = list.filter(|_| lot < from.people + from.others).and_then(|list| {
            let setup = read_setup(rules, side, list.lines.choose(rng)?).ok()?;
            Some((setup, if list.by_people { Author::Person } else { Author::Other }))
        });
        match drawn {
            _ if rng.random_bool(Self::SHUFFLED) => (shuffled(rules, side, rng), Author::Other),
            Some(drawn) => drawn,
            None => {
                let nothing = Setup::new(side, []);
                (arrange(weights, rules, &nothing, rules.army_of(side), rng), Author::Player)
            }
        }
    }
}

fn shuffled(rules: &Rules, side: Side, rng: &mut impl Rng) -> Setup {
    let mut squares: Vec<_> = rules.home_squares(side).collect();
    squares.shuffle(rng);
    Setup::new(side, squares.into_iter().zip(rules.army_of(side).pieces()))
}
