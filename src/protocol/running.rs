//! The commands that have started and have no reply yet, and the rules for which of them ends when.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use smallvec::SmallVec;

use super::command::Command;
use super::grammar::Request;
use super::id::Id;
use super::queue::{Queue, Signal};
use crate::host::{self, lock};
use crate::refusal::{Cause, Refusal};

/// The most commands with an id that run at once in a session.
pub const MOST_RUNNING: usize = 64;

/// The command that a reply is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The number of its line, which no other running command has.
    pub line: u64,
    /// It goes on the reply.
    pub id: Option<Id>,
}

/// The signal of a search, which its thread can read.
#[derive(Clone, Debug, Default)]
pub struct SharedSignal(Arc<Mutex<Signal>>);

impl SharedSignal {
    /// The strongest signal so far.
    pub fn get(&self) -> Signal {
        *lock(&self.0)
    }

    fn set(&self, signal: Signal) {
        *lock(&self.0) = signal;
    }
}

/// `stop`, `cancel` or `quit`. It is answered after the commands that it ends, so their ids are free by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interruption {
    /// `quit` gives [`Signal::Closed`].
    pub signal: Signal,
    /// With none, it is for all.
    pub target: Option<Id>,
}

impl Interruption {
    /// What `quit` does to the running commands.
    pub const QUIT: Self = Self { signal: Signal::Closed, target: None };
    pub(super) const CANCEL_ALL: Self = Self { signal: Signal::Cancel, target: None };

    fn reaches(&self, job: &Job) -> bool {
        self.target.is_none() || self.target == job.origin.id
    }
}

#[derive(Debug)]
struct Job {
    origin: Origin,
    signal: Signal,
    /// Later commands wait for it.
    is_blocking: bool,
    work: Work,
}

impl Job {
    fn raise(&mut self, signal: Signal) {
        self.signal = self.signal.max(signal);
        if let Work::Search(shared) = &self.work {
            shared.set(self.signal);
        }
    }
}

#[derive(Debug)]
enum Work {
    Search(SharedSignal),
    Wait { until: Option<Duration> },
}

/// What a session is busy with. It does no I/O and starts no thread, so a pipe and a server both use it.
#[derive(Debug, Default)]
pub struct Running {
    jobs: Vec<Job>,
    interruption: Option<(Origin, Interruption)>,
}

