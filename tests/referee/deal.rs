//! Random rules, starts and moves for the [model](crate::model), and the lines that tell the engine of them.
//!
//! Armies are small and stand close together, so that the rare rules come into play.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::model::{
    Model, Move, Piece, Rules, SIDES, Side, Square, USUAL_LAKES, can_move, distance, move_name, other, square_name,
};

pub struct Dealer(ChaCha8Rng);

/// A dealer for each of `count` seeds, or for `STRATEGO_EFFORT` times as many.
pub fn dealers(count: u64) -> impl Iterator<Item = Dealer> {
    let effort = std::env::var("STRATEGO_EFFORT").map_or(1, |effort| effort.parse().expect("a whole number"));
    (0..count * effort).map(|seed| Dealer(ChaCha8Rng::seed_from_u64(seed)))
}

/// How both sides choose their moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Aimless,
    /// Makes for the enemy and attacks.
    Fierce,
    /// Threatens and flees.
    Chasing,
    /// Keeps one piece on one line.
    Shuttling,
}

impl Dealer {
    pub fn chance(&mut self, share: f64) -> bool {
        self.0.random_bool(share)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.0).unwrap().clone()
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        items.shuffle(&mut self.0);
        items
    }

    /// An army of at most `largest` pieces.
    fn army(&mut self, largest: usize) -> String {
        let mut army = vec!['F', self.pick(&['1', '5', '8', '9', 'S'])];
        let glyphs: Vec<char> = self.pick(&["123456789SB", "189SB", "599BB"]).chars().collect();
        army.extend((0..self.below(largest - 1)).map(|_| self.pick(&glyphs)));
        self.shuffled(army).into_iter().collect()
    }

    /// Rules with armies of at most `largest` pieces, on the usual board half of the time.
    pub fn rules(&mut self, largest: usize) -> Rules {
        let mut rules = self.rules_on_usual_board(largest);
        if self.chance(0.5) {
            return rules;
        }
        (rules.columns, rules.rows) = (3 + self.below(8), 3 + self.below(8));
        rules.home_rows = self.pick(&[1, 2, 3, 4, 4, 4]).min(rules.rows / 2);
        let between_homes = 10 * rules.home_rows..10 * (rules.rows - rules.home_rows);
        rules.lakes = between_homes.filter(|&square| square % 10 < rules.columns && self.chance(0.15)).collect();
        let largest = largest.min(rules.columns * rules.home_rows);
        rules.army = self.army(largest);
        rules.blue_army = rules.blue_army.map(|_| self.army(largest));
        rules
    }

    pub fn rules_on_usual_board(&mut self, largest: usize) -> Rules {
        let army = self.army(largest);
        let blue_army = self.chance(0.4).then(|| self.army(largest));
        let most_pieces = army.len().max(blue_army.as_ref().map_or(0, String::len));
        Rules {
            columns: 10,
            rows: 10,
            home_rows: self.pick(&[1, 2, 3, 4, 4, 4, 4, 4]).max(most_pieces.div_ceil(10)),
            army,
            blue_army,
            bombs_go_off_once: self.chance(0.4),
            lakes: if self.chance(0.4) { USUAL_LAKES.to_vec() } else { Vec::new() },
            passing: self.chance(0.4),
            spy_defuses: self.chance(0.5),
            scout_strike: self.chance(0.6),
            attacker_wins_ties: self.chance(0.4),
            defender_advances: self.chance(0.5),
            two_square: self.pick(&[0, 0, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8, 9]),
            chase: self.chance(0.75),
            flag_mate: self.chance(0.4),
            max_quiet: if self.chance(0.15) { 1 + self.below(20) } else { 0 },
            max_plies: if self.chance(0.15) { 1 + self.below(30) } else { 100_000 },
            first: self.pick(&SIDES),
        }
    }

    /// Some of `squares`, mostly those nearest to `centre`.
    fn cluster(&mut self, squares: impl Iterator<Item = Square>, centre: Square, count: usize) -> Vec<Square> {
        let spread = 1 + self.below(4);
        let mut ranked: Vec<_> = squares.map(|it| (distance(it, centre) + self.below(spread), it)).collect();
        ranked.sort();
        self.shuffled(ranked.into_iter().take(count).map(|(_, square)| square))
    }

    /// A game at its start, with both armies on their home rows.
    pub fn setups(&mut self, rules: Rules) -> Model {
        let mut board = [None; 100];
        let column = self.pick(&[0, 0, 4, 9]).min(rules.columns - 1);
        let middle = 10 * ((rules.rows - 1) / 2) + column;
        for side in SIDES {
            let centre = if self.chance(0.8) { middle } else { self.pick(&[0, 99]) };
            let squares = self.cluster(home(&rules, side).into_iter(), centre, rules.army_of(side).len());
            for (square, rank) in squares.into_iter().zip(rules.army_of(side).chars()) {
                board[square] = Some(Piece { id: square, side, rank, moved: false, face_up: false });
            }
        }
        Model { to_move: rules.first, rules, board, turns: Vec::new(), is_from_position: false }
    }

    /// A game from a position in which the two sides stand mingled.
    pub fn position(&mut self, rules: Rules) -> Model {
        let mut board = [None; 100];
        let centre = if self.chance(0.5) { self.pick(&[0, 9, 90, 99]) } else { self.below(100) };
        let room = rules.army_of("red").len() + rules.army_of("blue").len() + self.below(12);
        let mut squares =
            self.cluster((0..100).filter(|&it| rules.is_on_board(it) && !rules.is_lake(it)), centre, room);
        for side in SIDES {
            for rank in rules.army_of(side).chars() {
                if rank == 'F' || self.chance(0.85) {
                    let (id, moved) = (squares.pop().unwrap(), can_move(rank) && self.chance(0.3));
                    board[id] = Some(Piece { id, side, rank, moved, face_up: self.chance(0.2) });
                }
            }
        }
        Model { to_move: self.pick(&SIDES), rules, board, turns: Vec::new(), is_from_position: true }
    }

    /// A game from setups or from a position.
    pub fn start(&mut self, rules: Rules) -> Model {
        if self.chance(0.5) { self.setups(rules) } else { self.position(rules) }
    }

    pub fn style(&mut self) -> Style {
        self.pick(&[Style::Aimless, Style::Fierce, Style::Chasing, Style::Chasing, Style::Shuttling])
    }

    /// A legal move in a game that is not over.
    pub fn choose(&mut self, model: &Model, style: Style) -> Move {
        let (side, moves) = (model.to_move, model.moves());
        let played = |back: usize| model.turns.iter().rev().nth(back).and_then(|turn| turn.played);
        let mut enemies = model.pieces(other(side));
        enemies.retain(|(_, piece)| style != Style::Chasing || can_move(piece.rank));
        let gap = |square| enemies.iter().map(|&(enemy, _)| distance(square, enemy)).min().unwrap();
        let merit = |choice: &Move| {
            let Some((from, to)) = *choice else { return 0 };
            let flees = played(0).is_some_and(|(_, threat)| distance(threat, from) == 1);
            let is_attack = model.board[to].is_some();
            match style {
                Style::Aimless => 0,
                Style::Fierce => 20 - gap(to),
                Style::Chasing if is_attack => 0,
                // A piece that flees stays near where it began, so that positions come round again.
                Style::Chasing if flees && side != model.rules.first => {
                    50 - distance(to, model.board[from].unwrap().id) / 4
                }
                Style::Chasing => 20 - gap(to) + usize::from(flees),
                Style::Shuttling => {
                    usize::from(played(1).is_some_and(|(was, is)| is == from && (was < is) == (to < is)))
                }
            }
        };
        let best = moves.iter().map(merit).max().unwrap();
        let favourites: Vec<_> = moves.iter().copied().filter(|choice| merit(choice) == best).collect();
        let pool = if self.chance(0.98) { &favourites } else { &moves };
        self.pick(pool)
    }

    /// Plays on until the game is over or has that many plies.
    pub fn play_on(&mut self, model: &mut Model, style: Style, plies: usize) {
        while model.turns.len() < plies && model.ending().is_none() {
            model.play(self.choose(model, style));
        }
    }
}

