//! The table of a match, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::bot::FAULTS;
use super::rating::{Rating, Score};
use super::sprt::{Hypothesis, Trial};
use super::{Settings, entrant, printable};
use crate::game::{BySide, Outcome, Side};

/// A game that has a result.
#[derive(Clone, Debug)]
pub(super) struct Finished {
    pub(super) number: u64,
    pub(super) players: BySide<usize>,
    pub(super) outcome: Outcome,
}

impl Finished {
    /// Whether one of its players won, or `None` for a draw.
    fn won_by(&self, player: usize) -> Option<bool> {
        self.outcome.winner.map(|side| self.players[side] == player)
    }
}

/// The results so far, with each game at most once.
#[derive(Debug)]
pub(crate) struct Standings {
    pub(super) settings: Settings,
    pub(super) names: Vec<String>,
    games: BTreeMap<u64, Finished>,
    trial: Option<Trial>,
}

impl Standings {
    pub(super) fn new(settings: Settings) -> Self {
        let (names, trial) = (entrant::names(&settings.players), settings.sprt.map(Trial::new));
        Self { settings, names, games: BTreeMap::new(), trial }
    }

    pub(super) fn has(&self, number: u64) -> bool {
        self.games.contains_key(&number)
    }

    /// Counts a game, unless one with its number is counted already.
    pub(super) fn add(&mut self, game: Finished) {
        self.games.entry(game.number).or_insert(game);
        while let Some(trial) = self.trial.as_mut().filter(|trial| trial.accepted.is_none())
            && let Some(next) = self.games.get(&(trial.games + 1))
        {
            trial.add(next.won_by(0));
        }
    }

    /// Whether the stop rule has ended the match.
    pub(super) fn is_decided(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.accepted.is_some())
    }

    pub(crate) fn table(&self) -> Table<'_> {
        let mut players: Vec<_> = self.names.iter().map(|name| Row { name, ..Row::default() }).collect();
        let mut pairs = BTreeMap::<_, Score>::new();
        let mut endings = BTreeMap::new();
        for game in self.games.values() {
            let [red, blue] = Side::ALL.map(|side| game.players[side]);
            for player in [red, blue] {
                let won = game.won_by(player);
                players[player].results.add(won);
                players[player].faults += u64::from(won == Some(false) && FAULTS.contains(&game.outcome.reason));
            }
            pairs.entry((red.min(blue), red.max(blue))).or_default().add(game.won_by(red.min(blue)));
            *endings.entry(game.outcome.reason.as_str()).or_default() += 1;
        }
        for row in &mut players {
            (row.games, row.score, row.rating) = (row.results.games(), row.results.share(), row.results.rating());
        }
        let pair = |((first, second), results): ((usize, usize), Score)| Pair {
            player: &self.names[first],
            opponent: &self.names[second],
            results,
        };
        Table {
            rules: &self.settings.rules,
            games: self.games.len(),
            planned: self.settings.total(),
            players,
            pairs: pairs.into_iter().map(pair).collect(),
            endings,
            sprt: self.trial.as_ref(),
        }
    }
}

/// What is printed. The field names are those of the JSON.
#[derive(Debug, Serialize)]
pub(crate) struct Table<'a> {
    rules: &'a str,
    games: usize,
    planned: u64,
    players: Vec<Row<'a>>,
    pairs: Vec<Pair<'a>>,
    endings: BTreeMap<&'a str, u64>,
    sprt: Option<&'a Trial>,
}

#[derive(Debug, Default, Serialize)]
struct Row<'a> {
    name: &'a str,
    games: u64,
    #[serde(flatten)]
    results: Score,
    /// Those of the losses that were forfeits.
    faults: u64,
    score: Option<f64>,
    #[serde(flatten)]
    rating: Rating,
}

#[derive(Debug, Serialize)]
struct Pair<'a> {
    player: &'a str,
    opponent: &'a str,
    #[serde(flatten)]
    results: Score,
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} games of {}\n", self.games, self.planned, printable(self.rules))?;
        writeln!(f, " Games   Wins  Draws Losses Faults   Score    Elo    95% interval  Player")?;
        let mut rows: Vec<_> = self.players.iter().collect();
        rows.sort_by(|a, b| b.score.unwrap_or(-1.0).total_cmp(&a.score.unwrap_or(-1.0)));
        for Row { name, games, results: Score { wins, draws, losses }, faults, score, rating } in rows {
            let points =
                |elo: Option<f64>, none: &str| elo.map_or(none.to_owned(), |it| format!("{:+}", it.round() as i64));
            let score = score.map_or("-".to_owned(), |share| format!("{:.1}%", share * 100.0));
            let elo = points(rating.elo, "-");
            let interval = format!("{} to {}", points(rating.elo_low, "-inf"), points(rating.elo_high, "+inf"));
            write!(f, "{games:6} {wins:6} {draws:6} {losses:6} {faults:6} ")?;
            writeln!(f, "{score:>7} {elo:>6} {interval:>15}  {}", printable(name))?;
        }
        if self.players.len() > 2 && self.games > 0 {
            writeln!(f)?;
            for Pair { player, opponent, results: Score { wins, draws, losses } } in &self.pairs {
                writeln!(f, "+{wins} ={draws} -{losses}  {} against {}", printable(player), printable(opponent))?;
            }
        }
        if self.games > 0 {
            let endings: Vec<_> = self.endings.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
            writeln!(f, "\nEndings: {}", endings.join(", "))?;
        }
        let Some(Trial { test, games, llr, lower, upper, accepted, .. }) = self.sprt else { return Ok(()) };
        let verdict = match accepted {
            Some(Hypothesis::H0) => format!("H0 accepted (a lead of {} rather than {})", test.elo0, test.elo1),
            Some(Hypothesis::H1) => format!("H1 accepted (a lead of {} rather than {})", test.elo1, test.elo0),
            None => "undecided".to_owned(),
        };
        writeln!(f, "SPRT: {verdict} after {games} games; LLR {llr:.2}, bounds {lower:.2} and {upper:.2}")
    }
}
