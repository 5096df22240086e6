//! What can be chosen about a picture, and the `key=value` words that choose it.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, value};
use nom::multi::fold_many0;
use nom::sequence::preceded;

use crate::game::{Move, Rank, Side, Square};
use crate::notation::words::{self, Parsed, Token, another, argument, caseless, whole};
use crate::refusal::{Refusal, Wanted};

/// How a view is drawn as SVG. It reads from the words after `svg VIEW`, and displays as them.
///
/// ```
/// use stratego::{Game, Picture, Viewer};
///
/// let game = Game::from_position("barrage".parse()?, "red a1=rF a2=r1 j9=b1 j10=bF".parse()?)?;
/// let picture: Picture = "bottom=blue arrow=a2a3".parse()?;
/// let svg = picture.draw(&game.view(Viewer::Public), [("Red", "Ann")])?;
/// assert!(svg.contains(">Ann<") && !svg.contains("marshal"));
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The side whose home rows are at the bottom. By default it is the viewer's, or else red.
    pub bottom: Option<Side>,
    /// The numbers on the pieces.
    pub numbering: Numbering,
    /// Whether the squares of the last move are marked, as they are by default.
    pub last_move: bool,
    /// Each lies on top of those before it.
    pub arrows: Vec<Arrow>,
}

impl Default for Picture {
    fn default() -> Self {
        Self { bottom: None, numbering: Numbering::MarshalIsOne, last_move: true, arrows: Vec::new() }
    }
}

/// The two ways in which editions number the ranks. It reads from the marshal's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// As in the protocol's glyphs.
    MarshalIsOne,
    /// The scout is then 2, and the spy 1.
    MarshalIsTen,
}

impl Numbering {
    pub(super) fn label(self, rank: Rank) -> String {
        match (self, rank, rank.glyph().to_digit(10)) {
            (Self::MarshalIsTen, Rank::Spy, _) => "1".to_owned(),
            (Self::MarshalIsTen, _, Some(number)) => (11 - number).to_string(),
            _ => rank.glyph().to_string(),
        }
    }
}

/// An arrow between two squares, which need be no legal move. It reads from `e4e5` or `e4e5:red`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrow {
    pub(super) from: Square,
    pub(super) to: Square,
    pub(super) colour: ArrowColour,
}

impl Arrow {
    /// There is none for a pass, or for a move that stays on its square.
    pub fn new(along: Move, colour: ArrowColour) -> Option<Self> {
        match along {
            Move::Piece { from, to } if from != to => Some(Self { from, to, colour }),
            Move::Piece { .. } | Move::Pass => None,
        }
    }
}

/// The colour of an [`Arrow`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum ArrowColour {
    #[default]
    Green,
    Red,
    Blue,
    Yellow,
}

impl ArrowColour {
    const ALL: [Self; 4] = [Self::Green, Self::Red, Self::Blue, Self::Yellow];

    const fn name(self) -> &'static str {
        match self {
            Self::Green => "green",
            Self::Red => "red",
            Self::Blue => "blue",
            Self::Yellow => "yellow",
        }
    }
}

impl fmt::Display for Arrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}:{}", self.from, self.to, self.colour.name())
    }
}

/// The choices that differ from the default, each with a space before it.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(side) = self.bottom {
            write!(f, " bottom={side}")?;
        }
        if self.numbering == Numbering::MarshalIsTen {
            f.write_str(" marshal=10")?;
        }
        if !self.last_move {
            f.write_str(" lastmove=off")?;
        }
        self.arrows.iter().try_for_each(|arrow| write!(f, " arrow={arrow}"))
    }
}

impl FromStr for Picture {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        words::to_end(picture, text)
    }
}

impl FromStr for Numbering {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        words::to_end(argument(Wanted::Numbering, numbering), text)
    }
}

impl FromStr for Arrow {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        words::to_end(argument(Wanted::Arrow, arrow), text)
    }
}

#[derive(Clone, Copy)]
enum Choice {
    Bottom(Side),
    Numbering(Numbering),
    LastMove(bool),
    Arrow(Arrow),
}

/// The options up to the end of the line. Of two with the same key the later counts, but arrows add up.
pub(crate) fn picture(input: &str) -> Parsed<'_, Picture> {
    let apply = |mut picture: Picture, choice| {
        match choice {
            Choice::Bottom(side) => picture.bottom = Some(side),
            Choice::Numbering(numbering) => picture.numbering = numbering,
            Choice::LastMove(is_marked) => picture.last_move = is_marked,
            Choice::Arrow(arrow) => picture.arrows.push(arrow),
        }
        picture
    };
    fold_many0(another(choice), Picture::default, apply).parse(input)
}

fn choice(input: &str) -> Parsed<'_, Choice> {
    let (rest, (key, text)) = argument(Wanted::PictureOption, words::assignment)(input)?;
    let switch = alt((value(true, caseless("on")), value(false, caseless("off"))));
    let (choice, wanted) = match key.to_ascii_lowercase().as_str() {
        "bottom" => (whole(words::side, text).map(Choice::Bottom), Wanted::Bottom),
        "marshal" => (whole(numbering, text).map(Choice::Numbering), Wanted::Marshal),
        "lastmove" => (whole(switch, text).map(Choice::LastMove), Wanted::LastMove),
        "arrow" => (whole(arrow, text).map(Choice::Arrow), Wanted::Arrow),
        _ => (None, Wanted::PictureOption),
    };
    choice.map(|choice| (rest, choice)).ok_or_else(|| words::expected(wanted, input))
}

fn numbering(input: &str) -> Token<'_, Numbering> {
    alt((value(Numbering::MarshalIsTen, caseless("10")), value(Numbering::MarshalIsOne, char('1')))).parse(input)
}

fn arrow(input: &str) -> Token<'_, Arrow> {
    let named = |word: &str| ArrowColour::ALL.into_iter().find(|colour| colour.name().eq_ignore_ascii_case(word));
    let colour = opt(preceded(char(':'), words::word.map_opt(named))).map(Option::unwrap_or_default);
    (words::a_move, colour).map_opt(|(along, colour)| Arrow::new(along, colour)).parse(input)
}