/// The squares of a side's face-down pieces.
pub fn face_down(model: &Model, side: Side) -> Vec<Square> {
    model.pieces(side).into_iter().filter(|(_, piece)| !piece.face_up).map(|(square, _)| square).collect()
}

/// Every way to deal the ranks of a side's face-down pieces anew that leaves no bomb or flag moved.
pub fn placements(model: &Model, side: Side) -> Vec<Model> {
    let squares = face_down(model, side);
    let mut boards = vec![model.board];
    for (index, &square) in squares.iter().enumerate() {
        let mut longer = Vec::new();
        for board in boards {
            let mut tried = Vec::new();
            for &source in &squares[index..] {
                let (mut board, rank) = (board, board[source].unwrap().rank);
                let piece = board[square].as_mut().unwrap();
                if !tried.contains(&rank) && (can_move(rank) || !piece.moved) {
                    tried.push(rank);
                    board[source].as_mut().unwrap().rank = std::mem::replace(&mut piece.rank, rank);
                    longer.push(board);
                }
            }
        }
        boards = longer;
    }
    boards.into_iter().map(|board| Model { board, ..model.clone() }).collect()
}

/// A side's home squares as their owner sees them.
pub fn home(rules: &Rules, side: Side) -> Vec<Square> {
    let reds = (0..rules.home_rows).rev().flat_map(|row| row * 10..row * 10 + rules.columns);
    let last = 10 * (rules.rows - 1) + rules.columns - 1;
    reds.map(|square| if side == "red" { square } else { last - square }).collect()
}

