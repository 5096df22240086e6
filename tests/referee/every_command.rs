//! Every command, in every kind of game that a session can have of its own. `tests/web` does the same at tables.

use std::collections::BTreeSet;

use rand::RngExt;
use stratego::{Agent, Game, Record, Session, Side, Viewer};

use crate::chatter::{CUSTOM_BOARDS, Chatter, USUAL_BOARDS, check_deal, commands, script_in, seeds};
use crate::{accept, session_after};

/// After one of these the session may have another kind of game.
const NEW_STARTS: [&str; 7] = ["newgame", "setup", "setposition", "load", "import", "seat", "quit"];
const FOR_TABLES: [&str; 9] = ["abort", "claim", "patience", "name", "say", "table", "offer", "accept", "decline"];

#[derive(Clone, Copy, Debug)]
enum Kind {
    Open,
    OneSided,
    Blind,
    Position,
    /// Of each side's face-down pieces, some have their ranks given and some do not.
    PartlyKnownPosition,
    Seated,
    CasualSeat,
}

impl Kind {
    const ALL: [Self; 7] = [
        Self::Open,
        Self::OneSided,
        Self::Blind,
        Self::Position,
        Self::PartlyKnownPosition,
        Self::Seated,
        Self::CasualSeat,
    ];

    /// The lines that give a session this kind of game.
    fn script(self, game: &Game, chatter: &mut Chatter) -> String {
        let side = chatter.pick(&Side::ALL);
        let seen_by = |viewer| Record::from(game.as_seen_by(viewer)).to_string();
        // A position needs both flags.
        let mut unfinished = game.clone();
        let _ = unfinished.undo(usize::from(game.outcome().is_some()));
        let from = |position| format!("newgame {}\nsetposition {position}", game.rules());
        match self {
            Self::Open => seen_by(Viewer::All),
            Self::OneSided => seen_by(Viewer::Player(side)),
            Self::Blind => seen_by(Viewer::Public),
            Self::Position => from(unfinished.view(Viewer::All).position()),
            Self::PartlyKnownPosition => {
                let mut position = unfinished.view(Viewer::Public).position_with_losses();
                for (square, piece) in position.pieces.iter_mut().filter(|_| chatter.rng.random_bool(0.3)) {
                    *piece = unfinished.view(Viewer::All).piece_at(*square).unwrap();
                }
                from(position)
            }
            Self::Seated => format!("{}seat {side}", seen_by(Viewer::All)),
            Self::CasualSeat => format!("{}seat {side} casual", seen_by(Viewer::All)),
        }
    }
}

fn begin(script: &str) -> Session {
    let mut session = Session::new();
    for line in ["setoption Seed 1"].into_iter().chain(script.lines()) {
        accept(&mut session, line);
    }
    session
}

/// Sends a line, and returns whether it was accepted.
fn exchange(session: &mut Session, line: &str) -> bool {
    let before = accept(session, "record");
    // The test's output shows the way to a panic.
    println!("{line}");
    let reply = session.reply(line);
    let after = accept(session, "record");
    script_in(&after);
    let is_accepted = reply.lines().last() == Some("ok");
    assert!(is_accepted || (reply.starts_with("error ") && after == before), "{reply}");
    assert!(!reply.starts_with("error syntax") && !reply.starts_with("error unknown-command"), "{reply}");
    if is_accepted && line.starts_with("deal") {
        check_deal(&reply, &after);
    }
    is_accepted
}

#[test]
fn every_command_is_answered_in_every_kind_of_game() {
    let mut accepted_anywhere = BTreeSet::from(FOR_TABLES.map(str::to_owned));
    for (kind, boards) in Kind::ALL.into_iter().flat_map(|kind| [(kind, USUAL_BOARDS), (kind, CUSTOM_BOARDS)]) {
        let (mut sent, mut accepted) = (BTreeSet::new(), BTreeSet::new());
        for seed in seeds(4) {
            let mut chatter = Chatter::new(seed * Kind::ALL.len() as u64 + kind as u64);
            let plies = chatter.pick(&[0, 3, 8, 20, 50]);
            let game = chatter.game(boards[seed as usize % boards.len()], plies);
            let script = kind.script(&game, &mut chatter);
            let mut session = None;
            for command in chatter.round() {
                let current = session.get_or_insert_with(|| {
                    println!("{script}");
                    begin(&script)
                });
                if exchange(current, &chatter.line(&command, &game)) {
                    accepted.insert(command.clone());
                }
                // Otherwise most commands would meet a game that an earlier one has ended.
                if NEW_STARTS.contains(&&*command) || chatter.rng.random_bool(0.1) {
                    session = None;
                }
                sent.insert(command);
            }
        }
        assert_eq!(sent, commands(), "{kind:?}");
        assert!(["deal", "beliefs"].iter().all(|&command| accepted.contains(command)), "{kind:?}: {accepted:?}");
        accepted_anywhere.extend(accepted);
    }
    assert_eq!(accepted_anywhere, commands());
}

#[test]
fn a_deal_keeps_the_ranks_that_follow_and_those_that_are_given() {
    for marshal in ["b?+", "b1+"] {
        let position = format!("setposition red a1=rF e4=r1 e6={marshal} i10=b? j10=b? lost blue 2899S");
        let mut session = session_after(["newgame barrage", &position]);
        let deal = |seed| accept(&mut session, &format!("deal {seed}"));
        let deals: BTreeSet<_> = (0..40).map(deal).collect();
        let right = ["i10=bB j10=bF", "i10=bF j10=bB"]
            .map(|rest| format!("record newgame barrage\nrecord setposition red a1=rF e4=r1 e6=b1+ {rest}"));
        assert_eq!(deals, right.into());
    }
}

/// A forked process has a copy of the session, which must not foretell its parent's setups or its siblings'.
#[test]
fn only_a_seed_makes_a_copy_of_the_player_foretell_a_setup() {
    for (seed, is_foretold) in [("<empty>", false), ("7", true)] {
        let mut session = session_after(["newgame classic", &format!("setoption Seed {seed}")]);
        let rules = "classic".parse().unwrap();
        let rows = session.computer().clone().choose_setup(&rules, Side::Red).to_rows(&rules);
        assert_eq!(accept(&mut session, "setup red auto").contains(&rows), is_foretold);
    }
}
