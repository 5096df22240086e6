//! The engine beside the [model](crate::model), reply by reply, on random games under random rules.

use crate::deal::{
    Dealer, Style, dealers, home, move_line, newgame_line, piece_word, position_words, setposition_line, setup_line,
};
use crate::model::{GLYPHS, Model, Move, Rules, SIDES, can_move, distance, move_name, order, other, square_name};
use crate::transcript::Transcript;
use crate::{Tally, serve};

/// A game of the model's, written down as the replies that the engine owes.
struct Scribe<'a> {
    model: Model,
    dealer: Dealer,
    transcript: Transcript,
    seen: &'a mut Tally,
}

fn list(head: &str, words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().fold(head.to_owned(), |line, word| line + " " + &word)
}

impl<'a> Scribe<'a> {
    fn new(model: Model, dealer: Dealer, seen: &'a mut Tally) -> Self {
        let newgame = newgame_line(&model.rules);
        let mut scribe = Self { model, dealer, transcript: Transcript::default(), seen };
        scribe.expect(newgame, ["waiting red blue".to_owned()]);
        scribe.expect("rules", rules_lines(&scribe.model.rules));
        scribe.check_a_setup();
        scribe
    }

    fn expect(&mut self, command: impl Into<String>, data: impl IntoIterator<Item = String>) {
        self.transcript.push(command, data.into_iter().chain(["ok".to_owned()]));
    }

    fn set_up(&mut self) {
        let [red, blue] = SIDES.map(|side| setup_line(&self.model, side, false));
        self.expect(&blue, [blue.clone(), "waiting red".to_owned()]);
        self.expect(&red, [red.clone(), self.model.status()]);
    }

    /// Asks `checksetup` about any pieces on some home squares.
    fn check_a_setup(&mut self) {
        let (rules, side) = (self.model.rules.clone(), self.dealer.pick(&SIDES));
        let mut squares = self.dealer.shuffled(home(&rules, side));
        squares.truncate(1 + self.dealer.below(squares.len()));
        let glyphs: Vec<char> = "1SB".chars().chain(rules.army_of(side).chars()).collect();
        let ranks: String = squares.iter().map(|_| self.dealer.pick(&glyphs)).collect();
        let pieces = || squares.iter().copied().zip(ranks.chars());

        let is_empty = |square| rules.is_on_board(square) && !rules.is_lake(square) && !squares.contains(&square);
        let has_room = |from| (0..100).any(|to| distance(from, to) == 1 && is_empty(to));
        let openings = pieces().filter(|&(square, rank)| can_move(rank) && has_room(square)).count();
        let beyond = |head, more: &str, fewer: &str| {
            let excess = |rank| more.matches(rank).count().saturating_sub(fewer.matches(rank).count());
            list(head, GLYPHS.chars().flat_map(|rank| vec![rules.name(rank).to_owned(); excess(rank)]))
        };
        let army = rules.army_of(side);
        let given = pieces().map(|(square, rank)| format!("{}={rank}", square_name(square)));
        let reply = [beyond("toomany", &ranks, army), beyond("toofew", army, &ranks), format!("openings {openings}")];
        self.expect(list(&format!("checksetup {side}"), given), reply);
    }

    fn set_position(&mut self) {
        self.expect(setposition_line(&self.model, "all"), [self.model.status()]);
    }

    /// Plays the game with a look at everything on the way, and checks the engine's replies.
    fn play_out(mut self, style: Style, steps: usize) {
        for _ in 0..steps {
            if let Some((winner, reason)) = self.model.ending() {
                self.seen.note(format!("{} {reason}", if winner == "draw" { "draw" } else { "win" }));
                self.expect("legal", ["legal".to_owned()]);
                self.transcript.push("pass", ["error game-over ...".to_owned()]);
                if self.model.turns.is_empty() || self.dealer.chance(0.4) {
                    break;
                }
                self.undo();
            } else if !self.model.turns.is_empty() && self.dealer.chance(0.04) {
                self.undo();
            }
            self.expect("legal", [list("legal", self.model.moves().into_iter().map(move_name))]);
            self.try_refused_moves();
            if self.dealer.chance(0.1) {
                self.ask();
            }
            let played = self.dealer.choose(&self.model, style);
            self.play(played);
        }
        self.ask();
        if let Err(difference) = self.transcript.check(&serve(self.transcript.script())) {
            panic!("{}\n{difference}", self.transcript.script());
        }
    }