pub fn newgame_line(rules: &Rules) -> String {
    let on = |value: bool| if value { "on" } else { "off" };
    let lakes = match &rules.lakes[..] {
        [] => "off".to_owned(),
        lakes if lakes == USUAL_LAKES => "on".to_owned(),
        lakes => lakes.iter().map(|&lake| square_name(lake)).collect::<Vec<_>>().join(","),
    };
    format!(
        "newgame classic army={} homerows={} lakes={} passing={} defuser={} scoutstrike={} tie={} \
         defenderadvances={} twosquare={} chase={} flagmate={} maxquiet={} maxplies={} first={} \
         size={}x{} bluearmy={} bombs={}",
        rules.army,
        rules.home_rows,
        lakes,
        on(rules.passing),
        if rules.spy_defuses { "spy" } else { "miner" },
        on(rules.scout_strike),
        if rules.attacker_wins_ties { "attacker" } else { "both" },
        on(rules.defender_advances),
        rules.two_square,
        on(rules.chase),
        on(rules.flag_mate),
        rules.max_quiet,
        rules.max_plies,
        rules.first,
        rules.columns,
        rules.rows,
        rules.blue_army.as_deref().unwrap_or("same"),
        if rules.bombs_go_off_once { "once" } else { "stay" },
    )
}

/// The line that places a side as it stands in a game at its start.
pub fn setup_line(model: &Model, side: Side, hidden: bool) -> String {
    let glyph = |&square: &Square| model.board[square].map_or('.', |piece| if hidden { '?' } else { piece.rank });
    let rows: Vec<String> =
        home(&model.rules, side).chunks(model.rules.columns).map(|row| row.iter().map(glyph).collect()).collect();
    format!("setup {side} {}{}", if hidden { "hidden " } else { "" }, rows.join("/"))
}

/// The lines that bring a session to the start of a game, without the face-down ranks of the `hidden` sides.
pub fn opening_lines(model: &Model, hidden: &[Side]) -> Vec<String> {
    if model.is_from_position {
        let view = match hidden {
            [] => "all",
            &[side] => other(side),
            _ => "public",
        };
        return vec![newgame_line(&model.rules), setposition_line(model, view)];
    }
    let setups = SIDES.map(|side| setup_line(model, side, hidden.contains(&side)));
    [newgame_line(&model.rules)].into_iter().chain(setups).collect()
}

/// The line that gives a game's position as a view has it, with the losses of each side that then has a `?`.
pub fn setposition_line(model: &Model, view: &str) -> String {
    let mut line = format!("setposition {}", position_words(model, view));
    for side in SIDES {
        if line.contains(&format!("={}?", &side[..1])) {
            let lost: String = model.losses(side).into_iter().collect();
            line += &format!(" lost {side} {}", if lost.is_empty() { "none" } else { &lost });
        }
    }
    line
}

pub fn move_line(played: Move) -> String {
    format!("move {}", move_name(played))
}

/// A piece as a view has it, such as `rF` or `b?`.
pub fn piece_word(piece: Piece, view: &str) -> String {
    let glyph = if piece.face_up || view == "all" || view == piece.side { piece.rank } else { '?' };
    format!("{}{glyph}", &piece.side[..1])
}

/// The words after `position`.
pub fn position_words(model: &Model, view: &str) -> String {
    let mut words = model.to_move.to_owned();
    for (square, piece) in (0..100).filter_map(|square| Some((square, model.board[square]?))) {
        let (moved, face_up) = (if piece.moved { "+" } else { "" }, if piece.face_up { "*" } else { "" });
        words += &format!(" {}={}{moved}{face_up}", square_name(square), piece_word(piece, view));
    }
    words
}
