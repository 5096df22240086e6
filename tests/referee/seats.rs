//! Twin games, which differ only in one side's hidden ranks, must look alike from the other side's seat.

use std::cell::RefCell;
use std::collections::BTreeSet;

use stratego::Session;

use crate::deal::{Dealer, Style, dealers, face_down, move_line, opening_lines};
use crate::model::{Model, SIDES, Side, can_move, other, square_name};
use crate::{Tally, accept, session_after};

thread_local! {
    static LOG: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Keeps each thread's log lines for that thread.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        LOG.with_borrow_mut(|log| *log += &format!("log {} {}\n", record.level(), record.args()));
    }

    fn flush(&self) {}
}

/// A game with its start, and the same game with other ranks on the face-down pieces of `hidden`.
fn twins(dealer: &mut Dealer, hidden: Side) -> Option<[(Model, Model); 2]> {
    let (largest, plies) = (dealer.pick(&[6, 12, 40]), dealer.below(16));
    let rules = dealer.rules(largest);
    let start = dealer.start(rules);
    let mut game = start.clone();
    dealer.play_on(&mut game, Style::Fierce, plies);

    let mut twin_start = start.clone();
    let pieces: Vec<_> = face_down(&game, hidden).into_iter().map(|square| game.board[square].unwrap()).collect();
    let mut ranks = dealer.shuffled(pieces.iter().map(|piece| piece.rank));
    for moved in [true, false] {
        for piece in pieces.iter().filter(|piece| piece.moved == moved) {
            let index = ranks.iter().position(|&rank| !moved || can_move(rank)).unwrap();
            twin_start.board[piece.id].as_mut().unwrap().rank = ranks.remove(index);
        }
    }
    let mut twin = twin_start.clone();
    for turn in &game.turns {
        twin.ending().is_none().then(|| twin.play(turn.played))?;
    }
    let are_twins = game.ending().is_none() && twin.ending().is_none() && game.board != twin.board;
    are_twins.then_some([(start, game), (twin_start, twin)])
}

/// Lines with every command, allowed or not. First those that leave the board as it is, then the others.
fn probes(dealer: &mut Dealer, game: &Model, seat: Side) -> (Vec<String>, Vec<String>) {
    let hidden = other(seat);
    let mut looks: Vec<String> = [
        "hello",
        "help",
        "isready",
        "rules",
        "status",
        "captured",
        "history",
        "events",
        "legal",
        "stop",
        "go nodes 40",
        "analyse nodes 40 lines 1",
        "review nodes 1",
        "cancel",
        "abort",
        "claim",
        "patience 60000",
        "name twin",
        "say hello",
        "analyze nodes 0 moves pass",
        "perft 2",
        "undo",
        "draw",
        "adjudicate red timeout",
        "tag Event twins",
        "save twins.stratego",
        "load twins.stratego",
        "import bmV3Z2FtZQ==",
        "setoption Seed 2",
        "setoption Level 4",
        "seat red",
        "seat blue",
        "setposition red a1=rF j10=bF",
        "redo",
        "clock",
        "clock 60000",
        "comment 0 twins",
        "tags",
        "comments",
        "battles",
        "deal",
        "deal 3",
        "table invite",
        "wait 0",
        "offer draw",
        "abort",
        "claim",
        "patience 5",
        "name Ann",
        "say hello",
        "accept",
        "decline",
        "no-such-command",
        "quit",
    ]
    .map(str::to_owned)
    .into();
    for command in ["board", "show", "svg", "position", "record"] {
        looks.extend(["", "red", "blue", "public", "all"].map(|view| format!("{command} {view}")));
    }
    looks.extend(["auto", "hidden", "a1=F auto", "j10=F", "F"].map(|setup| format!("setup {hidden} {setup}")));
    looks.extend(["resign", "odds", "beliefs"].map(|command| format!("{command} {hidden}")));
    looks.extend(SIDES.map(|side| format!("checksetup {side} a1=F")));
    let earlier = dealer.below(game.turns.len() + 1);
    let queries = ["status", "legal", "position", "position all", "board", "record", "go nodes 40", "perft 2"];
    looks.push(format!("at {earlier} analyse nodes 40 lines 1"));
    looks.extend(queries.map(|query| format!("at {earlier} {query}")));
    for square in dealer.shuffled(face_down(game, hidden)).into_iter().take(4) {
        let [from, up, far] = [0, 10, 30].map(|step| square_name((square + step) % 100));
        looks.extend([format!("odds {from}"), format!("legal {from}"), format!("move {from}{up} 1 B")]);
        looks.extend([format!("beliefs {from}"), format!("at {earlier} beliefs {from}")]);
        looks.extend([format!("at {earlier} odds {from}"), format!("at {earlier} legal {from}")]);
        looks.extend([format!("move {from}{up}"), format!("move {from}{far}")]);
    }

    let own_move = if game.to_move == seat { move_line(dealer.choose(game, Style::Fierce)) } else { "pass".to_owned() };
    let others = ["pass", "play nodes 40", "autoplay plies 1 nodes 40", "newgame duel"].map(str::to_owned);
    (looks, [own_move, format!("setup {seat} auto"), format!("resign {seat}")].into_iter().chain(others).collect())
}

