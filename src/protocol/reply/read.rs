//! Reading replies back. Whatever a later version may add is skipped: lines, words at their ends, and fields.

use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, rest, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::events::SentEvent;
use super::parts::SentStatus;
use super::{
    Answer, ArmyEntry, Battle, BestMove, Claim, CommandHelp, Comment, Corners, Events, Homes, Info, Invitations,
    ListedTable, News, NumberedPly, OptionKind, OptionSpec, PieceAt, PieceBeliefs, PieceOdds, Player, RankShare, Reply,
    ReviewInfo, RuleKeys, SearchInfo, StandingOffer, Tag, review,
};
use crate::game::{Move, Piece, Position, Rules, Ruleset, Side, Square, Status};
use crate::notation::words::{self, Expected, Parsed, all_remaining, argument, keyword};
use crate::notation::{Action, excerpt};
use crate::player::Candidate;
use crate::protocol::grammar::quoted;
use crate::protocol::{AtTable, Command, Id, Query, TableCommand, grammar};
use crate::refusal::{self, Code, Refusal, Wanted};

/// Text that is not the reply to its command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read the reply: {0}")]
pub struct Unreadable(pub(crate) String);

type Read<T> = Result<T, Unreadable>;

impl Reply {
    /// Reads the whole reply to a command, in text or in JSON. It skips `info` lines, and any id.
    ///
    /// Text says less than JSON. Its shares and scores are rounded, its `clock` has no `control`, its
    /// `board` has no piece that has moved or is revealed, and there and in `position` rank 8 is the miner.
    /// Of its refusals, only those of an illegal move have a [cause](Refusal::cause).
    ///
    /// # Errors
    /// The reply has no end, or something is missing from it or malformed.
    pub fn read(command: &Command, text: &str) -> Result<Answer, Unreadable> {
        let lines: Vec<_> = text.lines().map(without_id).collect();
        let unfinished = || Unreadable("it ends in neither ok nor an error".to_owned());
        let (last, data) = lines.split_last().ok_or_else(unfinished)?;
        match Ending::of(last).ok_or_else(unfinished)? {
            Ending::Ok => Lines(data).reply_to(command).map(Ok),
            Ending::Json => serde_json::from_str(last).map(Ok).map_err(|error| Unreadable(excerpt(&error.to_string()))),
            Ending::Error(refusal) => Ok(Err(refusal)),
        }
    }
}

impl Info {
    /// Reads an `info depth` line with any `info candidate` lines after it, an `info ply` line, or an `info` object.
    pub fn read(text: &str) -> Option<Self> {
        let lines: Vec<_> = text.lines().map(without_id).collect();
        if let Ok((ply, plies)) = Lines(&lines).one("info ply", (word, preceded(keyword("of"), word))) {
            return Some(Self::Review(ReviewInfo { plies, ply }));
        }
        let named = |name| preceded(keyword(name), word::<u64>);
        let fields = (word, named("nodes"), named("time"), preceded(keyword("score"), word), variation);
        let Ok((depth, nodes, time, score, pv)) = Lines(&lines).one("info depth", fields) else {
            return serde_json::from_str(text).ok();
        };
        let candidates = Lines(&lines).each("info candidate", candidate).ok()?;
        Some(Self::Search(SearchInfo { candidates, depth, nodes, pv, score, time }))
    }
}

/// The id that a line of a reply has, in text or in JSON.
pub fn id_of(line: &str) -> Option<Id> {
    #[derive(Deserialize)]
    struct Outline {
        id: Option<Id>,
    }

    if line.starts_with('{') { serde_json::from_str::<Outline>(line).ok()?.id } else { Id::split(line.as_bytes()).0 }
}

/// A line of text without the `@ID ` before it.
fn without_id(line: &str) -> &str {
    let (_, rest) = Id::split(line.as_bytes());
    &line[line.len() - rest.len()..]
}

/// The last line of a reply.
pub(crate) enum Ending {
    Ok,
    /// A whole reply in JSON, other than a refusal.
    Json,
    Error(Refusal),
}

