//! One client's state, and where each of its commands goes.

use std::io::{self, Write};
use std::time::Duration;

use super::command::{Command, Query, TableText};
use super::grammar;
use super::options::{Name, Options};
use super::reply::{Answer, Reply};
use super::role::{Role, Seat, Sight};
use super::search::Search;
use super::visit::Visit;
use crate::game::{Rules, Side, Status};
use crate::host;
use crate::player::{Computer, Level};
use crate::refusal::Refusal;
use crate::table::LiveGame;

/// One client's conversation with the engine, in the protocol of `protocol.md`.
///
/// ```
/// let mut session = stratego::Session::new();
/// assert_eq!(session.reply("newgame classic"), "waiting red blue\nok\n");
/// assert!(session.reply("move e4e5").starts_with("error not-started"));
/// ```
#[derive(Debug)]
pub struct Session {
    /// The client's own game, which waits while the client is at a table.
    pub(super) game: LiveGame,
    pub(super) seat: Option<Seat>,
    pub(super) options: Options,
    pub(super) may_use_files: bool,
    /// A clock in the client's own game has run out, and no `wait` has said so.
    pub(super) has_untold_timeout: bool,
    /// For the person who runs the engine. It is no part of any reply.
    pub(super) warning: Option<&'static str>,
}

/// What a line calls for.
#[derive(Debug)]
pub(crate) enum Step {
    /// It is blank, or a comment.
    Nothing,
    Answer(Answer),
    /// Answer [`Answer::done`], and read no more.
    Quit,
    /// Pass it to [`Session::search`].
    Search(Search),
    /// Ask [`Session::news`] until it answers, for at most this long.
    Wait(Option<Duration>),
    /// Only a server, which has the keys and the other tables, can carry it out.
    Table(#[cfg_attr(not(feature = "web"), expect(dead_code))] TableCommand),
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "web"), expect(dead_code))]
pub(crate) enum TableCommand {
    /// With no side, the server draws one.
    Open {
        side: Option<Side>,
        rules: Rules,
    },
    /// A link or a key.
    Join(String),
    Computer(Level),
    Invite,
    Leave,
}

impl From<Reply> for Step {
    fn from(reply: Reply) -> Self {
        Self::Answer(reply.into())
    }
}

impl From<Search> for Step {
    fn from(search: Search) -> Self {
        Self::Search(search)
    }
}

