//! One client's state, and what each of its commands does to it.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::at_table::Seating;
use super::command::{Command, GoLimits, Query, Seat};
use super::grammar;
use super::id::Id;
use super::options::{Name, Options};
use super::permission::{Admission, Rights, Role};
use super::query::Answered;
use super::queue::Signal;
use super::reply::{self, Answer, BestMove, Info, Reply};
use super::running::Interruption;
use super::search::{Autoplay, Finding, Found, Search, Task};
use super::sight::{MoversGame, Sight, check_known};
use crate::game::{Move, Ply, Side, Status};
use crate::notation::{Action, SetupText};
use crate::player::{Computer, Weights};
use crate::record::{Applied, Record, file};
use crate::refusal::{Cause, Refusal};
use crate::table::{Edit, Guest, GuestId, LiveGame, Table, TimedEdit, loss_on_time};

/// A server must have room for the reply before it starts.
const CONFINED_AUTOPLAY_PLIES: usize = 10_000;
const GUESSABLE_SEED: &str = "a seat was taken under a Seed below 2^60, which its client can find in seconds, \
                              and with it the other side's ranks; leave Seed unset, or draw it at random";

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
    may_use_files: bool,
    most_autoplay_plies: usize,
    /// A clock in the client's own game has run out, and no `wait` has said so.
    pub(super) has_untold_timeout: bool,
    /// The revision of its own game from which `autoplay` is playing on in a copy, where the clocks now run.
    pub(super) autoplay_from: Option<u64>,
    /// Those of the step that is under way.
    effects: Effects,
}

/// When and where a command is carried out.
#[derive(Debug)]
pub struct Context<'a> {
    /// A point on any timeline that never runs backwards.
    pub now: Duration,
    /// The table at which the client sits, lent for this one command.
    pub table: Option<(&'a mut Table, &'a mut Guest)>,
    /// How the client has come.
    pub admission: Admission,
}

impl Context<'_> {
    /// For a client that is at no table, and that has come by no link.
    pub const fn alone(now: Duration) -> Self {
        Self { now, table: None, admission: Admission::Full }
    }
}

/// What is left to do for a command.
#[derive(Debug)]
pub enum Next {
    /// Write this.
    Answer(Answer),
    /// End running commands, and then answer [`Reply::Done`]. After `quit`, read no more.
    Interrupt(Interruption),
    /// Run it, and pass what it finds to [`Session::conclude`].
    Search(Search),
    /// Ask [`Session::news`] until it answers, for at most this long.
    Wait(Option<Duration>),
    /// Only a server, which has the keys and the other tables, can do this.
    Seating(Seating),
}

/// What a step has done to its session, which a server must store before it answers. A table has its own journal.
#[derive(Debug, Default)]
pub struct Effects {
    /// The client's own game has begun anew, so that its journal must too.
    pub is_new_game: bool,
    /// Or else these belong at the end of that journal.
    pub edits: Vec<TimedEdit>,
    /// The [saved state](Session::saved) has changed in a way that must not be lost.
    pub changed_state: bool,
    /// An option has changed.
    pub changed_options: bool,
    /// For the person who runs the engine. It is no part of any reply.
    pub warning: Option<&'static str>,
}

impl Effects {
    /// Whether the reply must wait until these are stored.
    pub const fn must_be_stored(&self) -> bool {
        self.is_new_game || !self.edits.is_empty() || self.changed_state
    }
}

/// Tells each state of the game that a client's commands go to from every other, also after a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    own_game: u64,
    table: Option<(GuestId, u64)>,
}

impl Version {
    /// Refuses a search that was sent in another state of the game than this.
    ///
    /// # Errors
    /// The two differ.
    pub fn check_unchanged(self, sent_in: Self) -> Result<(), Refusal> {
        if self == sent_in { Ok(()) } else { Err(Cause::GameChanged.into()) }
    }
}

pub(super) fn no_server() -> Refusal {
    Cause::NoServer.into()
}

fn check_not_cancelled(signal: Signal) -> Result<(), Refusal> {
    if signal == Signal::Cancel { Err(Cause::Cancelled.into()) } else { Ok(()) }
}

impl From<Reply> for Next {
    fn from(reply: Reply) -> Self {
        Self::Answer(Ok(reply))
    }
}

impl From<Refusal> for Next {
    fn from(refusal: Refusal) -> Self {
        Self::Answer(Err(refusal))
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
        let (game, effects) = Default::default();
        Self {
            game,
            seat: None,
            options: Options::new(),
            may_use_files: true,
            most_autoplay_plies: usize::MAX,
            has_untold_timeout: false,
            autoplay_from: None,
            effects,
        }
    }

