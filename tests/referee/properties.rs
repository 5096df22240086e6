//! Promises that hold in every game, checked on the engine alone.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use stratego::{Rank, Session};

use crate::deal::{Dealer, dealers, opening_lines};
use crate::model::square_name;
use crate::transcript::{closes_reply, split_replies};
use crate::{Tally, accept, serve, session_after};

fn random_start(dealer: &mut Dealer) -> Session {
    let rules = dealer.rules(6);
    session_after(opening_lines(&dealer.start(rules), &[]))
}

fn words_of(session: &mut Session, line: &str) -> Vec<String> {
    accept(session, line).split(' ').skip(1).map(str::to_owned).collect()
}

/// Plays a random move and returns the reply, unless the game is over.
fn step(dealer: &mut Dealer, session: &mut Session) -> Option<String> {
    let moves = words_of(session, "legal");
    (!moves.is_empty()).then(|| accept(session, &format!("move {}", dealer.pick(&moves))))
}

/// All that a client can see.
fn state(session: &mut Session) -> [String; 6] {
    ["status", "position", "legal", "captured", "events", "record"].map(|query| session.reply(query))
}

#[test]
fn legal_lists_exactly_the_moves_that_are_accepted() {
    for mut dealer in dealers(20) {
        let mut session = random_start(&mut dealer);
        (0..dealer.below(12)).for_each(|_| drop(step(&mut dealer, &mut session)));
        let pieces = words_of(&mut session, "position").split_off(1);
        let moves = pieces.iter().flat_map(|piece| {
            let from = piece.split('=').next().unwrap();
            (0..100).map(move |to| format!("{from}{}", square_name(to)))
        });
        let listed = words_of(&mut session, "legal");
        let is_accepted = |played: &String| {
            session.reply(format!("move {played}")).ends_with("ok\n") && !accept(&mut session, "undo").is_empty()
        };
        assert_eq!(moves.chain(["pass".to_owned()]).filter(is_accepted).collect::<Vec<_>>(), listed);
    }
}

#[test]
fn undo_restores_everything() {
    for mut dealer in dealers(25) {
        let mut session = random_start(&mut dealer);
        let mut states = vec![state(&mut session)];
        while states.len() < 20 && step(&mut dealer, &mut session).is_some() {
            states.push(state(&mut session));
        }
        if !session.reply("resign red").ends_with("ok\n") {
            states.pop();
        }
        while !states.is_empty() {
            let steps = 1 + dealer.below(states.len().min(3));
            accept(&mut session, &format!("undo {steps}"));
            assert_eq!(state(&mut session), states.split_off(states.len() - steps)[0]);
        }
        assert!(session.reply("undo").starts_with("error nothing-to-undo "));
    }
}

#[test]
fn events_alone_rebuild_the_board() {
    let board_of = |session: &mut Session| -> BTreeMap<String, String> {
        let cell = |word: &String| word.split_once('=').map(|(square, piece)| (square.into(), piece[..2].into()));
        words_of(session, "position public").iter().filter_map(cell).collect()
    };
    let mut seen = Tally::default();
    for mut dealer in dealers(40) {
        let mut session = random_start(&mut dealer);
        let mut board = board_of(&mut session);
        let glyph = |name: &str| name.parse::<Rank>().unwrap().glyph().to_string();
        for _ in 0..25 {
            let Some(reply) = step(&mut dealer, &mut session) else { break };
            for line in reply.lines() {
                match line.split(' ').collect::<Vec<_>>()[..] {
                    ["reveal", _, square, rank] => board.get_mut(square).unwrap().replace_range(1.., &glyph(rank)),
                    ["remove", _, square, _] => drop(board.remove(square).unwrap()),
                    ["moved", _, from, to] => {
                        let piece = board.remove(from).unwrap();
                        assert_eq!(board.insert(to.to_owned(), piece), None);
                    }
                    _ => continue,
                }
                seen.note(line.split(' ').next().unwrap());
            }
            assert_eq!(board, board_of(&mut session));
        }
    }
    seen.require(&["reveal", "remove", "moved"]);
}

