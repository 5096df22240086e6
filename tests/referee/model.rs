//! A second referee: plain, slow, and written from the wording of the rules alone.
//!
//! It shares no code with the engine, and keeps no counters: it looks back over the turns each time.

pub const GLYPHS: &str = "123456789SBF";
pub const SIDES: [Side; 2] = ["red", "blue"];
const NAMES: &str = "marshal general colonel major captain lieutenant sergeant miner scout spy bomb flag";
pub const USUAL_LAKES: [Square; 8] = [42, 43, 46, 47, 52, 53, 56, 57];

pub type Side = &'static str;
/// 0 is a1, 1 is b1, and 99 is j10.
pub type Square = usize;
/// `None` is a pass.
pub type Move = Option<(Square, Square)>;
pub type Board = [Option<Piece>; 100];

pub fn other(side: Side) -> Side {
    if side == "red" { "blue" } else { "red" }
}

pub fn square_name(square: Square) -> String {
    format!("{}{}", char::from(b'a' + (square % 10) as u8), square / 10 + 1)
}

pub fn move_name(played: Move) -> String {
    played.map_or("pass".to_owned(), |(from, to)| square_name(from) + &square_name(to))
}

pub fn distance(a: Square, b: Square) -> usize {
    (a % 10).abs_diff(b % 10) + (a / 10).abs_diff(b / 10)
}

pub fn can_move(rank: char) -> bool {
    rank != 'B' && rank != 'F'
}

/// The squares of a straight move, from its first to its last.
fn path(from: Square, to: Square) -> Vec<Square> {
    let step = if from / 10 == to / 10 { 1 } else { 10 };
    (0..=distance(from, to)).map(|steps| if to > from { from + steps * step } else { from - steps * step }).collect()
}

fn borders(from: Square, to: Square) -> Vec<(Square, Square)> {
    path(from.min(to), from.max(to)).windows(2).map(|pair| (pair[0], pair[1])).collect()
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub columns: usize,
    pub rows: usize,
    pub army: String,
    pub blue_army: Option<String>,
    pub bombs_go_off_once: bool,
    pub home_rows: usize,
    pub lakes: Vec<Square>,
    pub passing: bool,
    pub spy_defuses: bool,
    pub scout_strike: bool,
    pub attacker_wins_ties: bool,
    pub defender_advances: bool,
    pub two_square: usize,
    pub chase: bool,
    pub flag_mate: bool,
    pub max_quiet: usize,
    pub max_plies: usize,
    pub first: Side,
}

impl Rules {
    pub fn is_lake(&self, square: Square) -> bool {
        self.lakes.contains(&square)
    }

    pub fn is_on_board(&self, square: Square) -> bool {
        square % 10 < self.columns && square / 10 < self.rows
    }

    pub fn army_of(&self, side: Side) -> &str {
        self.blue_army.as_ref().filter(|_| side == "blue").unwrap_or(&self.army)
    }

    pub fn name(&self, rank: char) -> &'static str {
        if rank == '8' && self.spy_defuses { "soldier" } else { NAMES.split(' ').nth(order(rank)).unwrap() }
    }

    fn battle(&self, attacker: char, defender: char) -> &'static str {
        let defuser = if self.spy_defuses { 'S' } else { '8' };
        match (attacker, defender) {
            (_, 'F') | ('S', '1') => "win",
            (_, 'B') if attacker == defuser => "win",
            (_, 'B') if self.bombs_go_off_once => "tie",
            (_, 'B') => "loss",
            _ if attacker == defender && self.attacker_wins_ties => "win",
            _ if attacker == defender => "tie",
            _ if order(attacker) < order(defender) => "win",
            _ => "loss",
        }
    }
}

pub fn order(rank: char) -> usize {
    GLYPHS.find(rank).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Where it started, which tells it from all others.
    pub id: Square,
    pub side: Side,
    pub rank: char,
    pub moved: bool,
    pub face_up: bool,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub played: Move,
    pub events: Vec<String>,
    /// The attacker's rank and the defender's.
    pub battle: Option<(char, char)>,
    pub defender_advanced: bool,
    piece: Option<Square>,
    threatens: bool,
    flees: bool,
    before: Board,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub rules: Rules,
    pub board: Board,
    pub to_move: Side,
    pub turns: Vec<Turn>,
    pub is_from_position: bool,
}

impl Model {
    pub fn pieces(&self, side: Side) -> Vec<(Square, Piece)> {
        let all = (0..100).filter_map(|square| Some((square, self.board[square]?)));
        all.filter(|(_, piece)| piece.side == side).collect()
    }

    /// The ranks that a side has lost, in glyph order.
    pub fn losses(&self, side: Side) -> Vec<char> {
        let mut lost: Vec<char> = self.rules.army_of(side).chars().collect();
        for (_, piece) in self.pieces(side) {
            lost.remove(lost.iter().position(|&rank| rank == piece.rank).unwrap());
        }
        lost.sort_by_key(|&rank| order(rank));
        lost
    }