    fn play(&mut self, played: Move) {
        self.model.play(played);
        let (turn, status) = (self.model.turns.last().unwrap().clone(), self.model.status());
        if turn.defender_advanced {
            self.seen.note("a defender advances");
        }
        self.seen.note_if(turn.events[0].ends_with("bomb tie"), "a bomb goes off");
        if self.model.rules.flag_mate && status.starts_with("turn") {
            self.seen.note_if(self.model.flag_can_be_attacked(self.model.to_move), "a flag can be saved");
        }
        self.expect(move_line(played), turn.events.into_iter().chain([status]));
    }

    fn undo(&mut self) {
        let steps = 1 + self.dealer.below(self.model.turns.len().min(6));
        (0..steps).for_each(|_| self.model.undo());
        self.expect(format!("undo {steps}"), [self.model.status()]);
    }

    /// Sends every move that a repetition rule bars, and some that are wrong in other ways.
    fn try_refused_moves(&mut self) {
        let side = self.model.to_move;
        let repeats = |&tried: &Move| matches!(self.model.refusal(side, tried), Some("two-square" | "chase"));
        let near: Vec<Move> = self.model.tries(side).into_iter().map(Some).collect();
        let mut tries: Vec<Move> = near.iter().copied().filter(repeats).collect();
        let owner = self.dealer.pick(&[side, side, side, other(side)]);
        let (from, _) = self.dealer.pick(&self.model.pieces(owner));
        let (anywhere, along) = (self.dealer.below(100), from % 10 + 10 * self.dealer.below(10));
        tries.push(self.dealer.pick(&near));
        tries.push(self.dealer.pick(&[None, Some((from, anywhere)), Some((from, along)), Some((anywhere, from))]));
        for tried in tries {
            if let Some(reason) = self.model.refusal(side, tried) {
                let length = self.model.chase_start(side).map_or(0, |start| self.model.turns.len() - start);
                self.seen.note(reason);
                self.seen.note_if(reason == "chase" && length > 24, "chase, in a long one");
                self.transcript.push(move_line(tried), [format!("error illegal-move {reason} ...")]);
            }
        }
    }

    fn ask(&mut self) {
        let (model, view) = (self.model.clone(), self.dealer.pick(&["red", "blue", "public", "all"]));
        let moves = if model.ending().is_none() { model.moves() } else { Vec::new() };
        self.expect(format!("position {view}"), [format!("position {}", position_words(&model, view))]);
        self.expect(format!("board {view}"), board_lines(&model, view));
        match self.dealer.below(5) {
            0 => {
                let names = |side| model.losses(side).into_iter().map(|rank| model.rules.name(rank).to_owned());
                self.expect("captured", SIDES.map(|side| list(&format!("captured {side}"), names(side))));
            }
            1 => {
                self.expect("history", [list("history", model.turns.iter().map(|turn| move_name(turn.played)))]);
                self.expect("status", [format!("ply {}", model.turns.len()), model.status()]);
            }
            2 => {
                let after = self.dealer.below(model.turns.len() + 2);
                let plies = (1..).zip(model.turns).skip(after);
                let lines = plies.flat_map(|(ply, turn)| [format!("ply {ply}")].into_iter().chain(turn.events));
                self.expect(format!("events {after}"), lines);
            }
            3 => {
                let square = self.dealer.pick(&moves.iter().flatten().map(|it| it.0).chain([0]).collect::<Vec<_>>());
                let its = moves.into_iter().filter(|it| it.is_some_and(|(from, _)| from == square));
                self.expect(format!("legal {}", square_name(square)), [list("legal", its.map(move_name))]);
            }
            _ if moves.len() < 12 => self.expect("perft 2", [format!("nodes {}", perft(&mut model.clone(), 2))]),
            _ => self.expect("perft 1", [format!("nodes {}", moves.len())]),
        }
    }
}

fn rules_lines(rules: &Rules) -> Vec<String> {
    let in_order = |army: &str| {
        let mut ranks: Vec<char> = army.chars().collect();
        ranks.sort_by_key(|&rank| order(rank));
        String::from_iter(ranks)
    };
    let sorted =
        Rules { army: in_order(&rules.army), blue_army: rules.blue_army.as_deref().map(in_order), ..rules.clone() };
    let mut lines = vec!["ruleset classic".to_owned()];
    lines.extend(newgame_line(&sorted).split(' ').skip(2).map(|pair| format!("rule {}", pair.replace('=', " "))));

    let (red, blue) = (sorted.army_of("red"), sorted.army_of("blue"));
    for (head, army) in [("army", red), ("bluearmy", if blue == red { "" } else { blue })] {
        for rank in GLYPHS.chars().filter(|&rank| army.contains(rank)) {
            lines.push(format!("{head} {rank} {} {}", rules.name(rank), army.matches(rank).count()));
        }
    }
    for side in SIDES {
        let squares = home(rules, side);
        let [first, last] = [squares.iter().min(), squares.iter().max()].map(|square| square_name(*square.unwrap()));
        lines.push(format!("home {side} {first} {last}"));
    }
    lines.push(list("lakes", rules.lakes.iter().copied().map(square_name)));
    lines
}

