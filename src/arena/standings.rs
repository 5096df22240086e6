//! The standings of a match, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::referee::FORFEITS;
use super::results::{FinishedGame, Results};
use super::stats::{self, Hypothesis, Meeting, Points, Rating, Sample, SprtStatus};
use crate::client::quoting::printable;
use crate::game::Side;

/// How a match stands. It displays as the table that `stratego match` prints, and serialises as its JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    rules: String,
    /// The games that have a result.
    pub games: u64,
    /// Those of them that repeat no other. Only they count towards the ratings and the SPRT.
    pub distinct: u64,
    /// The games of the whole match.
    pub planned: u64,
    /// The players, in the order in which they were given.
    pub players: Vec<Standing>,
    pairs: Vec<HeadToHead>,
    endings: BTreeMap<String, u64>,
    /// The test, if the match has one.
    pub sprt: Option<SprtStatus>,
}

/// One player's row of the [`Standings`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name, with a number after it if an earlier player has the same.
    pub name: String,
    /// The games that it has finished.
    pub games: u64,
    /// Those that it won.
    pub wins: u64,
    /// Those that it drew.
    pub draws: u64,
    /// Those that it lost.
    pub losses: u64,
    /// Those of the losses that were forfeits.
    pub faults: u64,
    /// Its share of the points, from 0 to 1, once it has a game.
    pub score: Option<f64>,
    /// Its lead over the other player, or among three or more, over their average.
    pub elo: Option<f64>,
    /// The low end of the 95% interval, unless the games set no bound.
    pub elo_low: Option<f64>,
    /// The high end.
    pub elo_high: Option<f64>,
}

impl Standing {
    fn add(&mut self, points: Points, is_forfeit: bool) {
        self.games += 1;
        match points {
            Points::Win => self.wins += 1,
            Points::Draw => self.draws += 1,
            Points::Loss => self.losses += 1,
        }
        self.faults += u64::from(points == Points::Loss && is_forfeit);
        self.score = Some((self.wins as f64 + self.draws as f64 / 2.0) / self.games as f64);
    }
}

/// The results of `player` against `opponent`.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct HeadToHead {
    player: String,
    opponent: String,
    wins: u64,
    draws: u64,
    losses: u64,
    /// With given setups, the pairs of games in which it scored 0, 1/2, 1, 3/2 and 2 points.
    pentanomial: Option<[u64; 5]>,
}

/// All the games between two players, and the evidence among them, as the earlier player sees it.
#[derive(Default)]
struct Tally {
    all: Standing,
    sample: Sample,
}

fn is_forfeit(game: &FinishedGame) -> bool {
    FORFEITS.contains(&game.outcome.reason)
}

impl Results {
    pub(crate) fn standings(&self) -> Standings {
        let named = |name: &String| Standing { name: name.clone(), ..Standing::default() };
        let mut players: Vec<_> = self.names.iter().map(named).collect();
        let mut tallies = BTreeMap::<_, Tally>::new();
        let mut endings = BTreeMap::new();
        for game in self.games() {
            let [red, blue] = Side::ALL.map(|side| game.fixture.players[side]);
            for player in [red, blue] {
                players[player].add(game.points(player), is_forfeit(game));
            }
            let (player, opponent) = (red.min(blue), red.max(blue));
            let tally = tallies.entry((player, opponent)).or_default();
            tally.all.add(game.points(player), is_forfeit(game));
            self.add_to_sample(&mut tally.sample, game, player);
            *endings.entry(game.outcome.reason.to_string()).or_default() += 1;
        }
        let ratings = ratings(players.len(), &tallies);
        for (row, Rating { elo, elo_low, elo_high }) in players.iter_mut().zip(ratings) {
            (row.elo, row.elo_low, row.elo_high) = (elo, elo_low, elo_high);
        }
        Standings {
            rules: self.settings.rules.clone(),
            games: self.games().len() as u64,
            distinct: (self.games().len() - self.repeats()) as u64,
            planned: self.schedule.total(),
            players,
            pairs: tallies.iter().map(|(&pairing, tally)| self.head_to_head(pairing, tally)).collect(),
            endings,
            sprt: self.sprt(),
        }
    }

