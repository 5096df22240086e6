//! A record and its viewer, which is what Python's `Game` and `View` hold.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rand::SeedableRng;
use stratego::{
    Deal, Lines, Move, Outcome, Picture, Rank, Reason, Record, Review, Setup, Side, Square, Status, View, Viewer,
};

use crate::search::{self, Search, USUAL_LIMITS};
use crate::starts::{Dice, random_setup};
use crate::words::{self, parse, refused};

/// A move with its score, its line, whether the score is proved, and in how many plies.
type Candidate = (String, f64, Vec<String>, bool, Option<usize>);

type Word = &'static str;
/// The sides that have no setup, the side to move, the result, and its reason.
type StatusWords = (Vec<Word>, Option<Word>, Option<Word>, Option<String>);
/// A move and its events.
type PlyWords = (String, Vec<Vec<Word>>);

#[pyclass(module = "stratego._native")]
pub struct Game {
    /// It holds no rank that is hidden from the viewer.
    record: Record,
    viewer: Viewer,
}

impl<T: Into<Record>> From<T> for Game {
    fn from(record: T) -> Self {
        Self { record: record.into(), viewer: Viewer::All }
    }
}

/// A game that may be changed. A search lets other threads run, and holds its game meanwhile.
pub fn to_change<'py>(game: &Bound<'py, Game>) -> PyResult<PyRefMut<'py, Game>> {
    let complaint = "this game cannot change while another thread searches or reads it; give that thread a copy()";
    game.try_borrow_mut().map_err(|_| PyRuntimeError::new_err(complaint))
}

impl Game {
    pub fn game(&self) -> &stratego::Game {
        self.record.game()
    }

    /// Adds what a game has come to since this was a copy of it.
    pub fn catch_up_with(&mut self, game: &stratego::Game) -> PyResult<()> {
        let seen = self.game().history().len();
        if seen == 0 {
            self.record = game.clone().into();
            return Ok(());
        }
        for ply in game.history().iter().skip(seen) {
            self.record.play(ply.played()).map_err(refused)?;
        }
        match (self.game().outcome(), game.outcome()) {
            (None, Some(declared)) => self.record.end(declared.clone()).map_err(refused),
            _ => Ok(()),
        }
    }