    /// A session for a client that is not trusted with this machine: `save` and `load` are
    /// `forbidden`, `autoplay` makes at most 10,000 plies, and the option `Threads` goes no higher than `most_threads`.
    pub fn confined(most_threads: usize) -> Self {
        let mut session = Self { may_use_files: false, most_autoplay_plies: CONFINED_AUTOPLAY_PLIES, ..Self::new() };
        session.options.most_threads = session.options.most_threads.min(most_threads.max(1) as u64);
        session.options.player.keep_no_endings();
        session
    }

    /// The computer player, as the options `Seed`, `Level` and `Threads` have set it.
    pub const fn computer(&self) -> &Computer {
        &self.options.player
    }

    /// Gives its computer player other weights, for its setups, moves, beliefs and deals.
    pub fn set_weights(&mut self, weights: Weights) {
        self.options.player.set_weights(weights);
    }

    /// Does all of a command that takes no time.
    #[doc(hidden)]
    pub fn step(&mut self, command: Command, mut context: Context<'_>) -> (Next, Effects) {
        if matches!(command, Command::Act(Action::Move(_)) | Command::Play(_)) {
            self.forget_autoplay();
        }
        self.tick(&mut context);
        let allowed = self.rights(&context).check(&command);
        let next = allowed.and_then(|()| self.execute(command, &mut context));
        (next.unwrap_or_else(Next::from), self.take_effects())
    }

    /// Whether the time makes a difference to a step. On some systems, reading it takes a call to the kernel.
    pub(super) const fn needs_time_for(&self, command: &Command) -> bool {
        self.game.has_clock()
            || matches!(command, Command::Act(Action::Clock(_)) | Command::Load(_) | Command::Import(_))
    }

    /// The answer to a search that has ended under this signal. For `play` and `autoplay` it makes the moves.
    #[doc(hidden)]
    pub fn conclude(&mut self, Found(found): Found, signal: Signal, mut context: Context<'_>) -> (Answer, Effects) {
        if let Finding::Autoplay(..) = found {
            self.forget_autoplay();
        }
        let reply = check_not_cancelled(signal).and_then(|()| match found {
            Finding::Go(chosen) => Ok(Reply::Go { bestmove: BestMove(chosen) }),
            Finding::Analyse(candidates) => Ok(Reply::Analyse { candidates }),
            Finding::Review(review) => Ok(Reply::review(*review)),
            Finding::Perft(nodes) => Ok(Reply::Perft { nodes: nodes? }),
            Finding::Play(sent_in, chosen) => {
                self.version(&context).check_unchanged(sent_in)?;
                let chosen = chosen.ok_or(Cause::NoMoveLeft)?;
                self.tick(&mut context);
                let ply = self.play(chosen, context.now)?;
                Ok(Reply::played(self.game.game().rules(), ply, &self.own_status()))
            }
            Finding::Autoplay(sent_in, moves) => {
                self.version(&context).check_unchanged(sent_in)?;
                let before = self.game.game().history().len();
                for (chosen, time) in moves {
                    self.play(chosen, time.min(context.now))?;
                }
                self.tick(&mut context);
                Ok(Reply::autoplay(self.game.game().rules(), self.game.game().history(), before, &self.own_status()))
            }
        });
        (reply, self.take_effects())
    }

    /// Lets the mover of the client's own game lose on time again, as no `autoplay` will move for it.
    #[doc(hidden)]
    pub const fn forget_autoplay(&mut self) {
        self.autoplay_from = None;
    }

    fn play(&mut self, chosen: Move, now: Duration) -> Result<Ply, Refusal> {
        let ply = self.game.play(chosen, now)?;
        self.effects.edits.push(TimedEdit(now, Edit::Act(chosen.into())));
        Ok(ply)
    }

    /// The state of the game that the client's commands go to.
    #[doc(hidden)]
    pub fn version(&self, context: &Context<'_>) -> Version {
        let table = context.table.as_ref().map(|(table, guest)| (guest.id(), table.turns()));
        Version { own_game: self.game.revision(), table }
    }

