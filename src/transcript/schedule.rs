//! What each line of a transcript asks for, and by which later line its reply has come.

use std::time::Duration;

use super::format::{self, Exchange, Transcript};
use crate::notation::words;
use crate::protocol::{Command, GoLimits, Id, Query, Request};

/// The line that says that a transcript was recorded, so that it marks each command that ran beside later ones.
pub(super) const RECORDED: &str = "!recorded";
pub(super) const PRESET: &str = "!preset";

#[derive(Debug)]
pub(super) struct Step {
    pub(super) action: Action,
    /// The reply comes before the line at this place is sent. Past the last line, it may need the end of input.
    pub(super) due: usize,
    /// A `stop` or a `cancel` ends it.
    pub(super) is_cut: bool,
}

#[derive(Debug)]
pub(super) enum Action {
    Send(Option<Id>, Kind),
    /// A command that stands for a flag, and whose reply is not shown.
    Preset(String),
    Advance(Duration),
    Await(Id),
    Connect,
    Disconnect,
    Recorded,
}

/// What a command means for the order of things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Quick,
    /// `stop` or `cancel`, for all that runs or for one id.
    Stop(Option<Id>),
    Quit,
    Wait(Option<Duration>),
    Search(End),
}

/// What ends a search that nobody stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// A count, which gives the same reply every time.
    Count,
    Time,
    Never,
}

impl End {
    fn of(limits: &GoLimits) -> Self {
        let has_time = limits.movetime.is_some() || limits.clocks != [None, None];
        match limits.nodes {
            _ if limits.infinite => Self::Never,
            Some(_) if !has_time => Self::Count,
            _ => Self::Time,
        }
    }
}

impl Kind {
    pub(super) fn of(request: &Request) -> Self {
        let Ok(command) = &request.command else { return Self::Quick };
        match command {
            Command::Stop(target) | Command::Cancel(target) => Self::Stop(*target),
            Command::Quit => Self::Quit,
            Command::Wait(longest) => Self::Wait(*longest),
            Command::Play(limits) => Self::Search(End::of(limits)),
            Command::Autoplay { limits, .. } => Self::Search(End::of(&GoLimits { infinite: false, ..*limits })),
            Command::Ask(query) | Command::At(_, query) => match query {
                Query::Go(limits) | Query::Analyse { limits, .. } => Self::Search(End::of(limits)),
                Query::Review { movetime: Some(_), .. } => Self::Search(End::Time),
                Query::Review { movetime: None, .. } | Query::Perft(_) => Self::Search(End::Count),
                _ => Self::Quick,
            },
            _ => Self::Quick,
        }
    }

    pub(super) const fn takes_time(self) -> bool {
        matches!(self, Self::Wait(_) | Self::Search(_))
    }

    pub(super) const fn is_endless(self) -> bool {
        matches!(self, Self::Wait(None) | Self::Search(End::Never))
    }

    /// Whether this is a `stop` or a `cancel` for an earlier command with that id.
    pub(super) fn stops(self, id: Option<Id>) -> bool {
        matches!(self, Self::Stop(target) if target.is_none() || target == id)
    }
}

impl Step {
    pub(super) const fn id(&self) -> Option<Id> {
        if let Action::Send(id, _) = self.action { id } else { None }
    }

    pub(super) const fn kind(&self) -> Kind {
        if let Action::Send(_, kind) = self.action { kind } else { Kind::Quick }
    }

    /// Whether it is a search that gets further on a faster machine.
    pub(super) fn hangs_on_speed(&self) -> bool {
        matches!(self.kind(), Kind::Search(end) if end != End::Count || self.is_cut)
    }
}

/// The command of a line, as an engine reads it.
pub(super) fn request(command: &str) -> Option<Request> {
    Request::read(format::input_line(command).strip_suffix(b"\n")?)
}

/// A line after `!` that makes no sense.
#[derive(Debug, thiserror::Error)]
#[error("after ! write connect, connect LINK, disconnect, advance MS, await @ID, preset COMMAND or recorded")]
pub(super) struct BadDirective {
    pub(super) line: usize,
}

