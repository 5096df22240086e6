//! The words that UCC bots and logs share. Each is both parsed and displayed.
//!
//! Red is at the top of a UCC board: `x` runs from column j to column a, and `y` from row 1 to row 10.
//! The parsers read a token in either case; [`line`] runs one over a whole line.

use std::fmt::{self, Write};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{anychar, char, i32, satisfy, space1};
use nom::combinator::{eof, opt, rest, value, verify};
use nom::multi::{count, many_till};
use nom::sequence::{delimited, preceded, terminated};

use crate::game::{BattleResult, Move, Ply, Rank, Setup, Side, Square};
use crate::notation::words::{self, Token, caseless};

/// The rows of a setup.
pub const HOME_ROWS: usize = 4;
/// The squares along each edge of the board.
const WIDTH: u8 = 10;
const LAST_COLUMN: u8 = WIDTH - 1;

/// Reads a line that holds one token, whatever the spaces around it.
pub fn line<'a, T>(token: impl Parser<&'a str, Output = T, Error = ()>, text: &'a str) -> Option<T> {
    words::whole(token, text.trim())
}

/// The square at UCC coordinates, if they are on the board.
pub fn square(x: u8, y: u8) -> Option<Square> {
    Square::new(LAST_COLUMN.checked_sub(x)?, y)
}

/// A square's `x` and `y`.
pub fn coordinates(square: Square) -> (u8, u8) {
    (LAST_COLUMN - square.column(), square.row())
}

/// A rank's glyph, which is ours but for the spy's lower case.
pub fn glyph(rank: Rank) -> char {
    if rank == Rank::Spy { 's' } else { rank.glyph() }
}

fn rank(input: &str) -> Token<'_, Rank> {
    anychar.map_opt(words::rank_of_glyph).parse(input)
}

/// A row of a setup, from `x` 0 to 9, with `None` for an empty square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row([Option<Rank>; WIDTH as usize]);

pub fn row(input: &str) -> Token<'_, Row> {
    let cell = alt((value(None, char('.')), rank.map(Some)));
    count(cell, WIDTH.into()).map_opt(|cells| cells.try_into().ok().map(Row)).parse(input)
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|cell| f.write_char(cell.map_or('.', glyph)))
    }
}

/// A side's home squares as its rows list them, from the top down.
fn home_squares(side: Side) -> impl Iterator<Item = Square> {
    let depth = HOME_ROWS as u8;
    let rows = if side == Side::Red { 0..depth } else { WIDTH - depth..WIDTH };
    rows.flat_map(|y| (0..WIDTH).filter_map(move |x| square(x, y)))
}

/// The setup that a side's rows give, from the top down. It is not yet checked against the army.
pub fn setup(side: Side, rows: &[Row; HOME_ROWS]) -> Setup {
    let cells = home_squares(side).zip(rows.iter().flat_map(|row| row.0));
    Setup::new(side, cells.filter_map(|(square, rank)| Some((square, rank?))))
}

/// A setup's rows, from the top down.
pub fn rows(setup: &Setup) -> [Row; HOME_ROWS] {
    let mut rows = [Row::default(); HOME_ROWS];
    for (cell, square) in rows.iter_mut().flat_map(|row| &mut row.0).zip(home_squares(setup.side())) {
        *cell = setup.pieces().find(|&(at, _)| at == square).and_then(|(_, piece)| piece.rank);
    }
    rows
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Heading {
    Up,
    Down,
    Left,
    Right,
}

impl Heading {
    const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    const fn name(self) -> &'static str {
        match self {
            Self::Up => "UP",
            Self::Down => "DOWN",
            Self::Left => "LEFT",
            Self::Right => "RIGHT",
        }
    }

    /// The square that lies some way off in this direction, if it is on the board.
    fn reach(self, (x, y): (u8, u8), distance: u8) -> Option<Square> {
        match self {
            Self::Up => square(x, y.checked_sub(distance)?),
            Self::Down => square(x, y.checked_add(distance)?),
            Self::Left => square(x.checked_sub(distance)?, y),
            Self::Right => square(x.checked_add(distance)?, y),
        }
    }
}

/// `X Y DIRECTION [DISTANCE]`: a move as a bot writes it, which may leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    from: (i32, i32),
    heading: Heading,
    /// Kept as it was written, since some bots write a distance of 1 and expect it back.
    distance: Option<i32>,
}