    fn view(&self) -> View<'_> {
        self.game().view(self.viewer)
    }

    /// What the side to move knows, if the viewer may move for it. The computer gets no more than that.
    fn movers_view(&self) -> Option<View<'_>> {
        let mover = Viewer::Player(self.game().turn());
        [Viewer::All, mover].contains(&self.viewer).then(|| self.game().view(mover))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(rules: &str) -> PyResult<Self> {
        Ok(stratego::Game::new(parse(rules)?).into())
    }

    #[staticmethod]
    fn from_position(rules: &str, position: &str) -> PyResult<Self> {
        stratego::Game::from_position(parse(rules)?, parse(position)?).map(Self::from).map_err(refused)
    }

    #[staticmethod]
    fn read(content: &[u8]) -> PyResult<Self> {
        Record::read(content).map(Self::from).map_err(refused)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Record::load(path).map(Self::from).map_err(refused)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.record.save(path).map_err(refused)
    }

    fn copy(&self) -> Self {
        Self { record: self.record.clone(), viewer: self.viewer }
    }

    fn at(&self, ply: usize) -> PyResult<Self> {
        Ok(Self { record: self.record.at(ply).map_err(refused)?, viewer: self.viewer })
    }

    fn as_seen_by(&self, viewer: &str) -> PyResult<Self> {
        let viewer = words::viewer(viewer)?;
        Ok(Self { record: self.record.as_seen_by(viewer), viewer })
    }

    /// Places the armies of some sides. Where the flag is set, one computer places what the text leaves out.
    /// `luck` shuffles an army whose text is `random`.
    fn set_up(
        this: &Bound<'_, Self>,
        setups: Vec<(String, String, bool)>,
        seed: Option<u64>,
        luck: u64,
    ) -> PyResult<()> {
        let record = &mut to_change(this)?.record;
        let rules = *record.game().rules();
        let mut computer = search::computer(seed);
        let mut dice = Dice::seed_from_u64(luck);
        for (side, text, completes) in setups {
            let side = parse(&side)?;
            let mut setup = match text.as_str() {
                "" if completes => Setup::new(side, []),
                text if !completes && text.trim().eq_ignore_ascii_case("random") => {
                    random_setup(&rules, side, &mut dice)
                }
                text => Setup::from_rows(&rules, side, text).map_err(refused)?,
            };
            if completes {
                setup = computer.complete_setup(&rules, &setup).map_err(refused)?;
            }
            record.set_up(setup).map_err(refused)?;
        }
        Ok(())
    }

    fn play(this: &Bound<'_, Self>, played: &str, ranks: Option<(String, String)>) -> PyResult<PlyWords> {
        let ranks = match ranks {
            Some((attacker, defender)) => Some((parse(&attacker)?, parse(&defender)?)),
            None => None,
        };
        let record = &mut to_change(this)?.record;
        let ply = record.play_timed(parse(played)?, ranks, Duration::ZERO).map_err(refused)?;
        Ok((ply.played().to_string(), words::events(record.game().rules(), &ply)))
    }

    fn undo(this: &Bound<'_, Self>, steps: usize) -> PyResult<()> {
        to_change(this)?.record.take_back(steps).map_err(refused)
    }

    fn resign(this: &Bound<'_, Self>, side: &str) -> PyResult<()> {
        let winner = parse::<Side>(side)?.other();
        to_change(this)?.record.end(Outcome::win(winner, Reason::RESIGNATION)).map_err(refused)
    }

    fn adjudicate(this: &Bound<'_, Self>, result: &str, reason: &str) -> PyResult<()> {
        to_change(this)?.record.end(words::outcome(result, reason)?).map_err(refused)
    }

    fn set_tag(this: &Bound<'_, Self>, name: &str, text: &str) -> PyResult<()> {
        to_change(this)?.record.set_tag(name, text).map_err(refused)
    }

    fn set_comment(this: &Bound<'_, Self>, ply: usize, text: &str) -> PyResult<()> {
        to_change(this)?.record.set_comment(ply, text).map_err(refused)
    }

    fn tags(&self) -> Vec<(&str, &str)> {
        self.record.tags().collect()
    }

    fn comments(&self) -> Vec<(usize, &str)> {
        self.record.comments().collect()
    }

    fn record(&self) -> String {
        self.record.to_string()
    }

    fn show(&self) -> String {
        self.view().to_string()
    }

    fn svg(&self, options: &str) -> PyResult<String> {
        parse::<Picture>(options)?.draw(&self.view(), self.record.tags()).map_err(refused)
    }

    fn rules(&self) -> String {
        self.game().rules().to_string()
    }

    fn size(&self) -> (u8, u8) {
        let rules = self.game().rules();
        (rules.columns(), rules.rows())
    }

    fn lakes(&self) -> Vec<Word> {
        self.game().rules().lakes().into_iter().map(Square::name).collect()
    }

    fn rows(&self, side: &str) -> PyResult<Option<String>> {
        Ok(self.game().setup(parse(side)?).map(|setup| setup.to_rows(self.game().rules())))
    }

    fn status(&self) -> StatusWords {
        match self.game().status() {
            Status::Waiting(sides) => (sides.iter().map(|side| side.name()).collect(), None, None, None),
            Status::Over(Outcome { winner, reason, .. }) => {
                (Vec::new(), None, Some(winner.map_or("draw", Side::name)), Some(reason.to_string()))
            }
            _ => (Vec::new(), Some(self.turn()), None, None),
        }
    }

    fn turn(&self) -> Word {
        self.game().turn().name()
    }

    fn ply(&self) -> usize {
        self.game().history().len()
    }

    fn history(&self) -> Vec<String> {
        self.game().history().iter().map(|ply| ply.played().to_string()).collect()
    }

    fn events(&self, after: usize) -> Vec<PlyWords> {
        let plies = self.game().history().iter().skip(after);
        plies.map(|ply| (ply.played().to_string(), words::events(self.game().rules(), ply))).collect()
    }

    fn legal_moves(&self) -> Vec<String> {
        let mut moves = self.view().legal_moves();
        moves.sort_unstable();
        moves.iter().map(Move::to_string).collect()
    }

    fn position(&self) -> String {
        self.view().position_with_losses().to_string()
    }

    /// Each piece's square, side and glyph, whether it has moved, and whether it is face up.
    fn pieces(&self) -> Vec<(Word, Word, Option<char>, bool, bool)> {
        let pieces = self.view().position().pieces.into_iter();
        pieces.map(|(at, it)| (at.name(), it.side.name(), it.rank.map(Rank::glyph), it.moved, it.face_up)).collect()
    }

    fn captured(&self, side: &str) -> PyResult<Vec<Word>> {
        let lost = self.view().captured(parse(side)?);
        Ok(lost.pieces().map(|rank| self.game().rules().rank_name(rank)).collect())
    }

    fn shares(&self, square: &str, by_beliefs: bool) -> PyResult<Vec<(Word, f64)>> {
        let (view, square) = (self.view(), parse(square)?);
        let shares = if by_beliefs { view.beliefs(square) } else { view.odds(square) };
        Ok(shares.into_iter().map(|(rank, share)| (view.rules().rank_name(rank), share)).collect())
    }

    fn deal(&self, py: Python<'_>, by_beliefs: bool, seed: u64) -> Option<Self> {
        let by = if by_beliefs { Deal::ByBeliefs } else { Deal::ByOdds };
        py.detach(|| self.view().deal(by, seed)).map(Self::from)
    }

    fn best_move(&self, py: Python<'_>, search: Search) -> PyResult<Option<String>> {
        let Some(view) = self.movers_view() else { return Ok(None) };
        let best =
            search.run(py, USUAL_LIMITS, |computer, limits, observer| computer.search(&view, limits, observer))?;
        Ok(best.map(|best| best.to_string()))
    }

    fn analyse(&self, py: Python<'_>, search: Search, best: usize, moves: Vec<String>) -> PyResult<Vec<Candidate>> {
        let Some(view) = self.movers_view() else { return Ok(Vec::new()) };
        let moves = moves.iter().map(|text| parse(text)).collect::<PyResult<Vec<Move>>>()?;
        let legal = view.legal_moves();
        if let Some(illegal) = moves.iter().find(|wanted| !legal.contains(wanted)) {
            return Err(PyValueError::new_err(format!("{illegal} is not a legal move")));
        }
        let lines = Lines::best(best).and(moves);
        let found = search
            .run(py, USUAL_LIMITS, |computer, limits, observer| computer.analyse(&view, limits, &lines, observer))?;
        let line = |moves: &[Move]| moves.iter().map(Move::to_string).collect();
        Ok(found.iter().map(|it| (it.played.to_string(), it.score, line(&it.pv), it.proved, it.plies)).collect())
    }

    /// The review, as JSON.
    fn review(&self, py: Python<'_>, search: Search) -> PyResult<String> {
        let review = search.run(py, Review::DEFAULT_LIMITS, |computer, limits, observer| {
            computer.review(self.game(), self.viewer, limits, observer)
        })?;
        serde_json::to_string(&review).map_err(|error| PyRuntimeError::new_err(error.to_string()))
    }
}
