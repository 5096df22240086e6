//! The standings of a match, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::referee::FORFEITS;
use super::results::Results;
use super::stats::{self, Hypothesis, Meeting, Points, Rating, Sample, SprtStatus};
use crate::client::quoting::printable;
use crate::game::{BySide, Outcome, Side};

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

/// The sums of some games between players, who go by their places in a list.
struct Scoreboard {
    players: Vec<Standing>,
    tallies: BTreeMap<(usize, usize), Tally>,
    endings: BTreeMap<String, u64>,
}

impl Scoreboard {
    fn new(names: &[String]) -> Self {
        let players = names.iter().map(|name| Standing { name: name.clone(), ..Standing::default() }).collect();
        Self { players, tallies: BTreeMap::new(), endings: BTreeMap::new() }
    }

    /// Counts a game. `weigh` adds it to the evidence about its two players, as the one that it is given sees it.
    fn add(&mut self, players: BySide<usize>, outcome: &Outcome, weigh: impl FnOnce(&mut Sample, Side)) {
        let is_forfeit = FORFEITS.contains(&outcome.reason);
        for side in Side::ALL {
            self.players[players[side]].add(Points::of(side, outcome), is_forfeit);
        }
        let earlier = if players[Side::Red] < players[Side::Blue] { Side::Red } else { Side::Blue };
        let tally = self.tallies.entry((players[earlier], players[earlier.other()])).or_default();
        tally.all.add(Points::of(earlier, outcome), is_forfeit);
        weigh(&mut tally.sample, earlier);
        *self.endings.entry(outcome.reason.to_string()).or_default() += 1;
    }

    /// The standings, as if these were all the games that were planned, and none repeated another.
    fn finish(self, rules: String, is_paired: bool) -> Standings {
        let Self { mut players, tallies, endings } = self;
        let ratings = ratings(players.len(), &tallies);
        for (row, Rating { elo, elo_low, elo_high }) in players.iter_mut().zip(ratings) {
            (row.elo, row.elo_low, row.elo_high) = (elo, elo_low, elo_high);
        }
        let head_to_head = |(&(player, opponent), tally): (&(usize, usize), &Tally)| HeadToHead {
            player: players[player].name.clone(),
            opponent: players[opponent].name.clone(),
            wins: tally.all.wins,
            draws: tally.all.draws,
            losses: tally.all.losses,
            pentanomial: is_paired.then(|| tally.sample.counts()),
        };
        let (pairs, games) = (tallies.iter().map(head_to_head).collect(), endings.values().sum());
        Standings { rules, games, distinct: games, planned: games, players, pairs, endings, sprt: None }
    }
}

impl Results {
    pub(crate) fn standings(&self) -> Standings {
        let mut board = Scoreboard::new(&self.names);
        for game in self.games() {
            let players = game.fixture.players;
            board.add(players, &game.outcome, |sample, side| self.add_to_sample(sample, game, players[side]));
        }
        Standings {
            distinct: (self.games().len() - self.repeats()) as u64,
            planned: self.schedule.total(),
            sprt: self.sprt(),
            ..board.finish(self.settings.rules.clone(), self.settings.is_paired())
        }
    }
}

impl Standings {
    /// Rates games that were no match, each of which has red's and blue's place among the `names`.
    #[doc(hidden)]
    pub fn of_games(rules: String, names: &[String], games: &[([usize; 2], Outcome)]) -> Self {
        let mut board = Scoreboard::new(names);
        for (players, outcome) in games {
            board.add((*players).into(), outcome, |sample, side| sample.add_game(Points::of(side, outcome)));
        }
        board.finish(rules, false)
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