// The manager reads a move from a C++ stream. So a number may have a sign and ends with its digits,
// the direction runs to the next space, and nothing after the distance is looked at.

/// What C++ takes for a space within a line.
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\x0b' | '\x0c')
}

fn integer(input: &str) -> Token<'_, i32> {
    preceded(take_while(is_space), i32).parse(input)
}

fn heading(input: &str) -> Token<'_, Heading> {
    let named = |word: &str| Heading::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(word));
    preceded(take_while(is_space), take_till1(is_space)).map_opt(named).parse(input)
}

/// A move, up to the end of its direction or of its distance.
pub fn order(input: &str) -> Token<'_, Order> {
    (integer, integer, heading, opt(integer))
        .map(|(x, y, heading, distance)| Order { from: (x, y), heading, distance })
        .parse(input)
}

impl Order {
    /// The order for a move. There is none for a pass, or for a move that is not straight.
    pub fn of(played: Move) -> Option<Self> {
        let Move::Piece { from, to } = played else { return None };
        let ((x, y), distance) = (coordinates(from), from.distance(to));
        let heading = Heading::ALL.into_iter().find(|heading| heading.reach((x, y), distance) == Some(to))?;
        let distance = (distance != 1).then_some(distance.into());
        Some(Self { from: (x.into(), y.into()), heading, distance })
    }

    /// The move, if both of its squares are on the board.
    pub fn to_move(self) -> Option<Move> {
        let x = u8::try_from(self.from.0).ok()?;
        let y = u8::try_from(self.from.1).ok()?;
        let distance = u8::try_from(self.distance.unwrap_or(1)).ok()?;
        Some(Move::Piece { from: square(x, y)?, to: self.heading.reach((x, y), distance)? })
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.from.0, self.from.1, self.heading.name())?;
        self.distance.map_or(Ok(()), |distance| write!(f, " {distance}"))
    }
}

/// What a bot writes on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    Order(Order),
    Surrender,
    /// What some bots write when they are stuck.
    NoMove,
}

/// All of a bot's line. Any text may follow a distance, but text in place of one is no move.
pub fn response(input: &str) -> Token<'_, Response> {
    let with_distance = terminated(verify(order, |order| order.distance.is_some()), rest);
    alt((
        with_distance.map(Response::Order),
        terminated(order, eof).map(Response::Order),
        value(Response::Surrender, caseless("SURRENDER")),
        value(Response::NoMove, caseless("NO_MOVE")),
    ))
    .parse(input)
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Order(order) => order.fmt(f),
            Self::Surrender => f.write_str("SURRENDER"),
            Self::NoMove => f.write_str("NO_MOVE"),
        }
    }
}

/// The outcome of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Ok,
    Battle {
        result: BattleResult,
        attacker: Rank,
        defender: Rank,
    },
    FlagCaptured,
    /// The move was not played.
    Illegal,
}

const fn battle_word(result: BattleResult) -> &'static str {
    match result {
        BattleResult::Win => "KILLS",
        BattleResult::Loss => "DIES",
        BattleResult::Tie => "BOTHDIE",
    }
}

pub fn effect(input: &str) -> Token<'_, Effect> {
    let results = [BattleResult::Win, BattleResult::Loss, BattleResult::Tie];
    let result = alt(results.map(|result| value(result, caseless(battle_word(result)))));
    let battle = (result, preceded(space1, rank), preceded(space1, rank));
    alt((
        value(Effect::Ok, caseless("OK")),
        battle.map(|(result, attacker, defender)| Effect::Battle { result, attacker, defender }),
        value(Effect::FlagCaptured, caseless("VICTORY_FLAG")),
        value(Effect::Illegal, caseless("ILLEGAL")),
    ))
    .parse(input)
}

impl Effect {
    /// What the manager says of a ply that was played.
    pub fn of(ply: &Ply) -> Self {
        match ply.battle() {
            None => Self::Ok,
            Some(battle) if battle.defender == Rank::Flag => Self::FlagCaptured,
            Some(it) => Self::Battle { result: it.result, attacker: it.attacker, defender: it.defender },
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ok => f.write_str("OK"),
            Self::Battle { result, attacker, defender } => {
                write!(f, "{} {} {}", battle_word(result), glyph(attacker), glyph(defender))
            }
            Self::FlagCaptured => f.write_str("VICTORY_FLAG"),
            Self::Illegal => f.write_str("ILLEGAL"),
        }
    }
}