    /// The answer to `wait`, if there is news or the signal ends it.
    #[doc(hidden)]
    pub fn news(&mut self, mut context: Context<'_>, signal: Signal) -> (Option<Answer>, Effects) {
        if let Err(cancelled) = check_not_cancelled(signal) {
            return (Some(Err(cancelled)), Effects::default());
        }
        let must_answer = signal != Signal::Open;
        self.tick(&mut context);
        let news = match &mut context.table {
            Some((table, guest)) => table.news(guest),
            None => {
                // All else that happens in its own game, the client does itself.
                self.effects.changed_state = std::mem::take(&mut self.has_untold_timeout);
                self.effects.changed_state.then(Vec::new)
            }
        };
        let game = self.live(&context).game();
        let reply = news.or(must_answer.then(Vec::new)).map(|news| Reply::news(game.rules(), &news, &game.status()));
        (reply.map(Ok), self.take_effects())
    }

    /// The status of the client's own game.
    #[doc(hidden)]
    pub fn own_status(&self) -> Status {
        self.game.game().status()
    }

    /// Writes an answer as text or as JSON, as the option `Format` has it.
    #[doc(hidden)]
    pub fn write(&self, id: Option<Id>, answer: &Answer, out: &mut impl Write) -> io::Result<()> {
        if let Err(refusal) = answer {
            log::info!("refused a command: {}", refusal.code());
        }
        self.options.format.write(id, answer, out)
    }

    /// An answer as it is written.
    #[doc(hidden)]
    pub fn render(&self, id: Option<Id>, answer: &Answer) -> String {
        reply::in_memory(|out| self.write(id, answer, out))
    }

    /// A report as it is written.
    #[doc(hidden)]
    pub fn render_info(&self, id: Option<Id>, info: &Info) -> String {
        self.options.format.render_info(id, info)
    }

    fn take_effects(&mut self) -> Effects {
        self.has_untold_timeout &= self.game.game().outcome().is_some();
        std::mem::take(&mut self.effects)
    }