impl TableText<'_> {
    fn resolve(self) -> Result<TableCommand, Refusal> {
        Ok(match self {
            Self::Open(side, rules) => TableCommand::Open { side, rules: rules.resolve()? },
            Self::Join(secret) => TableCommand::Join(secret.into_owned()),
            Self::Computer(level) => TableCommand::Computer(level.parse()?),
            Self::Invite => TableCommand::Invite,
            Self::Leave => TableCommand::Leave,
        })
    }
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session as if after `newgame`.
    pub fn new() -> Self {
        Self {
            game: LiveGame::default(),
            seat: None,
            options: Options::new(),
            may_use_files: true,
            has_untold_timeout: false,
            warning: None,
        }
    }

    /// A session for a client that is not trusted with this machine: `save` and `load` are
    /// `forbidden`, and the option `Threads` goes no higher than `most_threads`.
    pub fn confined(most_threads: usize) -> Self {
        let mut session = Self { may_use_files: false, ..Self::new() };
        session.options.most_threads = session.options.most_threads.min(most_threads.max(1) as u64);
        session
    }

    /// The computer player, as the options `Seed`, `Level` and `Threads` have set it.
    pub const fn computer(&self) -> &Computer {
        &self.options.player
    }

    /// Reads a line and does all of it that takes no time. `visit` is the table at which the client sits, if any.
    pub(crate) fn step(&mut self, line: &[u8], visit: Option<Visit<'_>>) -> Step {
        if log::log_enabled!(log::Level::Debug)
            && let Some(name) = grammar::name_of(line)
        {
            log::debug!("command {name}");
        }
        let step = match grammar::parse(line) {
            Ok(Some(command)) => self.execute(command, visit),
            Ok(None) => Ok(Step::Nothing),
            Err(refusal) => Err(refusal),
        };
        step.unwrap_or_else(|refusal| Step::Answer(Answer::refused(refusal)))
    }

    fn execute(&mut self, command: Command<'_>, visit: Option<Visit<'_>>) -> Result<Step, Refusal> {
        Ok(match command {
            Command::Hello => Reply::hello(self.options.specs()).into(),
            Command::IsReady => Reply::Ready {}.into(),
            Command::Help(name) => Reply::Help { commands: grammar::help(name)? }.into(),
            Command::SetOption { name, value } => {
                let role = visit.as_ref().map_or(self.role(), Visit::role);
                let name = Name::find(name)?;
                if name == Name::Seed && role != Role::Referee {
                    return Err(role.forbid("set the seed"));
                }
                self.options.set(name, &value)?;
                Reply::Done {}.into()
            }
            // It did its work when it was read.
            Command::Stop => Reply::Done {}.into(),
            Command::Quit => Step::Quit,
            Command::Table(text) => Step::Table(text.resolve()?),
            Command::Wait(longest) => Step::Wait(longest.map(Duration::from_millis)),
            Command::Ask(query, ply) => match visit {
                Some(visit) => visit.ask(query, ply)?,
                None => self.ask(query, ply)?,
            },
            Command::Change(change) => match visit {
                Some(visit) => visit.change(change)?.into(),
                None => self.change(change)?,
            },
        })
    }

    pub(super) fn role(&self) -> Role {
        self.seat.map_or(Role::Referee, Role::Seat)
    }

    fn ask(&mut self, query: Query<'_>, ply: Option<usize>) -> Result<Step, Refusal> {
        let (role, now) = (self.role(), self.tick());
        let Some(ply) = ply else { return query.answer(&Sight::of_present(role, &self.game, now)) };
        query.check_allowed(&Sight::of_past(role, self.game.record(), self.game.game()))?;
        let (record, game) = self.game.at(ply)?;
        query.answer(&Sight::of_past(role, record, game))
    }

    /// Reads the time, and ends the client's own game if the mover has none left.
    pub(super) fn tick(&mut self) -> Duration {
        let now = host::now();
        if let Some(loser) = self.game.out_of_time(now) {
            self.has_untold_timeout = self.game.lose_on_time(loser, now).is_ok();
        }
        now
    }

    /// The answer to `wait`, if there is news or `must_answer` says that the wait is over.
    pub(crate) fn news(&mut self, visit: Option<Visit<'_>>, must_answer: bool) -> Option<Answer> {
        if let Some(visit) = visit {
            return visit.news(must_answer).map(Answer::from);
        }
        // All else that happens in its own game, the client does itself.
        self.tick();
        let has_news = std::mem::take(&mut self.has_untold_timeout);
        (has_news || must_answer).then(|| Reply::news(self.game.game().rules(), &[], &self.own_status()).into())
    }

    /// The status of the client's own game.
    pub(crate) fn own_status(&self) -> Status {
        self.game.game().status()
    }

    /// Writes an answer as text or as JSON, as the option `Format` has it.
    pub(crate) fn write(&self, answer: &Answer, out: &mut impl Write) -> io::Result<()> {
        answer.write(self.options.format, out)
    }
}

#[cfg(feature = "web")]
impl Session {
    /// How long it is until a clock in the client's own game runs out.
    pub(crate) fn time_to_flag(&self) -> Option<Duration> {
        self.game.deadline().map(|deadline| deadline.saturating_sub(host::now()))
    }

    /// The record of the client's own game, with every rank. It is for storage, and never for the client.
    pub(crate) fn own_record(&self) -> String {
        self.game.record().to_string()
    }

    /// Replaces the client's own game with a stored one.
    pub(crate) fn restore(&mut self, record: &str) -> Result<(), Refusal> {
        self.open(record.as_bytes()).map(drop)
    }

    /// The commands that give a new session this one's options and seat.
    pub(crate) fn settings(&self) -> Vec<String> {
        let mut commands = self.options.commands(self.seat.is_none());
        if let Some(Seat { side, casual }) = self.seat {
            commands.push(format!("seat {side}{}", if casual { " casual" } else { "" }));
        }
        commands
    }
}
