//! What the tables say of the moves, given what each side knows and the rules that the tables leave out.

use super::judgement::Judgement;
use super::library::Library;
use super::position::{MOST_MOVERS, Position, Value};
use super::repetition::Trial;
use super::sketch::Sketch;
use super::table::Tables;
use super::{Halt, Halted, Solver, fits, movers};
use crate::game::{Move, View};
use crate::player::analysis::LINE_PLIES;

/// The score of a win by the tables that is not proved.
const LIKELY_WIN: f64 = 0.99;
/// The most that a move scores which loses unless the enemy guesses wrong, where another one is sure of a draw.
const BLUFF: f64 = 0.49;
/// The most deals that are solved.
const MOST_DEALS: usize = 8;
/// How many tables with a mover fewer take the place of one.
const SMALL_TABLES: usize = 64;

/// The position in the tables, by what is known of it.
pub(super) struct Solution<'a> {
    view: &'a View<'a>,
    tables: Tables<'a>,
    /// As the mover knows it. It can be sure of what it gets here.
    own: Option<Position>,
    /// As both sides know it. The mover can get no more than here.
    shared: Option<Position>,
    /// With each placement of the enemy's unknown ranks and its chance, if there are a few.
    deals: Vec<(Position, f64)>,
    /// Whether the mover has ranks that the enemy cannot deduce.
    has_secrets: bool,
}

impl<'a> Solution<'a> {
    /// It takes about so many `large` tables for the bombs and deals that it follows.
    pub(super) fn new(solver: &Solver<'a>, own: &Sketch<'_>, shared: &Sketch<'_>, large: usize) -> Self {
        let view = solver.view;
        let tables = if movers(view) < MOST_MOVERS { SMALL_TABLES } else { large };
        let sketches = own.deals(view, MOST_DEALS.min(tables)).filter(|deals| deals.len() > 1).unwrap_or_default();
        let weight = |deal: &Sketch<'_>| {
            let ranks = deal.figures.iter().filter_map(|figure| Some((figure.square, figure.ranks.only()?)));
            ranks.map(|(square, rank)| f64::from(solver.odds[square][rank].max(f32::EPSILON))).product::<f64>()
        };
        let total: f64 = sketches.iter().map(weight).sum();
        let dealt = |deal| Some((Position::new(deal, tables / sketches.len())?, weight(deal) / total));
        let deals = sketches.iter().map(dealt).collect::<Option<Vec<_>>>().unwrap_or_default();

        let has_secrets = own != shared;
        let own = Position::new(own, if deals.is_empty() { tables } else { 1 });
        let shared = if has_secrets { Position::new(shared, 1) } else { own };
        Self { view, tables: Tables::new(view.rules()), own, shared, deals, has_secrets }
    }

    pub(super) fn fetch(&mut self, library: &Library, halt: &mut Halt<'_>) -> Result<(), Halted> {
        let mut positions = self.own.iter().chain(&self.shared).chain(self.deals.iter().map(|(deal, _)| deal));
        positions.try_for_each(|position| library.fetch(position.material, &mut self.tables, halt))
    }

    /// Sets the bounds of each move, and proves what it can. Under a repetition rule, that takes a trial of at
    /// most so many positions.
    pub(super) fn judge(&self, judgements: &mut [Judgement], most_positions: usize, halt: &mut Halt<'_>) {
        judgements.iter_mut().for_each(|judgement| self.bound(judgement));
        if judgements.iter().any(|judgement| judgement.low >= 0.5) {
            for judgement in judgements.iter_mut().filter(|it| self.loses_if_seen(it.played)) {
                judgement.high = judgement.high.min(BLUFF);
            }
        }

        // The shortest are the quickest to confirm.
        judgements.sort_by_key(|judgement| judgement.value.plies());
        for (position, is_mine) in [(&self.own, true), (&self.shared, false)] {
            let Some(position) = position else { continue };
            let winner = if is_mine { position.turn } else { position.turn.other() };
            let mut trial = Trial::new(self.view, &self.tables, position, winner, most_positions, halt);
            for judgement in &mut *judgements {
                let value = self.tables.value_of(position, judgement.played);
                let is_won = value.plies().is_some() && matches!(value, Value::Win(_)) == is_mine;
                if is_won && fits(self.view, value) && (!self.limits_repetition() || trial.confirms(judgement.played)) {
                    judgement.prove(value);
                }
            }
        }
    }

    fn limits_repetition(&self) -> bool {
        self.tables.rules.two_square().is_some() || self.tables.rules.chase()
    }

    fn bound(&self, judgement: &mut Judgement) {
        let played = judgement.played;
        let [own, shared] = [&self.own, &self.shared].map(|it| it.as_ref().and_then(|it| self.score(it, played)));
        if let Some((score, value)) = own {
            (judgement.low, judgement.value) = (score, value);
        }
        if let Some((score, _)) = shared {
            judgement.high = score;
        }
        if let Some(position) = self.own.as_ref().filter(|_| judgement.value != Value::Open) {
            judgement.line = self.tables.line(position, played).take(LINE_PLIES).map(|(it, _)| it).collect();
        }
        if matches!((own, shared), (Some((_, Value::Draw)), Some((_, Value::Draw)))) && !self.limits_repetition() {
            judgement.prove(Value::Draw);
        }

        // The mover can play for any one deal, and can do no better than if it saw which is right.
        let mut if_seen = 0.0;
        for (deal, chance) in &self.deals {
            let solved = self.score(deal, played);
            if_seen += chance * solved.map_or(1.0, |(score, _)| score);
            if let Some((score, value)) = solved.filter(|&(score, _)| score >= 0.5 && chance * score > judgement.low) {
                (judgement.low, judgement.value) = (chance * score, value);
            }
        }
        if !self.deals.is_empty() && !self.has_secrets {
            judgement.high = judgement.high.min(if_seen).max(judgement.low);
        }
    }

    /// What a move scores by the tables, unless they leave it open. A win that comes too late is a draw.
    fn score(&self, position: &Position, played: Move) -> Option<(f64, Value)> {
        let value = self.tables.value_of(position, played);
        let is_in_time = || fits(self.view, value) || self.best_play_fits(position, played);
        let score = match value {
            Value::Open => return None,
            Value::Win(_) if is_in_time() => LIKELY_WIN,
            Value::Loss(_) if is_in_time() => 1.0 - LIKELY_WIN,
            Value::Win(_) | Value::Loss(_) | Value::Draw => 0.5,
        };
        Some((score, value))
    }

    /// Whether the tables' own line ends before a limit does, as its battles may put off the one on quiet plies.
    fn best_play_fits(&self, position: &Position, played: Move) -> bool {
        let rules = self.tables.rules;
        let (mut plies, mut quiet) = (self.view.history().len(), self.view.quiet_plies());
        self.tables.line(position, played).all(|(_, is_battle)| {
            let goes_on = plies < rules.max_plies() && rules.max_quiet().is_none_or(|most| quiet < most);
            plies += 1;
            quiet = if is_battle { 0 } else { quiet + 1 };
            goes_on
        })
    }

    /// Whether a move loses to an enemy that sees everything.
    fn loses_if_seen(&self, played: Move) -> bool {
        let loses = |position| self.score(position, played).is_some_and(|(score, _)| score < 0.5);
        self.own.as_ref().is_some_and(loses)
            || (!self.deals.is_empty() && self.deals.iter().all(|(deal, _)| loses(deal)))
    }
}