    pub fn is_next_to(&self, side: Side, square: Square) -> bool {
        let near = [square.wrapping_sub(10), square.wrapping_sub(1), square + 1, square + 10];
        let holds = |it: Square| self.board[it].is_some_and(|piece| piece.side == side);
        near.into_iter().any(|it| it < 100 && distance(it, square) == 1 && holds(it))
    }

    /// The first reason why `side` may not make a move, were it that side's turn.
    pub fn refusal(&self, side: Side, played: Move) -> Option<&'static str> {
        let Some((from, to)) = played else { return (!self.rules.passing).then_some("no-pass") };
        if !self.rules.is_on_board(from) || !self.rules.is_on_board(to) {
            return Some("off-board");
        }
        let Some(piece) = self.board[from] else { return Some("no-piece") };
        if piece.side != side {
            return Some("wrong-side");
        }
        if !can_move(piece.rank) {
            return Some("immobile");
        }
        if from == to || (from % 10 != to % 10 && from / 10 != to / 10) {
            return Some("not-straight");
        }
        if distance(from, to) > 1 && piece.rank != '9' {
            return Some("too-far");
        }
        for &square in &path(from, to)[1..] {
            if self.rules.is_lake(square) {
                return Some("lake");
            }
            if square != to && self.board[square].is_some() {
                return Some("blocked");
            }
        }
        match self.board[to] {
            Some(target) if target.side == side => Some("own-piece"),
            Some(_) if distance(from, to) > 1 && !self.rules.scout_strike => Some("scout-strike"),
            _ if self.breaks_two_square(piece, from, to) => Some("two-square"),
            _ if self.breaks_chase(piece, from, to) => Some("chase"),
            _ => None,
        }
    }

    fn side_of(&self, turn: usize) -> Side {
        if (self.turns.len() - turn).is_multiple_of(2) { self.to_move } else { other(self.to_move) }
    }

    fn breaks_two_square(&self, piece: Piece, from: Square, to: Square) -> bool {
        let crossings = |border| {
            let mut count = 0;
            for (index, turn) in self.turns.iter().enumerate().rev() {
                if self.side_of(index) != piece.side {
                    if turn.defender_advanced {
                        break;
                    }
                } else if turn.piece == Some(piece.id)
                    && turn.played.is_some_and(|(from, to)| borders(from, to).contains(&border))
                {
                    count += 1;
                } else {
                    break;
                }
            }
            count
        };
        self.rules.two_square > 0 && borders(from, to).into_iter().any(|it| crossings(it) >= self.rules.two_square)
    }

    /// The turn that began the chase which `side` is in.
    pub fn chase_start(&self, side: Side) -> Option<usize> {
        let mut start = None;
        for (index, turn) in self.turns.iter().enumerate().rev() {
            if self.side_of(index) != side {
                if !turn.flees {
                    break;
                }
            } else if turn.threatens {
                start = Some(index);
                if turn.battle.is_some() {
                    break;
                }
            } else {
                break;
            }
        }
        start
    }

    fn breaks_chase(&self, piece: Piece, from: Square, to: Square) -> bool {
        if !self.rules.chase || self.board[to].is_some() || !self.is_next_to(other(piece.side), to) {
            return false;
        }
        let Some(start) = self.chase_start(piece.side) else { return false };
        let own_last = (0..self.turns.len()).rev().find(|&index| self.side_of(index) == piece.side).unwrap();
        if self.turns[own_last].played == Some((to, from)) {
            return false;
        }
        let mut after = self.board;
        after.swap(from, to);
        let same = |board: &Board| (0..100).all(|at| board[at].map(|it| it.id) == after[at].map(|it| it.id));
        // The board before a turn is the board after the turn before it.
        self.turns[start + 1..].iter().any(|turn| same(&turn.before))
    }

    /// Each move along a row or column by a piece of `side` that is not plainly too long for it.
    pub fn tries(&self, side: Side) -> Vec<(Square, Square)> {
        let mut tries = Vec::new();
        for (from, piece) in self.pieces(side) {
            for line in 0..10 {
                for to in [from - from % 10 + line, line * 10 + from % 10] {
                    if to != from && (piece.rank == '9' || distance(from, to) == 1) {
                        tries.push((from, to));
                    }
                }
            }
        }
        tries.sort();
        tries
    }

    pub fn piece_moves(&self, side: Side) -> Vec<(Square, Square)> {
        self.tries(side).into_iter().filter(|&tried| self.refusal(side, Some(tried)).is_none()).collect()
    }

    /// The moves of the side to move, in the order of `legal`, as if the game went on.
    pub fn moves(&self) -> Vec<Move> {
        self.piece_moves(self.to_move).into_iter().map(Some).chain(self.rules.passing.then_some(None)).collect()
    }

    /// Plays a legal move.
    pub fn play(&mut self, played: Move) {
        let side = self.to_move;
        let mut turn = Turn {
            played,
            events: Vec::new(),
            battle: None,
            defender_advanced: false,
            piece: None,
            threatens: false,
            flees: false,
            before: self.board,
        };
        if let Some((from, to)) = played {
            turn.piece = self.board[from].map(|piece| piece.id);
            if self.board[to].is_some() {
                self.attack(from, to, &mut turn);
            } else {
                if distance(from, to) > 1 {
                    self.reveal(from, &mut turn);
                }
                self.shift(from, to, &mut turn);
                let threat = self.turns.last().filter(|last| last.threatens).and_then(|last| last.played);
                turn.flees = threat.is_some_and(|(_, threatening)| distance(threatening, from) == 1);
            }
            turn.threatens = self.board[to].map(|piece| piece.id) == turn.piece && self.is_next_to(other(side), to);
        } else {
            turn.events.push(format!("passed {side}"));
        }
        self.turns.push(turn);
        self.to_move = other(side);
    }

    fn attack(&mut self, from: Square, to: Square, turn: &mut Turn) {
        let (attacker, defender) = (self.board[from].unwrap().rank, self.board[to].unwrap().rank);
        let result = self.rules.battle(attacker, defender);
        let words = [&square_name(from), &square_name(to), self.rules.name(attacker), self.rules.name(defender)];
        turn.events.push(format!("attack {} {} {result}", self.to_move, words.join(" ")));
        turn.battle = Some((attacker, defender));
        self.reveal(from, turn);
        self.reveal(to, turn);
        if result != "win" {
            self.remove(from, turn);
        }
        if result != "loss" {
            self.remove(to, turn);
        }
        if result == "win" {
            self.shift(from, to, turn);
        } else if result == "loss" && self.rules.defender_advances && defender != 'B' {
            self.shift(to, from, turn);
            turn.defender_advanced = true;
        }
    }

    fn reveal(&mut self, square: Square, turn: &mut Turn) {
        let piece = self.board[square].as_mut().unwrap();
        if !std::mem::replace(&mut piece.face_up, true) {
            turn.events.push(format!("reveal {} {} {}", piece.side, square_name(square), self.rules.name(piece.rank)));
        }
    }

    fn remove(&mut self, square: Square, turn: &mut Turn) {
        let piece = self.board[square].take().unwrap();
        turn.events.push(format!("remove {} {} {}", piece.side, square_name(square), self.rules.name(piece.rank)));
    }

    fn shift(&mut self, from: Square, to: Square, turn: &mut Turn) {
        let piece = self.board[from].take().unwrap();
        self.board[to] = Some(Piece { moved: true, ..piece });
        turn.events.push(format!("moved {} {} {}", piece.side, square_name(from), square_name(to)));
    }

    pub fn undo(&mut self) {
        self.board = self.turns.pop().unwrap().before;
        self.to_move = other(self.to_move);
    }

    /// The winner, or `draw`, and the reason.
    pub fn ending(&self) -> Option<(&'static str, &'static str)> {
        let (side, enemy) = (self.to_move, other(self.to_move));
        let quiet = self.turns.iter().rev().take_while(|turn| turn.battle.is_none()).count();
        if self.took_flag() {
            Some((enemy, "flag-captured"))
        } else if self.piece_moves(side).is_empty() {
            Some((if self.piece_moves(enemy).is_empty() { "draw" } else { enemy }, "no-moves"))
        } else if self.pieces(enemy).iter().all(|(_, piece)| !can_move(piece.rank)) {
            Some((side, "no-moves"))
        } else if self.rules.flag_mate && self.flag_is_undefended() {
            Some((enemy, "flag-undefended"))
        } else if self.rules.max_quiet > 0 && quiet >= self.rules.max_quiet {
            Some(("draw", "quiet-limit"))
        } else if self.turns.len() >= self.rules.max_plies {
            Some(("draw", "move-limit"))
        } else {
            None
        }
    }

    fn took_flag(&self) -> bool {
        matches!(self.turns.last(), Some(Turn { battle: Some((_, 'F')), .. }))
    }

    pub fn flag_can_be_attacked(&self, side: Side) -> bool {
        let is_flag = |square: Square| self.board[square].is_some_and(|piece| piece.rank == 'F');
        self.piece_moves(other(side)).into_iter().any(|(_, to)| is_flag(to))
    }

    fn flag_is_undefended(&self) -> bool {
        let fails = |played| {
            let mut next = self.clone();
            next.play(played);
            !next.took_flag() && next.flag_can_be_attacked(self.to_move)
        };
        self.flag_can_be_attacked(self.to_move) && self.moves().into_iter().all(fails)
    }

    pub fn status(&self) -> String {
        self.ending().map_or(format!("turn {}", self.to_move), |(winner, reason)| format!("result {winner} {reason}"))
    }
}