impl Action {
    fn of(exchange: &Exchange, has_server: bool) -> Result<Self, BadDirective> {
        let (word, rest) = words::first_word(&exchange.command).unwrap_or_default();
        let argument = words::first_word(rest);
        let only = argument.filter(|(_, rest)| words::first_word(rest).is_none()).map(|(word, _)| word);
        let directive = match word {
            "!advance" => only.and_then(|time| time.parse::<u32>().ok()).map(|time| Self::Advance(millis(time))),
            "!await" => only.and_then(|id| id.strip_prefix('@')?.parse().ok()).map(Self::Await),
            PRESET => argument.map(|_| Self::Preset(rest.trim().to_owned())),
            RECORDED => argument.is_none().then_some(Self::Recorded),
            "!connect" if has_server => Some(Self::Connect),
            "!disconnect" if has_server => argument.is_none().then_some(Self::Disconnect),
            _ if word.starts_with('!') && (has_server || exchange.is_bare) => None,
            _ => {
                let request = request(&exchange.command);
                Some(request.map_or(Self::Send(None, Kind::Quick), |it| Self::Send(it.id, Kind::of(&it))))
            }
        };
        directive.ok_or(BadDirective { line: exchange.line })
    }
}

fn millis(time: u32) -> Duration {
    Duration::from_millis(time.into())
}

/// A step for each of a transcript's exchanges.
#[derive(Debug)]
pub(super) struct Schedule<'a> {
    pub(super) exchanges: &'a [Exchange],
    pub(super) steps: Vec<Step>,
    pub(super) has_server: bool,
    pub(super) is_recorded: bool,
}

impl<'a> Schedule<'a> {
    pub(super) fn of(transcript: &'a Transcript) -> Result<Self, BadDirective> {
        let (exchanges, has_server) = (&transcript.exchanges[..], transcript.has_named_clients());
        let step = |(due, exchange)| Ok(Step { action: Action::of(exchange, has_server)?, due, is_cut: false });
        let steps = (1..).zip(exchanges).map(step).collect::<Result<Vec<_>, _>>()?;
        let is_recorded = steps.iter().any(|step| matches!(step.action, Action::Recorded));
        let mut schedule = Self { exchanges, steps, has_server, is_recorded };
        // Until here, a command with no id holds up all later ones.
        let mut blocked_until = 0;
        for index in 0..exchanges.len() {
            let (due, is_cut) = if schedule.runs_on(index) { schedule.end_of(index) } else { (index + 1, false) };
            let step = &mut schedule.steps[index];
            (step.due, step.is_cut) = (due.max(blocked_until), is_cut);
            if step.id().is_none() && (is_recorded || !has_server) {
                blocked_until = step.due;
            }
        }
        Ok(schedule)
    }

    /// The later steps that concern the same client, with their places.
    fn after(&self, index: usize) -> impl Iterator<Item = (usize, &Step)> {
        let client = &self.exchanges[index].client;
        let is_own = move |&later: &usize| self.exchanges[later].is_bare || self.exchanges[later].client == *client;
        (index + 1..self.steps.len()).filter(is_own).map(|later| (later, &self.steps[later]))
    }

    /// Whether the next line is sent without this one's reply.
    fn runs_on(&self, index: usize) -> bool {
        let (exchange, step) = (&self.exchanges[index], &self.steps[index]);
        let kind = step.kind();
        if !kind.takes_time() {
            false
        } else if exchange.is_background || self.has_server || self.is_recorded {
            exchange.is_background
        } else {
            kind.is_endless() || self.is_meant_to_be_stopped(index)
        }
    }

    /// A `stop` is meant for the last search before it, unless that has a count to reach and other commands lie between.
    fn is_meant_to_be_stopped(&self, index: usize) -> bool {
        let step = &self.steps[index];
        let is_rival = |later: &Step| later.kind().takes_time() && later.id() == step.id();
        let next = self.after(index).find(|(_, later)| later.kind().stops(step.id()) || is_rival(later));
        let Some((stop, _)) = next.filter(|(_, later)| !is_rival(later)) else { return false };
        let is_refused = |line: &String| line.contains("error");
        let has_count = matches!(step.kind(), Kind::Search(End::Count) | Kind::Wait(_));
        stop == index + 1 || !has_count || self.exchanges[index].reply.iter().any(is_refused)
    }

    /// When the reply to a command that runs on is due, and whether it is cut short.
    fn end_of(&self, index: usize) -> (usize, bool) {
        let id = self.steps[index].id();
        let takes_turns = id.is_none() && self.has_server && !self.is_recorded;
        let end = self.after(index).find_map(|(place, later)| match later.action {
            Action::Send(_, kind) if kind.stops(id) => Some((place + 1, true)),
            Action::Send(..) | Action::Preset(_) if takes_turns => Some((place, false)),
            Action::Send(_, Kind::Quit) => Some((place + 1, true)),
            Action::Await(awaited) if Some(awaited) == id => Some((place + 1, false)),
            Action::Connect | Action::Disconnect => Some((place, false)),
            _ => None,
        });
        end.unwrap_or((self.steps.len() + 1, false))
    }
}
