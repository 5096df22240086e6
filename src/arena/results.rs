//! The games of a match that have a result, and which of them count as evidence.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Settings;
use super::schedule::{Fixture, Schedule};
use super::stats::{Points, Sample, SprtStatus};
use crate::game::{Game, Outcome, Side, Start};

/// A game that has a result.
#[derive(Clone, Debug)]
pub(super) struct FinishedGame {
    pub(super) fixture: Fixture,
    pub(super) outcome: Outcome,
    pub(super) fingerprint: Fingerprint,
}

/// What only a repeat of a game shares with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    /// A hash of the setups.
    pub(super) setups: u64,
    /// A hash of the players, setups, moves and result.
    game: u64,
}

impl FinishedGame {
    pub(super) fn new(fixture: Fixture, game: &Game, outcome: Outcome) -> Self {
        let mut hasher = DefaultHasher::new();
        if let Start::Setups(setups) = game.start() {
            for setup in Side::ALL.into_iter().filter_map(|side| setups[side].as_ref()) {
                setup.pieces().for_each(|(square, piece)| (square, piece.rank).hash(&mut hasher));
            }
        }
        let setups = hasher.finish();
        game.history().iter().for_each(|ply| ply.played().hash(&mut hasher));
        Side::ALL.map(|side| fixture.players[side]).hash(&mut hasher);
        outcome.hash(&mut hasher);
        Self { fixture, outcome, fingerprint: Fingerprint { setups, game: hasher.finish() } }
    }

    /// What it gave one of its players.
    pub(super) fn points(&self, player: usize) -> Points {
        let side = if self.fixture.players[Side::Red] == player { Side::Red } else { Side::Blue };
        Points::of(side, &self.outcome)
    }
}

/// The results so far, with each game's number at most once.
#[derive(Debug)]
pub(crate) struct Results {
    pub(super) settings: Settings,
    pub(super) schedule: Schedule,
    pub(super) names: Vec<String>,
    games: BTreeMap<u64, FinishedGame>,
    /// The lowest number of a game with each fingerprint. The others are its repeats.
    originals: HashMap<Fingerprint, u64>,
    sprt: Option<SprtProgress>,
}

/// The test takes the games in their order, so that quick ones do not sway it.
#[derive(Clone, Copy, Debug)]
struct SprtProgress {
    /// It has seen the games up to this number.
    seen: u64,
    sample: Sample,
    status: SprtStatus,
}

impl Results {
    pub(super) fn new(settings: Settings) -> Self {
        let sample = Sample::default();
        let sprt = settings.sprt.map(|test| SprtProgress { seen: 0, sample, status: test.judge(sample) });
        let (schedule, names) = (settings.schedule(), settings.names());
        Self { settings, schedule, names, games: BTreeMap::new(), originals: HashMap::new(), sprt }
    }

    pub(super) fn get(&self, number: u64) -> Option<&FinishedGame> {
        self.games.get(&number)
    }

    pub(super) fn has(&self, number: u64) -> bool {
        self.games.contains_key(&number)
    }

    /// The games, in their order.
    pub(super) fn games(&self) -> impl ExactSizeIterator<Item = &FinishedGame> {
        self.games.values()
    }

    /// Counts a game, unless one with its number is counted already.
    pub(super) fn add(&mut self, game: FinishedGame) {
        let number = game.fixture.number;
        if self.has(number) {
            return;
        }
        let original = self.originals.entry(game.fingerprint).or_insert(number);
        *original = number.min(*original);
        self.games.insert(number, game);
        while let Some(further) = self.next_step_of_sprt() {
            self.sprt = Some(further);
        }
    }

    pub(super) fn is_repeat(&self, game: &FinishedGame) -> bool {
        self.originals.get(&game.fingerprint) != Some(&game.fixture.number)
    }

    pub(super) fn repeats(&self) -> usize {
        self.games.len() - self.originals.len()
    }

    /// Adds to a player's sample what this game completes: itself, or its pair. A repeat adds nothing.
    pub(super) fn add_to_sample(&self, sample: &mut Sample, game: &FinishedGame, player: usize) {
        if self.is_repeat(game) {
            return;
        }
        if !self.settings.is_paired() {
            return sample.add_game(game.points(player));
        }
        let Fixture { number, partner, .. } = game.fixture;
        let earlier = self.get(partner).filter(|_| partner < number);
        if let Some(earlier) = earlier.filter(|earlier| !self.is_repeat(earlier)) {
            sample.add_pair(earlier.points(player), game.points(player));
        }
    }

    /// The test after its next two games, in which each player has had each colour.
    fn next_step_of_sprt(&self) -> Option<SprtProgress> {
        const FIRST_PLAYER: usize = 0;
        let SprtProgress { seen, mut sample, status } = self.sprt.filter(|_| !self.is_decided())?;
        for game in [self.get(seen + 1)?, self.get(seen + 2)?] {
            self.add_to_sample(&mut sample, game, FIRST_PLAYER);
        }
        Some(SprtProgress { seen: seen + 2, sample, status: status.test.judge(sample) })
    }

    pub(super) fn sprt(&self) -> Option<SprtStatus> {
        self.sprt.map(|progress| progress.status)
    }

    /// Whether the test has ended the match.
    pub(super) fn is_decided(&self) -> bool {
        self.sprt().is_some_and(|status| status.accepted.is_some())
    }
}