/// A line that is a command, or close to one. None starts a long search.
fn garbled_line(dealer: &mut Dealer) -> Vec<u8> {
    const LINES: [&str; 23] = [
        "move a4a5",
        "move e5 e6 spy 1",
        "pass",
        "newgame duel twosquare=2",
        "setup red auto",
        "setup blue hidden",
        "setup blue a10=F auto",
        "setup red 1F......../..........",
        "setposition red a1=rF a4=r9+ j10=bF j9=b9*",
        "setposition red a1=rF a2=r1 j10=b? j9=b?+ lost blue 28899SBB",
        "newgame quick size=8x6 homerows=2 lakes=c3,f4 bluearmy=19F bombs=once",
        "checksetup red 1, 9, F ....... / ..........",
        "undo 2",
        "resign red",
        "adjudicate draw timeout",
        "tag Event \"a \\u{41}\"",
        "odds a1",
        "legal a4",
        "events 1",
        "import bmV3Z2FtZQpwYXNzCg==",
        "setoption name Level value 9",
        "record blue",
        "help move",
    ];
    const STRAYS: [&[u8]; 12] = [
        b" ",
        b"\t",
        b"\r",
        b"#",
        b"\"",
        b"=",
        b"\0",
        b"\x1b",
        b"\xff",
        "é\u{2028}".as_bytes(),
        b"\xef\xbb\xbf",
        b"99999999999999999999",
    ];
    let mut line = dealer.pick(&LINES).as_bytes().to_vec();
    for _ in 0..dealer.pick(&[0, 0, 1, 1, 2, 5]) {
        let start = dealer.below(line.len() + 1);
        let end = (start + dealer.pick(&[0, 1, 3, 40])).min(line.len());
        let byte = [dealer.below(256) as u8];
        let stray = if dealer.chance(0.3) && byte != *b"\n" { &byte } else { dealer.pick(&STRAYS) };
        line.splice(start..end, stray.iter().copied());
    }
    line
}

#[test]
fn a_refused_line_changes_nothing() {
    let mut seen = Tally::default();
    for mut dealer in dealers(30) {
        let mut session = random_start(&mut dealer);
        accept(&mut session, "setoption Seed 1");
        let mut before = state(&mut session);
        for _ in 0..25 {
            let line = garbled_line(&mut dealer);
            let (reply, after) = (session.reply(&line), state(&mut session));
            if let Some(error) = reply.strip_prefix("error ") {
                assert_eq!(before, after, "{}", line.escape_ascii());
                seen.note(error.split(' ').next().unwrap());
            }
            before = after;
        }
    }
    seen.require(&["syntax", "unknown-command", "bad-setup", "bad-position", "illegal-move", "nothing-to-undo"]);
}

#[test]
fn any_bytes_get_one_reply_for_each_command() {
    let is_command = |line: &[u8]| {
        let Ok(text) = str::from_utf8(line) else { return true };
        let words = text.strip_prefix('\u{feff}').unwrap_or(text).trim_ascii_end().trim_start_matches([' ', '\t']);
        !words.is_empty() && !words.starts_with('#')
    };
    for mut dealer in dealers(30) {
        let mut script = Vec::new();
        for _ in 0..60 {
            script.extend(garbled_line(&mut dealer));
            script.push(b'\n');
        }
        script.extend((0..600).map(|_| dealer.below(256) as u8));
        let output = serve(script.clone());
        let replies = split_replies(&output);
        assert_eq!(replies.len(), script.split(|&byte| byte == b'\n').filter(|line| is_command(line)).count());
        for reply in replies {
            let (last, data) = reply.split_last().unwrap();
            assert!(closes_reply(last) && (*last == "ok" || data.is_empty()), "{reply:?}");
            assert!(data.iter().all(|line| !line.starts_with("ok") && !line.starts_with("error")), "{reply:?}");
            for line in reply {
                assert!(!line.contains(char::is_control) && !line.contains("  ") && line.trim() == line, "{line:?}");
            }
        }
    }
}

#[test]
fn replies_to_input_that_is_ready_are_written_together() {
    struct Counter(usize);

    impl Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += 1;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut writes = Counter(0);
    Session::new().serve(Cursor::new("isready\n".repeat(1000)), &mut writes).unwrap();
    assert_eq!(writes.0, 1);
}
