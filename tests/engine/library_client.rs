//! The library's `Client`, with a session in this process and with a child.

use std::time::Duration;

use stratego::client::{Error, Message};
use stratego::reply::Info;
use stratego::{Client, Command, GoLimits, Move, Query, Reply, Session, Side};

use crate::common::engine;

fn clients() -> [Client; 2] {
    [Client::in_process(Session::new()).unwrap(), Client::spawn(&mut engine()).unwrap()]
}

fn start_game(client: &mut Client) {
    for side in Side::ALL {
        client.ask(Command::AutoSetup(side, Default::default())).unwrap();
    }
}

fn next(client: &mut Client) -> Message {
    client.receive(Duration::MAX).unwrap().unwrap()
}

#[test]
fn a_client_gets_the_values_that_a_session_gives() {
    let script = "setoption Seed 1\nnewgame quick\nmove a1a2\nsetup red auto\nsetup blue auto\nplay nodes 50\n\
                  board\nodds a1\nevents\ncomment \"two\\u{a}lines\"\ncomments\nrecord\ntable leave";
    for mut client in clients() {
        let mut session = Session::new();
        for command in script.lines().map(|line| line.parse::<Command>().unwrap()) {
            let answer = client.ask(command.clone()).map_err(|error| match error {
                Error::Refused(refusal) => refusal,
                other => panic!("{command}: {other}"),
            });
            assert_eq!(answer, session.ask(&command), "{command}");
        }
    }
}

#[test]
fn a_search_is_watched_and_stopped_and_no_answer_is_lost() {
    for mut client in clients() {
        start_game(&mut client);
        assert_eq!(client.receive(Duration::ZERO).unwrap(), None);
        let go = Command::from(Query::Go(GoLimits::infinite()));
        client.send(go.clone());
        assert!(matches!(next(&mut client), Message::Info(None, Info::Search(info)) if info.depth > 0));
        assert_eq!(client.ask("stop".parse::<Command>().unwrap()).unwrap(), Reply::Done {});
        assert!(matches!(next(&mut client), Message::Answer(None, command, Ok(Reply::Go { .. })) if *command == go));
    }
}

#[test]
fn each_answer_finds_the_command_with_its_id() {
    for mut client in clients() {
        start_game(&mut client);
        let (id, go) = ("hint".parse().unwrap(), Command::from(Query::Go(GoLimits::infinite())));
        client.send_with_id(id, go.clone());
        assert!(matches!(next(&mut client), Message::Info(Some(told), _) if told == id));
        client.send_with_id(id, Query::Status);
        assert_eq!(client.ask(Command::IsReady).unwrap(), Reply::Ready {});
        client.ask(Command::Cancel(Some(id))).unwrap();
        for (sent, code) in [(Query::Status.into(), "id-in-use"), (go, "cancelled")] {
            let Message::Answer(told, command, Err(refusal)) = next(&mut client) else { panic!("{sent}") };
            assert_eq!((told, *command, refusal.code()), (Some(id), sent, code));
        }
    }
}

#[test]
fn an_engine_that_has_gone_is_an_error() {
    for mut client in clients() {
        client.ask(Command::Quit).unwrap();
        assert!(matches!(client.ask(Move::Pass), Err(Error::Ended(_))));
    }
    let missing = Client::spawn(&mut std::process::Command::new("./no-such-engine")).unwrap_err();
    assert!(missing.to_string().starts_with("cannot start \"./no-such-engine\": "), "{missing}");
    let failed = Client::spawn(engine().arg("--no-such-flag").stderr(std::process::Stdio::null())).unwrap_err();
    assert!(matches!(&failed, Error::Ended(exit) if !exit.is_success() && exit.to_string().ends_with('2')), "{failed}");
}

#[cfg(unix)]
#[test]
fn an_engine_that_has_only_text_is_understood_and_a_bad_reply_is_an_error() {
    let script = r"read x; echo error bad-option no; read x; printf 'legal pass\nok\n'; read x; echo ok";
    let mut client = Client::spawn(std::process::Command::new("sh").args(["-c", script])).unwrap();
    assert_eq!(client.ask(Query::Legal(None)).unwrap(), Reply::Legal { moves: vec![Move::Pass] });
    assert!(matches!(client.ask(Query::Status), Err(Error::Unreadable(_))));
}