fn seated((start, game): &(Model, Model), seat: Side, format: &str) -> Session {
    let mut session = Session::new();
    let moves = game.turns.iter().map(|turn| move_line(turn.played));
    for line in opening_lines(start, &[]).into_iter().chain(moves) {
        accept(&mut session, &line);
    }
    for line in ["setoption Seed 1".to_owned(), format!("seat {seat}")] {
        accept(&mut session, &line);
    }
    session.reply(format!("setoption Format {format}"));
    session
}

/// The reply and the log lines, without the times in `info`.
fn observe(session: &mut Session, line: &str) -> String {
    LOG.take();
    let reply = session.reply(line);
    let mut pieces = reply.split("time");
    let first = pieces.next().unwrap();
    let timeless = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit() || "\": ".contains(c)));
    [first].into_iter().chain(timeless).collect::<Vec<_>>().join("time ") + &LOG.take()
}

#[test]
fn twin_games_look_alike_from_the_seat() {
    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let (mut seen, mut sent) = (Tally::default(), BTreeSet::new());
    for mut dealer in dealers(40) {
        let (seat, format) = (dealer.pick(&SIDES), dealer.pick(&["text", "json"]));
        let Some(twins) = twins(&mut dealer, other(seat)) else { continue };
        let (looks, changes) = probes(&mut dealer, &twins[0].1, seat);
        let is_own_turn = twins[0].1.to_move == seat;
        seen.note(if is_own_turn { "own turn" } else { "other's turn" });
        seen.note(format);
        sent.extend(looks.iter().chain(&changes).map(|line| line.split(' ').next().unwrap().to_owned()));

        let mut sessions = twins.each_ref().map(|twin| seated(twin, seat, format));
        for line in &looks {
            let [one, two] = sessions.each_mut().map(|session| observe(session, line));
            assert_eq!(one, two, "{line}");
            seen.note_if(one.contains("\nlog "), "a log line");
            seen.note_if(one.contains("bestmove") && one.contains("info"), "a search");
        }
        for line in &changes {
            let mut sessions = twins.each_ref().map(|twin| seated(twin, seat, format));
            let [one, two] = sessions.each_mut().map(|session| observe(session, line));
            assert!(!one.contains("info"), "{line}: {one}");
            if line.starts_with("play") && !is_own_turn {
                // The other side's choice is its own, but a choice is all that it may show.
                assert_eq!(one.find("\nlog ").map(|at| &one[at..]), two.find("\nlog ").map(|at| &two[at..]));
            } else if [&one, &two].iter().any(|it| it.contains("attack") || it.contains("result"))
                && line != &changes[2]
            {
                seen.note("a battle or a result");
            } else {
                assert_eq!(one, two, "{line}");
                for line in ["position", "record", "events", "legal", "show public"] {
                    let [one, two] = sessions.each_mut().map(|session| observe(session, line));
                    assert_eq!(one, two, "{line}");
                }
            }
        }
    }
    seen.require(&["own turn", "other's turn", "text", "json", "a log line", "a search"]);
    for help in accept(&mut Session::new(), "help").lines() {
        assert!(sent.contains(help.split(' ').nth(1).unwrap()), "no twin was sent the command of: {help}");
    }
}

#[test]
fn a_record_from_the_seat_replays_to_what_the_seat_sees() {
    for mut dealer in dealers(40) {
        let (rules, seat, plies) = (dealer.rules(8), dealer.pick(&SIDES), dealer.below(40));
        let start = dealer.start(rules);
        let mut game = start.clone();
        dealer.play_on(&mut game, Style::Fierce, plies);
        let mut session = seated(&(start, game), seat, "text");
        let mut replayed = session_after(accept(&mut session, "record").replace("record ", "").lines());
        for line in ["status", "events", "captured", &format!("position {seat}")] {
            assert_eq!(replayed.reply(line), session.reply(line));
        }
    }
}

#[test]
fn only_a_seat_silences_play() {
    let opening = ["setoption Seed 1", "setposition red a1=rF e2=r4 f2=r1 j10=bF a9=b7 b9=b2"];
    assert!(session_after(opening).reply("play nodes 500").starts_with("info "));
    let mut seated = session_after(opening.into_iter().chain(["seat red"]));
    assert!(seated.reply("go nodes 500").starts_with("info "));
    assert!(seated.reply("play nodes 500").starts_with("bestmove "));
}