    fn head_to_head(&self, (player, opponent): (usize, usize), tally: &Tally) -> HeadToHead {
        HeadToHead {
            player: self.names[player].clone(),
            opponent: self.names[opponent].clone(),
            wins: tally.all.wins,
            draws: tally.all.draws,
            losses: tally.all.losses,
            pentanomial: self.settings.is_paired().then(|| tally.sample.counts()),
        }
    }
}

fn ratings(players: usize, tallies: &BTreeMap<(usize, usize), Tally>) -> Vec<Rating> {
    if players == 2 {
        let sample = tallies.values().next().map(|tally| tally.sample).unwrap_or_default();
        return vec![Rating::of(sample), Rating::of(sample.reversed())];
    }
    let meetings =
        tallies.iter().map(|(&(player, opponent), tally)| Meeting { player, opponent, sample: tally.sample });
    stats::fit(players, &meetings.collect::<Vec<_>>())
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} games of {}\n", self.games, self.planned, printable(&self.rules))?;
        writeln!(f, " Games   Wins  Draws Losses Faults   Score    Elo    95% interval  Player")?;
        let mut rows: Vec<_> = self.players.iter().collect();
        let strength = |row: &Standing| row.elo.unwrap_or(f64::NEG_INFINITY);
        rows.sort_by(|first, second| strength(second).total_cmp(&strength(first)));
        rows.into_iter().try_for_each(|row| write_row(f, row))?;

        if self.games > 0 {
            if self.players.len() > 2 || self.pairs.iter().any(|pair| pair.pentanomial.is_some()) {
                writeln!(f)?;
                self.pairs.iter().try_for_each(|pair| write_head_to_head(f, pair))?;
            }
            let endings: Vec<_> = self.endings.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
            writeln!(f, "\nEndings: {}", endings.join(", "))?;
            writeln!(f, "Games: {} distinct of {}", self.distinct, self.games)?;
        }
        self.sprt.iter().try_for_each(|status| write_sprt(f, status))
    }
}

fn write_row(f: &mut fmt::Formatter<'_>, row: &Standing) -> fmt::Result {
    let Standing { name, games, wins, draws, losses, faults, .. } = row;
    let signed = |elo: Option<f64>, missing: &str| match elo {
        Some(elo) => format!("{:+}", elo.round() as i64),
        None => missing.to_owned(),
    };
    let score = row.score.map_or("-".to_owned(), |share| format!("{:.1}%", share * 100.0));
    let elo = signed(row.elo, "-");
    let interval = format!("{} to {}", signed(row.elo_low, "-inf"), signed(row.elo_high, "+inf"));
    write!(f, "{games:6} {wins:6} {draws:6} {losses:6} {faults:6} ")?;
    writeln!(f, "{score:>7} {elo:>6} {interval:>15}  {}", printable(name))
}

fn write_head_to_head(f: &mut fmt::Formatter<'_>, pair: &HeadToHead) -> fmt::Result {
    write!(f, "+{} ={} -{}  ", pair.wins, pair.draws, pair.losses)?;
    if let Some(counts) = pair.pentanomial {
        write!(f, "pairs {counts:?}  ")?;
    }
    writeln!(f, "{} against {}", printable(&pair.player), printable(&pair.opponent))
}

fn write_sprt(f: &mut fmt::Formatter<'_>, status: &SprtStatus) -> fmt::Result {
    let SprtStatus { test, model, games, llr, lower, upper, accepted } = status;
    let verdict = match accepted {
        Some(Hypothesis::H0) => format!("H0 accepted (a lead of {} rather than {})", test.elo0, test.elo1),
        Some(Hypothesis::H1) => format!("H1 accepted (a lead of {} rather than {})", test.elo1, test.elo0),
        None => "undecided".to_owned(),
    };
    writeln!(f, "SPRT: {verdict} after {games} games; LLR {llr:.2}, bounds {lower:.2} and {upper:.2}; {model} Elo")
}
