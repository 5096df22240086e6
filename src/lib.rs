//! A Stratego referee and computer player.
//!
//! [`Game`] enforces the rules with no text in between: give it [`Rules`] and two [`Setup`]s, ask
//! for the legal [`Move`]s, play them, and read the [`Event`]s. A [`View`] is what one side may know.
//!
//! ```
//! use stratego::{Event, Game, Move, Rank, Rule, Rules, Ruleset, Setup, Side, Square, Status, Viewer};
//!
//! let army = [Rank::Scout, Rank::Flag];
//! let rules = Rules::custom(Ruleset::Classic, [Rule::Army(army.into_iter().collect())])?;
//! let mut game = Game::new(rules);
//! for side in Side::ALL {
//!     game.set_up(Setup::new(side, rules.home_squares(side).zip(army)))?;
//! }
//! assert_eq!(game.status(), Status::Turn(Side::Red));
//!
//! // Blue cannot see red's scout, until a long move gives it away.
//! let (a4, a8) = (Square::new(0, 3).unwrap(), Square::new(0, 7).unwrap());
//! let blue = Viewer::Player(Side::Blue);
//! assert_eq!(game.view(blue).piece_at(a4).unwrap().rank, None);
//!
//! let run = Move::Piece { from: a4, to: a8 };
//! assert!(game.legal_moves().contains(&run));
//! let ply = game.play(run)?;
//! assert!(matches!(ply.events().next(), Some(Event::Reveal { rank: Rank::Scout, .. })));
//! assert_eq!(game.view(blue).piece_at(a8).unwrap().rank, Some(Rank::Scout));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start with |
//! |---|---|
//! | Read and print squares, moves, rules, setups and positions | `str::parse`, `to_string` and serde |
//! | Ask for a setup, a move, an analysis or a review | [`Computer`] |
//! | Write a player of your own | [`Agent`] and [`History`] |
//! | Read and write saved games | [`Record`] |
//! | Draw the board as SVG | [`Picture`] |
//! | Speak the line protocol of `protocol.md` | [`Session`] |
//! | Drive a session, a child engine or a table with [`Command`]s and [`Reply`]s | [`Client`] |
//! | Run in WebAssembly, with no operating system | [`Host`] |
//!
//! `docs/library.md` is a tour. The default features build the `stratego` program;
//! turn them off to use the library alone.

#[cfg(not(target_os = "unknown"))]
pub mod arena;
#[cfg(not(target_os = "unknown"))]
pub mod client;
#[forbid(unsafe_code)]
#[cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable))]
mod game;
#[forbid(unsafe_code)]
mod host;
#[forbid(unsafe_code)]
#[cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable))]
mod notation;
#[cfg(feature = "cli")]
mod parallel;
#[forbid(unsafe_code)]
mod player;
#[forbid(unsafe_code)]
#[cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable))]
mod protocol;
#[forbid(unsafe_code)]
#[cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable))]
mod record;
pub mod refusal;
#[cfg(feature = "saved")]
pub mod saved;
#[cfg(feature = "web")]
mod server;
#[forbid(unsafe_code)]
#[cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable))]
#[doc(hidden)]
pub mod table;
#[cfg(feature = "cli")]
#[forbid(unsafe_code)]
mod training;
#[cfg(feature = "cli")]
mod transcript;

/// What the server and the tools are built on, beside [`table`]. It may change in any release.
#[doc(hidden)]
pub mod hosting {
    pub use crate::host::rehearsal;
    pub use crate::notation::words::first_word;
    pub use crate::player::network::Answer as NetworkAnswer;
    pub use crate::protocol::reply::read::id_of;
    pub use crate::protocol::{
        Admission, Answer, Context, Cue, Dispatcher, Effects, Found, Frontend, Interruption, LineKind, Listener,
        MOST_RUNNING, Next, Origin, Output, Patient, Pause, Request, Running, Saved, Search, Seating, SharedSignal,
        Signal, Supervisor, Version, Vocabulary, echo, memory_of_file, parse,
    };
    pub use crate::record::encoding::plain_text;
    #[cfg(not(target_os = "unknown"))]
    pub use crate::record::file::{check_writable, create};
    pub use crate::record::json_lines::{Converted, read_line};
    pub use crate::record::ucc::wire;
}

/// Entry points for the fuzz targets, which are no part of the library's API.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;

/// The program's entry point, which is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

/// Has `cargo test --doc` run the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[cfg(not(target_os = "unknown"))]
pub use client::Client;
pub use game::*;
#[cfg(any(target_os = "unknown", test, doc))]
pub use host::{Host, set_host};
pub use notation::{
    Action, Arrow, ArrowColour, ClockText, MoveText, Numbering, Picture, PositionText, RulesText, SetupText,
};
pub use player::{Agent, Candidate, Computer, Deal, Level, Limits, Lines, Observer, Progress, Weights, WeightsError};
pub use player::{History, PieceHistory, Toward};
pub use player::{Mark, Review, ReviewSummary, ReviewedPly, TurningKind, TurningPoint, Verdict};
pub use protocol::reply::{self, Format, Reply};
pub use protocol::{Ahead, AtTable, Command, GoLimits, Id, Query, Queue, Seat, Session, TableCommand};
pub use record::{Record, TimeControl};
pub use refusal::Refusal;
pub use table::Offer;