impl Ending {
    /// It is `None` for a data line and for `info`.
    pub(crate) fn of(line: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Outline {
            ok: bool,
        }

        let line = without_id(line.trim_end_matches('\r'));
        if after("ok", line).is_some() {
            return Some(Self::Ok);
        } else if let Some(rest) = after("error", line) {
            let (code, rest) = words::first_word(rest).unwrap_or_default();
            let reason = words::first_word(rest).filter(|_| code == Code::IllegalMove.name());
            let message = reason.map_or(rest, |(_, rest)| rest).trim_start().to_owned();
            let reason = reason.map(|(word, _)| word.to_owned());
            return Some(Self::Error(Refusal::received(refusal::Fields {
                code: code.into(),
                message,
                reason,
                values: None,
            })));
        } else if !line.starts_with('{') {
            return None;
        }
        let Outline { ok } = serde_json::from_str(line).ok()?;
        if ok { Some(Self::Json) } else { serde_json::from_str(line).ok().map(Self::Error) }
    }
}

/// A list in JSON, without the items of a kind that this version does not know.
pub(super) fn known<'de, D: Deserializer<'de>, T: DeserializeOwned>(list: D) -> Result<Vec<T>, D::Error> {
    let items = Vec::<serde_json::Value>::deserialize(list)?;
    Ok(items.into_iter().filter_map(|item| T::deserialize(item).ok()).collect())
}

/// The rest of a line that starts with these words.
pub(crate) fn after<'a>(head: &'static str, line: &'a str) -> Option<&'a str> {
    head.split(' ').try_fold(line, |rest, word| keyword(word)(rest).ok().map(|(rest, ())| rest))
}

/// A parser of what follows the first words of a data line.
trait Fields<'a, T>: Parser<&'a str, Output = T, Error = Expected<'a>> {}

impl<'a, T, P: Parser<&'a str, Output = T, Error = Expected<'a>>> Fields<'a, T> for P {}