fn board_lines(model: &Model, view: &str) -> Vec<String> {
    let cell = |square: usize| match model.board[square] {
        Some(piece) => piece_word(piece, view),
        None if model.rules.is_lake(square) => "~~".to_owned(),
        None => "..".to_owned(),
    };
    let line = |row| list(&format!("row {}", row + 1), (0..model.rules.columns).map(|column| cell(10 * row + column)));
    (0..model.rules.rows).rev().map(line).collect()
}

fn perft(model: &mut Model, depth: usize) -> usize {
    if depth == 0 {
        return 1;
    }
    let moves = if model.ending().is_none() { model.moves() } else { Vec::new() };
    let below = |played| {
        model.play(played);
        let count = perft(model, depth - 1);
        model.undo();
        count
    };
    moves.into_iter().map(below).sum()
}

#[test]
fn crowded_positions() {
    let mut seen = Tally::default();
    for mut dealer in dealers(350) {
        let (rules, style) = (dealer.rules(7), dealer.style());
        let mut scribe = Scribe::new(dealer.position(rules), dealer, &mut seen);
        scribe.set_position();
        scribe.play_out(style, 24);
    }
    seen.require(&[
        "no-pass",
        "off-board",
        "no-piece",
        "wrong-side",
        "immobile",
        "not-straight",
        "too-far",
        "lake",
        "blocked",
        "own-piece",
        "scout-strike",
        "two-square",
        "chase",
        "win flag-captured",
        "win no-moves",
        "draw no-moves",
        "win flag-undefended",
        "draw quiet-limit",
        "draw move-limit",
        "a defender advances",
        "a flag can be saved",
        "a bomb goes off",
    ]);
}

#[test]
fn games_from_setups() {
    let mut seen = Tally::default();
    for mut dealer in dealers(30) {
        let largest = dealer.pick(&[6, 12, 40]);
        let (rules, style) = (dealer.rules(largest), dealer.pick(&[Style::Fierce, Style::Fierce, Style::Shuttling]));
        let mut scribe = Scribe::new(dealer.setups(rules), dealer, &mut seen);
        scribe.set_up();
        scribe.play_out(style, 50);
    }
    seen.require(&["two-square", "a defender advances", "win flag-captured"]);
}

#[test]
fn long_chases() {
    let mut seen = Tally::default();
    for mut dealer in dealers(40) {
        let mut rules = dealer.rules(2);
        rules.blue_army = None;
        rules.army = dealer.pick(&["5F", "55F", "59F"]).to_owned();
        (rules.chase, rules.flag_mate, rules.max_quiet, rules.max_plies) = (true, false, 0, 100_000);
        let mut scribe = Scribe::new(dealer.position(rules), dealer, &mut seen);
        scribe.set_position();
        scribe.play_out(Style::Chasing, 100);
    }
    seen.require(&["chase", "chase, in a long one"]);
}

#[test]
fn one_border_crossed_again_and_again() {
    let mut seen = Tally::default();
    for (limit, mut dealer) in [0, 2, 3, 4, 5, 6, 7, 8, 9].into_iter().cycle().zip(dealers(18)) {
        let mut rules = dealer.rules_on_usual_board(2);
        rules.blue_army = None;
        (rules.army, rules.two_square, rules.passing) = ("59F".to_owned(), limit, true);
        (rules.chase, rules.flag_mate, rules.max_quiet, rules.max_plies) = (false, false, 0, 100_000);
        let mut scribe = Scribe::new(dealer.setups(rules), dealer, &mut seen);
        scribe.set_up();
        let mut moves = scribe.model.piece_moves(scribe.model.to_move);
        moves.retain(|&(_, to)| scribe.model.board[to].is_none());
        let (mut from, mut to) = scribe.dealer.pick(&moves);
        for _ in 0..if limit == 0 { 20 } else { limit } {
            scribe.play(Some((from, to)));
            if scribe.model.ending().is_some() {
                break;
            }
            scribe.play(None);
            (from, to) = (to, from);
        }
        scribe.play_out(Style::Aimless, 1);
    }
    seen.require(&["two-square"]);
}