/// A move with its outcome, as both bots read it and the log holds it: `1 6 UP 3 DIES 9 6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayedOrder {
    pub order: Order,
    pub effect: Effect,
}

/// All of a line. The manager repeats the bot's line as it was written, and adds the outcome.
pub fn report(input: &str) -> Token<'_, PlayedOrder> {
    let outcome = delimited(satisfy(is_space), effect, eof);
    let after_unread = many_till(anychar.map(drop), outcome).map(|(_, effect)| effect);
    (order, after_unread).map(|(order, effect)| PlayedOrder { order, effect }).parse(input)
}

impl fmt::Display for PlayedOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.order, self.effect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_name_our_squares() {
        let played = |text| line(order, text).unwrap().to_move().map(|played| played.to_string());
        assert_eq!(played("0 3 DOWN").as_deref(), Some("j4j5"));
        assert_eq!(played(" 1  6\tup 3\r").as_deref(), Some("i7i4"));
        assert_eq!(played("0 4 RIGHT 1").as_deref(), Some("j5i5"));
        assert_eq!(played("9 9 LEFT 9").as_deref(), Some("a10j10"));
        for off_the_board in ["0 0 UP", "0 0 LEFT", "9 9 DOWN 255", "10 0 LEFT"] {
            assert_eq!(played(off_the_board), None);
        }
    }

    #[test]
    fn a_line_reads_as_the_manager_reads_it() {
        let responded = |text: &str| match line(response, text)? {
            Response::Order(order) => Some(order.to_move()?.to_string()),
            _ => None,
        };
        for (text, played) in [
            ("+0 3 DOWN +2", "j4j6"),
            ("-0+03DOWN\x0b002", "j4j6"),
            ("0 3DOWN", "j4j5"),
            ("0 3 DOWN\r", "j4j5"),
            ("0 3 DOWN 1.0", "j4j5"),
            ("0 3 DOWN 2.9", "j4j6"),
            ("0 3 DOWN 1e3", "j4j5"),
            ("0 3 DOWN 1 hello", "j4j5"),
            ("0 3 DOWN 2 KILLS 1 2", "j4j6"),
        ] {
            assert_eq!(responded(text).as_deref(), Some(played), "{text}");
            let PlayedOrder { order, effect } = line(report, &format!("{text} OK")).unwrap();
            assert_eq!((order.to_move().unwrap().to_string(), effect), (played.to_owned(), Effect::Ok));
        }
        for refused in ["0 3 DOWN2", "0 3 DOWN hello", "0 3 DOWN -1", "0.0 3 DOWN", "0,3 DOWN", "03 DOWN", "+ 0 3 UP"] {
            assert_eq!(responded(refused), None, "{refused}");
        }
    }

    #[test]
    fn every_straight_move_has_an_order() {
        for (from, to) in Square::all().flat_map(|from| Square::all().map(move |to| (from, to))) {
            let played = Move::Piece { from, to };
            let again = Order::of(played).and_then(|it| line(order, &it.to_string())?.to_move());
            assert_eq!(again, (from.row() == to.row() || from.column() == to.column()).then_some(played));
        }
    }

    #[test]
    fn lines_display_as_they_were_written() {
        for text in ["0 3 DOWN 1 OK", "1 6 UP 3 DIES 9 6", "4 4 LEFT KILLS s 1", "4 4 UP VICTORY_FLAG"] {
            assert_eq!(line(report, text).unwrap().to_string(), text);
        }
        for text in ["0 3 DOWN", "SURRENDER", "NO_MOVE"] {
            assert_eq!(line(response, text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn rows_run_from_the_top_down() {
        let given = ["F........s", "..........", "..........", "9........."].map(|text| line(row, text).unwrap());
        for (side, squares) in [(Side::Red, ["a1", "j1", "j4"]), (Side::Blue, ["a7", "j7", "j10"])] {
            let placed = setup(side, &given);
            let pieces: Vec<_> = placed.pieces().map(|(at, piece)| (at.to_string(), piece.rank.unwrap())).collect();
            let ranks = [Rank::Spy, Rank::Flag, Rank::Scout];
            assert_eq!(pieces, squares.map(String::from).into_iter().zip(ranks).collect::<Vec<_>>());
            assert_eq!(rows(&placed), given);
        }
    }
}