/// The data lines of a reply.
#[derive(Clone, Copy)]
struct Lines<'a>(&'a [&'a str]);

impl<'a> Lines<'a> {
    /// All the lines that start with these words.
    fn each<T>(self, head: &'static str, mut fields: impl Fields<'a, T>) -> Read<Vec<T>> {
        let found = self.0.iter().filter_map(|line| Some((line, after(head, line)?)));
        found.map(|(line, rest)| Ok(fields.parse(rest).map_err(|_| malformed(line))?.1)).collect()
    }

    fn any<T>(self, head: &'static str, fields: impl Fields<'a, T>) -> Read<Option<T>> {
        Ok(self.each(head, fields)?.pop())
    }

    fn one<T>(self, head: &'static str, fields: impl Fields<'a, T>) -> Read<T> {
        self.any(head, fields)?.ok_or_else(|| missing(head))
    }

    /// As [`each`](Self::each), for lines that may name something new. Those are skipped.
    fn known<T>(self, head: &'static str, fields: impl Fields<'a, T>) -> Read<Vec<T>> {
        Ok(self.each(head, opt(fields))?.into_iter().flatten().collect())
    }

    fn reply_to(self, command: &Command) -> Read<Reply> {
        use Command::{Act, Import, Load, Table, Undo};
        Ok(match command {
            Command::Ask(query) | Command::At(_, query) => self.answer_to(query)?,
            Command::SetOption { .. }
            | Command::Seat(_)
            | Command::Stop(_)
            | Command::Cancel(_)
            | Command::AtTable(AtTable::Name(_) | AtTable::Say(_))
            | Command::Quit
            | Command::Save(_)
            | Act(Action::Tag { .. } | Action::Comment { .. }) => Reply::Done {},
            Act(
                Action::NewGame(_) | Action::SetPosition(_) | Action::Clock(_) | Action::Resign(_) | Action::Declare(_),
            )
            | Table(TableCommand::Computer(_) | TableCommand::Leave)
            | Undo(_)
            | Load(_)
            | Import(_)
            | Command::AtTable(
                AtTable::Offer(_)
                | AtTable::Accept(_)
                | AtTable::Decline(_)
                | AtTable::Abort
                | AtTable::Patience(_)
                | AtTable::Claim { .. },
            ) => Reply::Changed { status: self.status()? },
            Command::IsReady => Reply::Ready {},
            Command::Hello => Reply::Hello {
                name: self.one("id name", text)?,
                options: self.known("option name", option)?,
                protocol: self.one("protocol", word)?,
                rulesets: self.known("ruleset", word)?,
                version: self.one("id version", text)?,
            },
            Command::Help(_) => {
                let help = text.map_opt(|it| it.split_once(" - ").map(|(usage, what)| CommandHelp::new(usage, what)));
                Reply::Help { commands: self.each("help", help)? }
            }
            Act(Action::Setup(..)) | Command::AutoSetup(..) => {
                let status = self.status()?;
                match self.any("setup", (word, opt(keyword("hidden")), word))? {
                    Some((side, hidden, rows)) => Reply::Setup { hidden: hidden.is_some(), rows, side, status },
                    None => Reply::Changed { status },
                }
            }
            Act(Action::Move(_)) => {
                let events = self.events()?;
                Reply::Move { events, played: events.ply.played(), status: self.status()? }
            }
            Command::Play(_) => {
                Reply::Play { bestmove: self.one("bestmove", word)?, events: self.events()?, status: self.status()? }
            }
            Command::Redo(_) => Reply::Redo { plies: self.plies()?, status: self.status()? },
            Command::Autoplay { .. } => Reply::Autoplay { plies: self.plies()?, status: self.status()? },
            Command::Wait(_) => Reply::Wait { news: self.news()?, status: self.status()? },
            Table(TableCommand::Open(..)) => Reply::Open {
                invite: self.one("invite", word)?,
                key: self.one("key", word)?,
                seat: self.one("seat", word)?,
                status: self.status()?,
                watch: self.one("watch", word)?,
            },
            Table(TableCommand::Join(_)) => {
                Reply::Join { key: self.any("key", word)?, seat: self.one("seat", word)?, status: self.status()? }
            }
            Table(TableCommand::Invite(_)) => {
                let (invite, side) = self.one("invite", (word, opt(word)))?;
                Reply::Invite { invite, side }
            }
            Table(TableCommand::Arbitrate(_)) => {
                let link = |side| {
                    self.known("invite", terminated(word, keyword(side)))?.pop().ok_or_else(|| missing("invite"))
                };
                Reply::Arbitrate {
                    invites: Invitations { blue: link("blue")?, red: link("red")? },
                    key: self.one("key", word)?,
                    seat: self.one("seat", word)?,
                    status: self.status()?,
                    watch: self.one("watch", word)?,
                }
            }
            Table(TableCommand::Describe) => self.table()?,
            Table(TableCommand::Record(_)) => self.answer_to(&Query::Record(None))?,
            Table(TableCommand::List(_)) => {
                let status = text.map_opt(|line| Lines(&[&line]).status().ok());
                let table = (word, quoted, quoted, status).map(|(number, red, blue, status)| ListedTable {
                    blue,
                    number,
                    red,
                    status,
                });
                Reply::Tables { next: self.any("next", word)?, tables: self.each("table", table)? }
            }
        })
    }

    fn answer_to(self, query: &Query) -> Read<Reply> {
        Ok(match query {
            Query::Rules => self.rules()?,
            Query::Battles => {
                let battle =
                    (word, word, word).map(|(attacker, defender, result)| Battle { attacker, defender, result });
                Reply::Battles { battles: self.each("battle", battle)? }
            }
            Query::Status => Reply::Status { ply: self.one("ply", word)?, status: self.status()? },
            Query::Legal(_) => Reply::Legal { moves: self.one("legal", all_remaining(word))? },
            Query::History => Reply::History { moves: self.one("history", all_remaining(word))? },
            Query::Board(_) => self.board()?,
            Query::Show(_) => Reply::Show { lines: self.each("show", text)? },
            Query::Svg(..) => Reply::Svg { lines: self.each("svg", text)? },
            Query::Position(_) => {
                let position: Position = self.one("position", text.map_opt(|text| text.parse().ok()))?;
                let pieces = position.pieces.iter().map(|&(square, piece)| piece_at(square, piece));
                Reply::Position { pieces: pieces.collect(), turn: position.turn }
            }
            Query::Record(_) | Query::Deal(_) => Reply::Record { lines: self.each("record", text)? },
            Query::Captured => Reply::Captured {
                blue: self.one("captured blue", all_remaining(word))?,
                red: self.one("captured red", all_remaining(word))?,
            },
            Query::Events(_) => Reply::Events { plies: self.plies()? },
            Query::Odds(_) => Reply::Odds { odds: self.shares("odds")? },
            Query::Beliefs(_) => Reply::Beliefs { beliefs: self.shares("belief")? },
            Query::SideOdds(_) => {
                Reply::SideOdds { pieces: self.by_piece("odds", |square, odds| PieceOdds { odds, square })? }
            }
            Query::SideBeliefs(_) => Reply::SideBeliefs {
                pieces: self.by_piece("belief", |square, beliefs| PieceBeliefs { beliefs, square })?,
            },
            Query::Tags => {
                let tag =
                    (word, argument(Wanted::Text, words::text)).map(|(name, text)| Tag { name, text: text.into() });
                Reply::Tags { tags: self.each("tag", tag)? }
            }
            Query::Comments => {
                let comment =
                    (word, argument(Wanted::Text, words::text)).map(|(ply, text)| Comment { ply, text: text.into() });
                Reply::Comments { comments: self.each("comment", comment)? }
            }
            Query::Clock => Reply::Clock {
                blue: self.any("clock blue", word)?,
                control: None,
                delay: self.any("delay", word)?,
                red: self.any("clock red", word)?,
                running: self.any("running", word)?,
            },
            Query::CheckSetup(..) => Reply::CheckSetup {
                openings: self.one("openings", word)?,
                toofew: self.one("toofew", many0(word))?,
                toomany: self.one("toomany", many0(word))?,
            },
            Query::Go(_) => Reply::Go { bestmove: self.one("bestmove", best_move)? },
            Query::Analyse { .. } => Reply::Analyse { candidates: self.each("candidate", candidate)? },
            Query::Review { .. } => Reply::Review {
                blue: Box::new(self.one("summary blue", review::summary)?),
                plies: self.each("ply", review::ply)?,
                red: Box::new(self.one("summary red", review::summary)?),
                start: self.any("start", word)?,
                turning_points: self.known("turning", review::turning_point)?,
            },
            Query::Perft(_) => Reply::Perft { nodes: self.one("nodes", word)? },
        })
    }

    fn status(self) -> Read<Status> {
        let waiting = self.any("waiting", many0(word).map(|sides| SentStatus::Waiting { sides }))?;
        let turn = self.any("turn", word.map(|side| SentStatus::Turn { side }))?;
        let result = self.any("result", (word, word).map(|(winner, reason)| SentStatus::Result { winner, reason }))?;
        waiting.or(turn).or(result).and_then(SentStatus::checked).ok_or_else(|| missing("status"))
    }

    fn shares(self, head: &'static str) -> Read<Vec<RankShare>> {
        self.each(head, (word, word).map(|(rank, share)| RankShare { rank, share }))
    }

    /// Each `piece` line, with the shares in the lines up to the next.
    fn by_piece<T>(self, head: &'static str, piece: impl Fn(Square, Vec<RankShare>) -> T) -> Read<Vec<T>> {
        let mut pieces = Vec::new();
        for lines in self.0.chunk_by(|_, next| after("piece", next).is_none()).map(Lines) {
            if let Some(square) = lines.any("piece", word)? {
                pieces.push(piece(square, lines.shares(head)?));
            }
        }
        Ok(pieces)
    }

    fn table(self) -> Read<Reply> {
        let player = |side: Side| {
            let holds = |head| Ok(self.each(head, word::<Side>)?.contains(&side));
            let name = self.each("name", (word::<Side>, quoted))?.into_iter().find(|(named, _)| *named == side);
            Ok(Player {
                free: holds("free")?,
                name: name.map(|(_, name)| name),
                present: holds("present")?,
                ready: holds("ready")?,
            })
        };
        Ok(Reply::Table {
            blue: player(Side::Blue)?,
            claims: self.each("claim", (word, word).map(|(side, after)| Claim { after, side }))?,
            game: self.one("game", word)?,
            offers: self.known("offer", (word, grammar::offer).map(|(side, kind)| StandingOffer { kind, side }))?,
            patience: self.one("patience", word)?,
            red: player(Side::Red)?,
            seat: self.one("seat", word)?,
            spectators: self.one("spectators", word)?,
            status: self.status()?,
        })
    }

    fn rules(self) -> Read<Reply> {
        let rule = (word::<String>, word::<String>).map_opt(|(key, value)| format!("{key}={value}").parse().ok());
        let army =
            |head| self.each(head, (word, word, word).map(|(glyph, rank, count)| ArmyEntry { count, glyph, rank }));
        let home = |head| self.one(head, (word, word).map(|(from, to)| Corners { from, to }));
        Ok(Reply::Rules {
            army: army("army")?,
            bluearmy: Some(army("bluearmy")?).filter(|army| !army.is_empty()),
            home: Homes { blue: home("home blue")?, red: home("home red")? },
            lakes: self.one("lakes", all_remaining(word))?,
            rules: RuleKeys(self.known("rule", rule)?),
            ruleset: self.one("ruleset", word)?,
        })
    }

    fn board(self) -> Read<Reply> {
        let (mut lakes, mut rows) = (Vec::new(), Vec::new());
        for (number, cells) in self.each("row", (word::<u8>, many0(cell)))? {
            let squares = (0..).map_while(|column| Square::new(column, number.wrapping_sub(1)));
            let cells: Vec<_> = squares.zip(cells).collect();
            lakes.extend(cells.iter().filter(|(_, (_, is_lake))| *is_lake).map(|&(square, _)| square));
            rows.push(cells.iter().map(|&(square, (piece, _))| Some(piece_at(square, piece?))).collect());
        }
        lakes.sort_unstable();
        Ok(Reply::Board { lakes, rows })
    }

    fn events(self) -> Read<Events> {
        let attack = (word, word, word, word, word, word).map(|(side, from, to, attacker, defender, result)| {
            SentEvent::Attack { side, from, to, attacker, defender, result }
        });
        let events = [
            self.each("attack", attack)?,
            self.each("reveal", word.map(|side| SentEvent::Reveal { side }))?,
            self.each("moved", (word, word, word).map(|(side, from, to)| SentEvent::Moved { side, from, to }))?,
            self.each("passed", word.map(|side| SentEvent::Passed { side }))?,
        ];
        events.concat().try_into().map_err(|cause: &str| Unreadable(cause.to_owned()))
    }

    /// The lines before the first `ply`, and then each `ply` with the lines up to the next.
    fn by_ply(self) -> impl Iterator<Item = Read<(Option<NumberedPly>, Self)>> {
        self.0.chunk_by(|_, next| after("ply", next).is_none()).map(Lines).map(|lines| {
            let Some(number) = lines.any("ply", word)? else { return Ok((None, lines)) };
            Ok((Some(NumberedPly::new(number, lines.events()?)), lines))
        })
    }

    fn plies(self) -> Read<Vec<NumberedPly>> {
        self.by_ply().filter_map(|part| part.map(|(ply, _)| ply).transpose()).collect()
    }

    fn news(self) -> Read<Vec<News>> {
        let mut news = Vec::new();
        for part in self.by_ply() {
            let (ply, lines) = part?;
            news.extend(ply.map(News::from));
            news.extend(lines.0.iter().filter_map(|line| Some(news_line(line).ok()?.1)));
        }
        Ok(news)
    }
}

fn missing(what: &str) -> Unreadable {
    Unreadable(format!("it has no {what} line"))
}

fn malformed(line: &str) -> Unreadable {
    Unreadable(format!("{} is malformed", excerpt(line)))
}

/// A word that is the text of a value.
pub(super) fn word<T: FromStr>(input: &str) -> Parsed<'_, T> {
    argument(Wanted::Value, words::word.map_opt(|word| word.parse().ok()))(input)
}

