//! What a search's caller is told: its scores, put right by what is solved.

use super::analysis::Analyst;
use super::ending::Judgements;
use super::forecast::Teller;
use super::search::{Listener, SearchUpdate};
use super::{Candidate, Observer, Progress};
use crate::game::Move;

/// Passes a search's reports on, and keeps the latest.
pub(super) struct Reporter<'a, 'o> {
    observer: &'o mut dyn Observer,
    /// Only an analysis has one.
    analyst: Option<Analyst<'a>>,
    pub(super) judgements: Judgements,
    /// There is none while nobody [needs the scores](Self::needs_scores).
    pub(super) teller: Option<Teller>,
    /// The best move, if the judgements have a say in it.
    pub(super) judged_best: Option<Move>,
    pub(super) candidates: Vec<Candidate>,
}

impl<'a, 'o> Reporter<'a, 'o> {
    pub(super) fn new(observer: &'o mut dyn Observer, analyst: Option<Analyst<'a>>) -> Self {
        let judgements = Judgements::default();
        Self { observer, analyst, judgements, teller: None, judged_best: None, candidates: Vec::new() }
    }

    pub(super) fn needs_scores(&self) -> bool {
        self.analyst.is_some() || !self.judgements.is_empty()
    }
}

impl Listener for Reporter<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.observer.should_stop()
    }

    fn hear(&mut self, report: &SearchUpdate) {
        let Some(teller) = &self.teller else { return self.observer.report(&report.progress) };
        let rated = self.judgements.rate(&teller.tell(report));
        self.judged_best = rated.first().filter(|_| !self.judgements.is_empty()).map(|best| best.played);
        let progress = Progress { best: self.judged_best.unwrap_or(report.progress.best), ..report.progress };
        match &mut self.analyst {
            Some(analyst) => {
                self.candidates = analyst.candidates(&rated);
                self.observer.report_candidates(&progress, &self.candidates);
            }
            None => self.observer.report(&progress),
        }
    }
}