    /// The game that the client's commands go to.
    fn live<'a>(&'a self, context: &'a Context<'_>) -> &'a LiveGame {
        context.table.as_ref().map_or(&self.game, |(table, _)| table.live())
    }

    pub(super) fn role(&self, context: &Context<'_>) -> Role {
        match &context.table {
            Some((table, guest)) => Role::at(table, guest),
            None => self.seat.map_or(Role::Referee, Role::Seat),
        }
    }

    fn rights<'a>(&'a self, context: &'a Context<'_>) -> Rights<'a> {
        Rights {
            role: self.role(context),
            admission: context.admission,
            may_use_files: self.may_use_files,
            game: self.live(context).game(),
            table: context.table.as_ref().map(|(table, guest)| (&**table, &**guest)),
        }
    }

    /// Ends the game if the mover has no time left.
    fn tick(&mut self, context: &mut Context<'_>) {
        if let Some((table, _)) = &mut context.table {
            table.tick(context.now);
        } else if let Some(loser) = self.deadline().and_then(|_| self.game.out_of_time(context.now)) {
            self.has_untold_timeout = self.act(loss_on_time(loser), context).is_ok();
        }
    }

    fn execute(&mut self, command: Command, context: &mut Context<'_>) -> Result<Next, Refusal> {
        let now = context.now;
        let reply = match command {
            Command::Hello => Reply::hello(self.options.specs()),
            Command::IsReady => Reply::Ready {},
            Command::Help(name) => Reply::help(grammar::help(name.as_deref())?),
            Command::SetOption { name, value } => {
                self.options.set(Name::find(&name)?, &value)?;
                self.effects.changed_options = true;
                Reply::Done {}
            }
            Command::Seat(seat) => {
                self.seat = Some(seat);
                self.effects.changed_state = true;
                self.effects.warning = self.options.seed_can_be_guessed().then_some(GUESSABLE_SEED);
                Reply::Done {}
            }
            Command::Stop(target) => return Ok(Next::Interrupt(Interruption { signal: Signal::Stop, target })),
            Command::Cancel(target) => return Ok(Next::Interrupt(Interruption { signal: Signal::Cancel, target })),
            Command::Quit => return Ok(Next::Interrupt(Interruption::QUIT)),
            Command::Wait(longest) => return Ok(Next::Wait(longest)),
            Command::Ask(query) => return self.query(query, None, context),
            Command::At(ply, query) => return self.query(query, Some(ply), context),
            Command::Play(limits) => return self.prepare_play(limits, context).map(Next::Search),
            Command::Autoplay { plies, limits } => {
                let plies = plies.unwrap_or(usize::MAX).min(self.most_autoplay_plies);
                let autoplay = Box::new(Autoplay::new(&self.game, limits, plies, now)?);
                self.autoplay_from = Some(self.game.revision());
                return Ok(Next::Search(Search::new(Task::Autoplay(self.version(context), autoplay), &self.options)));
            }
            Command::Act(action) => {
                let applied = self.act(action, context)?;
                self.reply_to(applied, context)
            }
            Command::AutoSetup(side, given) => {
                self.auto_setup(side, &given, context)?;
                self.reply_to(Applied::SetUp(side), context)
            }
            Command::Undo(steps) => {
                self.game.undo(steps, now)?;
                self.effects.edits.push(TimedEdit(now, Edit::Undo(steps)));
                self.changed(context)
            }
            Command::Redo(plies) => {
                let before = self.game.game().history().len();
                self.game.redo(plies, now)?;
                self.effects.edits.push(TimedEdit(now, Edit::Redo(plies)));
                Reply::redo(self.game.game().rules(), self.game.game().history(), before, &self.own_status())
            }
            Command::Save(name) => self.game.record().save(name).map(|()| Reply::Done {})?,
            Command::Load(name) => self.open(&file::read(Path::new(&name))?, context)?,
            Command::Import(content) => self.open(&content, context)?,
            Command::Table(command) => return command.carry_out(context),
            Command::AtTable(command) => command.carry_out(context)?,
        };
        Ok(reply.into())
    }

    fn query(&mut self, query: Query, ply: Option<usize>, context: &mut Context<'_>) -> Result<Next, Refusal> {
        let role = self.role(context);
        let sight = match (ply, &mut context.table) {
            (None, Some((table, _))) => Sight::of_present(role, table.live(), context.now),
            (None, None) => Sight::of_present(role, &self.game, context.now),
            (Some(ply), Some((table, _))) => Sight::of_past(role, table.at(ply)?),
            (Some(ply), None) => Sight::of_past(role, self.game.at(ply)?),
        };
        Ok(match query.answer(&sight, &self.options)? {
            Answered::Now(reply) => reply.into(),
            Answered::After(search) => Next::Search(search),
        })
    }

    fn act(&mut self, action: Action, context: &mut Context<'_>) -> Result<Applied, Refusal> {
        if let Some((table, guest)) = &mut context.table {
            return table.act(guest, action, context.now);
        }
        let edit = TimedEdit(context.now, Edit::Act(action.clone()));
        let applied = self.game.apply(action, context.now)?;
        match applied {
            Applied::Began | Applied::SetUp(_) => self.effects.is_new_game = true,
            Applied::Played(_) | Applied::Noted | Applied::Ended => self.effects.edits.push(edit),
        }
        Ok(applied)
    }

    fn auto_setup(&mut self, side: Side, given: &SetupText, context: &mut Context<'_>) -> Result<(), Refusal> {
        let rules = *self.live(context).game().rules();
        if let Some((table, guest)) = &mut context.table {
            table.check_setups_open()?;
            // Never with the session's player, whose `Seed` the other side might guess.
            let setup = Computer::new().complete_setup(&rules, &given.beginning(&rules, side)?)?;
            return table.set_up(guest, setup, context.now);
        }
        self.game.game().check_setups_open()?;
        let setup = self.options.player_for_setup().complete_setup(&rules, &given.beginning(&rules, side)?)?;
        self.game.set_up(setup, context.now)?;
        self.effects.is_new_game = true;
        Ok(())
    }

    fn reply_to(&self, applied: Applied, context: &Context<'_>) -> Reply {
        let game = self.live(context).game();
        match applied {
            Applied::Played(ply) => Reply::moved(game.rules(), ply, &game.status()),
            Applied::SetUp(side) => match game.setup(side).filter(|_| self.role(context).viewer().owns(side)) {
                Some(setup) => Reply::setup(game.rules(), setup, &game.status()),
                None => self.changed(context),
            },
            Applied::Noted => Reply::Done {},
            Applied::Began | Applied::Ended => self.changed(context),
        }
    }

    pub(super) fn changed(&self, context: &Context<'_>) -> Reply {
        Reply::Changed { status: self.live(context).game().status() }
    }

    fn prepare_play(&self, limits: GoLimits, context: &Context<'_>) -> Result<Search, Refusal> {
        let game = MoversGame::new(self.game.game())?;
        check_known(self.game.game(), game.mover().other())?;
        let limits = limits.resolve(game.mover(), self.game.clocks(context.now))?;
        let mut search = Search::new(Task::Play(self.version(context), limits, game), &self.options);
        // Under a seat `play` moves for the other side, whose thinking would give its ranks away.
        search.has_info &= self.seat.is_none();
        Ok(search)
    }

    fn open(&mut self, content: &[u8], context: &Context<'_>) -> Result<Reply, Refusal> {
        self.game.replace(Record::read(content)?, context.now);
        self.effects.is_new_game = true;
        Ok(self.changed(context))
    }
}