/// All that is left of the line.
fn text(input: &str) -> Parsed<'_, String> {
    rest.map(|text: &str| text.strip_prefix(' ').unwrap_or(text).to_owned()).parse(input)
}

/// A bot may write its move in any form that `move` takes.
pub(crate) fn best_move(input: &str) -> Parsed<'_, BestMove> {
    alt((value(None, keyword("resign")), argument(Wanted::Move, words::a_move).map(Some))).map(BestMove).parse(input)
}

fn variation(input: &str) -> Parsed<'_, Vec<Move>> {
    preceded(keyword("pv"), many0(word)).parse(input)
}

fn candidate(input: &str) -> Parsed<'_, Candidate> {
    (word, word, variation)
        .map(|(played, score, pv)| Candidate { played, pv, score, proved: score == 0.0 || score == 1.0, plies: None })
        .parse(input)
}

fn option(input: &str) -> Parsed<'_, OptionSpec> {
    let number = |name| preceded(keyword(name), word::<u64>);
    let default = || preceded(keyword("default"), word::<String>);
    let string = default().map(|default| OptionKind::String { default });
    let spin = (number("default"), number("min"), number("max"));
    let spin = spin.map(|(default, min, max)| OptionKind::Spin { default, min, max });
    let combo = (default(), many0(preceded(keyword("var"), word)));
    let combo = combo.map(|(default, values)| OptionKind::Combo { default, values });
    let kind =
        alt((preceded(keyword("string"), string), preceded(keyword("spin"), spin), preceded(keyword("combo"), combo)));
    (word, preceded(keyword("type"), kind)).map(|(name, kind)| OptionSpec { name, kind }).parse(input)
}