impl Running {
    /// Whether every command that has started has its reply.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.jobs.is_empty() && self.interruption.is_none()
    }

    /// Whether the next line must wait.
    pub fn is_blocked(&self) -> bool {
        self.interruption.is_some() || self.jobs.iter().any(|job| job.is_blocking)
    }

    /// The command of a request, if it may start.
    ///
    /// # Errors
    /// It is no command, its id is in use, or too many are running.
    pub fn admit(&self, Request { id, command }: Request) -> Result<Command, Refusal> {
        // They were allowed to a client that saw everything, and would go on telling it to the seat.
        if matches!(command, Ok(Command::Seat(_))) && self.jobs.iter().any(|job| matches!(job.work, Work::Search(_))) {
            return Err(Cause::SeatDuringSearch.into());
        }
        let Some(id) = id else { return command };
        if self.jobs.iter().any(|job| job.origin.id == Some(id)) {
            return Err(Cause::IdInUse { id: id.to_string() }.into());
        }
        if self.jobs.len() >= MOST_RUNNING && command.as_ref().is_ok_and(Command::takes_time) {
            return Err(Cause::TooManyRunning { most: MOST_RUNNING }.into());
        }
        command
    }

    /// Notes a search, which is to watch the signal that it gets here.
    pub fn start_search(&mut self, origin: Origin) -> SharedSignal {
        let signal = SharedSignal::default();
        self.start(origin, Work::Search(signal.clone()));
        signal
    }

    /// Notes a `wait`.
    pub fn start_wait(&mut self, origin: Origin, longest: Option<Duration>) {
        self.start(origin, Work::Wait { until: longest.and_then(|longest| host::game_time().checked_add(longest)) });
    }

    fn start(&mut self, origin: Origin, work: Work) {
        self.jobs.push(Job { origin, signal: Signal::Open, is_blocking: origin.id.is_none(), work });
    }

    /// Has later commands wait for this one, as if it had no id.
    pub(super) fn block_on(&mut self, origin: Origin) {
        self.jobs.iter_mut().filter(|job| job.origin == origin).for_each(|job| job.is_blocking = true);
    }

    /// Gives an interruption's signal, and holds back the next line until it has been [taken](Self::take_interruption).
    pub fn interrupt(&mut self, origin: Origin, interruption: Interruption) {
        self.signal(interruption);
        self.interruption = Some((origin, interruption));
    }

    /// Gives the signal of an interruption that has not had its turn yet.
    pub fn signal(&mut self, interruption: Interruption) {
        self.jobs.iter_mut().filter(|job| interruption.reaches(job)).for_each(|job| job.raise(interruption.signal));
    }

    /// Gives a signal to the command that later ones wait for.
    pub fn signal_blocking(&mut self, signal: Signal) {
        self.jobs.iter_mut().filter(|job| job.is_blocking).for_each(|job| job.raise(signal));
    }

    /// Gives each command its signal from the input.
    pub fn heed(&mut self, queue: &mut Queue) {
        // Lines that are about to have their turn act only then, so that a script gets its replies in a fixed order.
        if !queue.is_empty() && !self.jobs.iter().any(|job| job.is_blocking) {
            return;
        }
        for job in &mut self.jobs {
            job.raise(queue.signal_for(job.origin.line, job.origin.id));
            if job.is_blocking && queue.is_closed() {
                job.raise(Signal::Closed);
            }
        }
    }

    /// The interruption, once it is due for its reply.
    pub fn take_interruption(&mut self) -> Option<(Origin, Interruption)> {
        self.interruption.take_if(|(_, interruption)| !self.jobs.iter().any(|job| interruption.reaches(job)))
    }

    /// Each `wait` in its order, with its signal. One whose time is up counts as stopped.
    pub fn waits(&mut self) -> SmallVec<[(Origin, Signal); 1]> {
        let wait = |job: &mut Job| {
            let Work::Wait { until } = job.work else { return None };
            if until.is_some_and(|until| host::game_time() >= until) {
                job.raise(Signal::Stop);
            }
            Some((job.origin, job.signal))
        };
        self.jobs.iter_mut().filter_map(wait).collect()
    }

    /// Whether a `wait` runs.
    pub fn has_wait(&self) -> bool {
        self.jobs.iter().any(|job| matches!(job.work, Work::Wait { .. }))
    }

    /// How long it is until the time of a `wait` is up.
    pub fn time_to_wait(&self) -> Option<Duration> {
        let ends = self.jobs.iter().filter_map(|job| if let Work::Wait { until } = job.work { until } else { None });
        Some(ends.min()?.saturating_sub(host::game_time()))
    }

    /// The time that must pass for a `wait` to end, given that a side runs out of time after `to_flag`.
    pub fn time_to_end(&self, is_it: impl Fn(Origin) -> bool, to_flag: Option<Duration>) -> Option<Duration> {
        let job = self.jobs.iter().find(|job| is_it(job.origin) && job.signal < Signal::Stop)?;
        let Work::Wait { until } = job.work else { return None };
        let to_limit = until.map(|until| until.saturating_sub(host::game_time()));
        to_limit.into_iter().chain(to_flag).min().filter(|time| !time.is_zero())
    }

    /// The bytes that it holds.
    pub const fn memory(&self) -> usize {
        self.jobs.capacity() * 2 * size_of::<Job>()
    }

    /// Forgets a command that is about to be answered, and returns its last signal.
    pub fn finish(&mut self, origin: Origin) -> Signal {
        let job = self.jobs.extract_if(.., |job| job.origin == origin).next();
        job.map_or(Signal::Cancel, |job| job.signal)
    }
}

/// Nobody will hear of the searches, so they end.
impl Drop for Running {
    fn drop(&mut self) {
        self.signal(Interruption::CANCEL_ALL);
    }
}
