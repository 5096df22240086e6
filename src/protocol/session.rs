//! What each command does.

use std::path::Path;

use super::command::Command;
use super::grammar;
use super::options::{Name, Options};
use super::picture::picture;
use super::reply::Reply;
use super::table::Table;
use crate::game::{BySide, Move, Ply, Side, Square, Status};
use crate::notation::setup::SetupText;
use crate::player::Computer;
use crate::record::{Record, file};
use crate::refusal::{Code, Refusal};

/// One client's conversation with the engine, in the protocol of `protocol.md`.
#[derive(Debug)]
pub struct Session {
    pub(super) table: Table,
    pub(super) options: Options,
    may_use_files: bool,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session as if after `newgame`.
    pub fn new() -> Self {
        Self { table: Table::default(), options: Options::new(), may_use_files: true }
    }

    /// A session for a client that is not trusted with this machine: `save` and `load` are
    /// `forbidden`, and the option `Threads` goes no higher than `most_threads`.
    pub fn confined(most_threads: usize) -> Self {
        let mut session = Self { may_use_files: false, ..Self::new() };
        session.options.most_threads = session.options.most_threads.min(most_threads.max(1) as u64);
        session
    }

    /// The computer player, as the options `Seed`, `Level` and `Threads` have set it.
    pub fn computer(&self) -> &Computer {
        &self.options.player
    }

    /// Carries out a permitted command, other than a search.
    #[inline]
    pub(super) fn execute(&mut self, command: Command<'_>) -> Result<Reply, Refusal> {
        match command {
            Command::Act(action) => self.table.act(action),
            Command::AutoSetup(side, given) => self.auto_setup(side, &given),
            Command::Undo(steps) => {
                self.table.unseated()?.game.undo(steps)?;
                Ok(Reply::Changed(self.table.status()))
            }
            Command::SetOption { name, value } => self.options.set(Name::find(name)?, &value).map(|()| Reply::Done),
            Command::Seat(side) => self.table.take_seat(side).map(|()| Reply::Done),
            Command::Save(name) => {
                let path = self.path(&name)?;
                file::write(path, self.table.unseated()?.to_string().as_bytes()).map(|()| Reply::Done)
            }
            Command::Load(name) => self.open(&file::read(self.path(&name)?)?),
            Command::Import(content) => self.open(&content),
            query => self.query(query),
        }
    }

    /// Answers a command that changes nothing.
    fn query(&self, command: Command<'_>) -> Result<Reply, Refusal> {
        let view = |viewer| self.table.view(viewer);
        Ok(match command {
            Command::Hello => Reply::Hello(Name::ALL.map(|name| (name, self.options.kind(name))).to_vec()),
            Command::IsReady => Reply::Ready,
            Command::Help(name) => Reply::Help(grammar::help(name)?),
            Command::Rules => Reply::Rules,
            Command::Status => Reply::Status { plies: view(None)?.history().len(), status: self.table.status() },
            Command::Legal(square) => Reply::Legal(self.legal(square)?),
            Command::Board(viewer) => Reply::Board(view(viewer)?.position()),
            Command::Show(viewer) => Reply::Picture(picture(&view(viewer)?)),
            Command::Position(viewer) => Reply::Position(view(viewer)?.position()),
            Command::Captured => view(None).map(|view| Reply::Captured(BySide::from_fn(|side| view.captured(side))))?,
            Command::History => Reply::History(view(None)?.history().iter().map(Ply::played).collect()),
            Command::Events(after) => {
                Reply::Events { after, plies: view(None)?.history().get(after..).unwrap_or_default().to_vec() }
            }
            Command::Odds(square) => match view(None)?.odds(square) {
                odds if odds.is_empty() => {
                    return Err(Code::BadPosition.because(format_args!("there is no piece on {square}")));
                }
                odds => Reply::Odds(odds),
            },
            Command::Record(viewer) => Reply::Record(self.table.script(viewer)?),
            // `stop` did its work when it was read, and `quit` does its own after the reply.
            _ => Reply::Done,
        })
    }

    fn legal(&self, square: Option<Square>) -> Result<Vec<Move>, Refusal> {
        let Status::Turn(side) = self.table.status() else { return Ok(Vec::new()) };
        self.table.check_known(side)?;
        let mut moves = self.table.view(None)?.legal_moves().to_vec();
        moves.retain(|legal| square.is_none_or(|square| matches!(legal, Move::Piece { from, .. } if *from == square)));
        moves.sort_unstable();
        Ok(moves)
    }

    fn auto_setup(&mut self, side: Side, given: &SetupText<'_>) -> Result<Reply, Refusal> {
        self.table.check_setups_open()?;
        let rules = self.table.rules();
        let given = given.pieces(rules, side)?;
        let whole = self.options.player.complete_setup(rules, &given)?;
        self.table.set_up(whole)
    }

    fn path<'a>(&self, name: &'a str) -> Result<&'a Path, Refusal> {
        if self.may_use_files {
            return Ok(Path::new(name));
        }
        Err(Code::Forbidden.because("this session may not use files; send record and import instead"))
    }

    fn open(&mut self, content: &[u8]) -> Result<Reply, Refusal> {
        *self.table.unseated()? = Record::read(content)?;
        Ok(Reply::Changed(self.table.status()))
    }
}