/// A square of `board`: its piece, and whether it is a lake.
fn cell(input: &str) -> Parsed<'_, (Option<Piece>, bool)> {
    let read = |word: &str| {
        let (side, glyph) = match word.split_at_checked(1)? {
            (".", ".") => return Some((None, false)),
            ("~", "~") => return Some((None, true)),
            ("r", glyph) => (Side::Red, glyph),
            ("b", glyph) => (Side::Blue, glyph),
            _ => return None,
        };
        let rank = if glyph == "?" { None } else { Some(glyph.parse().ok()?) };
        Some((Some(Piece::new(side, rank)), false))
    };
    argument(Wanted::Square, words::word.map_opt(read))(input)
}

/// A glyph does not say what the rules call its rank.
fn piece_at(square: Square, piece: Piece) -> PieceAt {
    PieceAt::new(&Rules::new(Ruleset::Classic), square, piece)
}

/// News other than a ply. A rematch is read from its second line.
fn news_line(line: &str) -> Parsed<'_, News> {
    alt((
        preceded(keyword("undone"), word).map(|ply| News::Undone { ply }),
        preceded(keyword("offer"), (word, grammar::offer)).map(|(side, kind)| News::Offer { kind, side }),
        preceded(keyword("declined"), (word, grammar::offer)).map(|(side, kind)| News::Declined { kind, side }),
        preceded(keyword("lapsed"), (word, grammar::offer)).map(|(side, kind)| News::Lapsed { kind, side }),
        preceded(keyword("named"), (word, quoted)).map(|(side, name)| News::Named { name, side }),
        preceded(keyword("said"), (word, quoted)).map(|(side, text)| News::Said { side, text }),
        preceded(keyword("seat"), word).map(|seat| News::Rematch { seat }),
        preceded(keyword("present"), word).map(|side| News::Present { side }),
        preceded(keyword("absent"), word).map(|side| News::Absent { side }),
        preceded(keyword("spectators"), word).map(|count| News::Spectators { count }),
    ))
    .parse(line)
}
