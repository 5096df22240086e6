//! What a search's caller is told: its scores, put right by what is solved.

use super::analysis::Analyst;
use super::ending::Judgements;
use super::outlook::calibrated;
use super::search::{Listener, SearchUpdate};
use super::{Candidate, Observer, Progress};
use crate::game::{Move, Rules};

/// Passes a search's reports on, and keeps the latest.
pub(super) struct Reporter<'a, 'o> {
    rules: &'a Rules,
    observer: &'o mut dyn Observer,
    /// Only an analysis has one.
    analyst: Option<Analyst<'a>>,
    pub(super) judgements: Judgements,
    /// The best move, if the judgements have a say in it.
    pub(super) judged_best: Option<Move>,
    pub(super) candidates: Vec<Candidate>,
}

impl<'a, 'o> Reporter<'a, 'o> {
    pub(super) fn new(rules: &'a Rules, observer: &'o mut dyn Observer, analyst: Option<Analyst<'a>>) -> Self {
        Self { rules, observer, analyst, judgements: Judgements::default(), judged_best: None, candidates: Vec::new() }
    }
}

impl Listener for Reporter<'_, '_> {
    fn should_stop(&mut self) -> bool {
        self.observer.should_stop()
    }

    fn hear(&mut self, report: &SearchUpdate) {
        let told = report.scores.iter().map(|&(played, score)| (played, calibrated(self.rules, score)));
        let rated = self.judgements.rate(&told.collect::<Vec<_>>());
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
