//! Several clients and a clock at one table, all in memory.

use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use stratego::hosting::{Context, Next, Signal};
use stratego::table::{Guest, JournalEntry, Place, Table};
use stratego::{Session, Side};

const RED: usize = 0;
const BLUE: usize = 1;
const WATCHER: usize = 2;
const RULES: &str = "classic size=4x4 homerows=1 lakes=off army=159F";

struct Room {
    table: Table,
    clients: Vec<(Session, Guest)>,
    journal: Vec<JournalEntry>,
    now: Duration,
}

impl Room {
    /// A table at which only its opener sits.
    fn open(rules: &str) -> Self {
        let table = Table::open(rules.parse().unwrap(), Some(Side::Red), Duration::ZERO);
        let mut room = Self { table, clients: Vec::new(), journal: Vec::new(), now: Duration::ZERO };
        room.admit(Place::First);
        room
    }

    fn admit(&mut self, place: Place) -> usize {
        let guest = self.table.arrive(place);
        self.clients.push((Session::new(), guest));
        self.clients.len() - 1
    }

    fn fill(&mut self) {
        self.table.seat_invited(Place::Second, self.now).unwrap();
        self.admit(Place::Second);
        self.admit(Place::Spectator);
    }

    /// A game in play, of which everyone has been told.
    fn playing(clock: Option<&str>) -> Self {
        let mut room = Self::open(RULES);
        if let Some(clock) = clock {
            room.accepts(RED, clock);
        }
        room.fill();
        room.accepts(RED, "setup red 159F");
        room.accepts(BLUE, "setup blue 951F");
        for client in [RED, BLUE, WATCHER] {
            room.ask(client, "wait 0");
        }
        room
    }

    /// The reply, with `/` between its lines. A `wait` with no limit that would block gives `blocked`.
    fn ask(&mut self, client: usize, line: &str) -> String {
        let (table, now) = (&mut self.table, self.now);
        let (session, guest) = &mut self.clients[client];
        let context = Context { table: Some((table, guest)), ..Context::alone(now) };
        let answer = match session.step(line.parse().unwrap(), context).0 {
            Next::Answer(answer) => Some(answer),
            Next::Search(search) => {
                let found = search.run(&mut (|| Signal::Closed, drop));
                Some(session.conclude(found, Signal::Open, Context::alone(now)).0)
            }
            Next::Wait(longest) => {
                let signal = if longest.is_some() { Signal::Stop } else { Signal::Open };
                session.news(Context { table: Some((table, guest)), ..Context::alone(now) }, signal).0
            }
            other => panic!("{other:?}"),
        };
        self.journal.extend(table.take_entries());
        answer.map_or("blocked".to_owned(), |answer| session.render(None, &answer).trim_end().replace('\n', " / "))
    }

    #[track_caller]
    fn accepts(&mut self, client: usize, line: &str) {
        let reply = self.ask(client, line);
        assert!(reply.ends_with("ok"), "{line}: {reply}");
    }

    #[track_caller]
    fn refuses(&mut self, client: usize, line: &str, code: &str) {
        let reply = self.ask(client, line);
        assert!(reply.starts_with(&format!("error {code} ")), "{line}: {reply}");
    }

    fn pass_time(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
    }

    /// Rebuilds the table and its guests from what a server and its clients would have kept.
    fn restart(&mut self) {
        self.journal.extend(self.table.take_entries());
        let stored = serde_json::to_string(&self.journal).unwrap();
        self.table = Table::replay(serde_json::from_str::<Vec<JournalEntry>>(&stored).unwrap()).unwrap();
        for (_, guest) in &mut self.clients {
            *guest = serde_json::from_str(&serde_json::to_string(guest).unwrap()).unwrap();
            self.table.come_back(guest);
        }
    }
}

#[test]
fn a_setup_shows_nowhere_until_both_are_in_and_is_then_final() {
    let mut room = Room::open("classic size=4x4 homerows=1 lakes=off army=1F");
    room.fill();
    let looks = ["board", "position", "record", "odds a1", "at 0 position", "captured"];
    let before = [BLUE, WATCHER].map(|client| looks.map(|line| room.ask(client, line)));
    room.accepts(RED, "setup red 1F..");
    room.accepts(RED, "setup red 1..F");
    assert_eq!([BLUE, WATCHER].map(|client| looks.map(|line| room.ask(client, line))), before);
    assert!(!room.ask(BLUE, "show").contains("r?"));

    room.accepts(BLUE, "setup blue auto");
    assert!(room.ask(WATCHER, "position").starts_with("position red a1=r? d1=r? "));
    room.refuses(RED, "setup red 1F..", "already-started");
    room.refuses(BLUE, "setup blue auto", "already-started");
}

#[test]
fn each_ply_is_told_once_and_a_newcomer_hears_them_all() {
    let mut room = Room::playing(None);
    assert_eq!(room.ask(BLUE, "wait"), "blocked");
    room.accepts(RED, "move a1a2");
    assert_eq!(room.ask(RED, "wait"), "blocked");
    // Blue moves with that news unread, so its own move came too early and is told again.
    room.accepts(BLUE, "move c4c3");
    assert_eq!(room.ask(BLUE, "wait"), "undone 0 / ply 1 / moved red a1 a2 / ply 2 / moved blue c4 c3 / turn red / ok");
    assert_eq!(room.ask(BLUE, "wait"), "blocked");

    room.accepts(BLUE, "offer undo");
    room.accepts(RED, "accept");
    room.accepts(RED, "offer draw");
    let expected = "ply 1 / moved red a1 a2 / ply 2 / moved blue c4 c3 / offer blue undo / undone 1 / offer red draw";
    assert_eq!(room.ask(WATCHER, "wait"), format!("{expected} / turn blue / ok"));
    let second_screen = room.admit(Place::Second);
    let story = "ply 1 / moved red a1 a2 / offer red draw / present red / spectators 1 / turn blue / ok";
    assert_eq!(room.ask(second_screen, "wait"), story);
}

#[test]
fn an_offer_lapses_only_when_the_other_player_moves() {
    let mut room = Room::playing(None);
    room.refuses(RED, "offer undo", "nothing-to-undo");
    room.refuses(RED, "offer rematch", "not-over");
    room.accepts(RED, "offer draw");
    room.refuses(RED, "accept", "no-offer");
    room.refuses(WATCHER, "accept", "forbidden");
    room.accepts(RED, "move a1a2");
    room.accepts(BLUE, "decline");
    room.accepts(RED, "offer undo");
    room.accepts(BLUE, "move c4c3");
    room.refuses(BLUE, "accept", "no-offer");

    room.accepts(RED, "offer undo");
    room.accepts(BLUE, "accept");
    assert_eq!(room.ask(RED, "status"), "ply 0 / turn red / ok");
    room.refuses(RED, "setup red 951F", "already-started");
}

#[test]
fn a_rematch_swaps_the_colours_and_keeps_the_clock() {
    let mut room = Room::playing(Some("clock 5000"));
    room.accepts(BLUE, "offer draw");
    room.accepts(BLUE, "resign blue");
    room.refuses(RED, "accept", "no-offer");
    room.refuses(RED, "offer draw", "game-over");
    room.accepts(WATCHER, "record all");
    room.accepts(RED, "offer rematch");
    room.accepts(BLUE, "accept");
    assert_eq!(room.table.take_finished().len(), 1);

    assert!(room.ask(RED, "wait").ends_with("rematch / seat blue / waiting red blue / ok"));
    assert!(room.ask(BLUE, "wait").ends_with("rematch / seat red / waiting red blue / ok"));
    room.refuses(RED, "setup red auto", "forbidden");
    room.refuses(WATCHER, "record all", "forbidden");
    assert_eq!(room.ask(RED, "clock"), "clock red 5000 / clock blue 5000 / ok");
}

#[test]
fn the_clock_charges_what_is_past_the_delay_and_falls_on_the_millisecond() {
    let mut room = Room::playing(Some("clock 1000 inc 50 delay 100"));
    room.refuses(RED, "clock 9000", "forbidden");
    room.pass_time(400);
    assert_eq!(room.ask(WATCHER, "clock"), "clock red 700 / clock blue 1000 / running red / delay 0 / ok");
    room.accepts(RED, "move a1a2");
    room.restart();
    assert_eq!(room.table.deadline(), Some(Duration::from_millis(1500)));
    room.pass_time(1099);
    assert_eq!(room.ask(RED, "wait"), "blocked");
    room.pass_time(1);
    assert_eq!(room.ask(RED, "wait"), "result red timeout / ok");
    room.pass_time(5000);
    assert_eq!(room.ask(RED, "clock"), "clock red 750 / clock blue 0 / ok");
    assert!(room.ask(RED, "record all").contains("record move a1a2 time 400 / record adjudicate red timeout"));
}

#[test]
fn the_computer_sets_up_answers_and_never_plays_a_stale_move() {
    let mut room = Room::open(RULES);
    room.accepts(RED, "table computer 1");
    assert_eq!(room.ask(RED, "setup red 159F"), "setup red 159F / turn red / ok");
    assert!(room.ask(RED, "go nodes 10").starts_with("bestmove "));
    assert!(room.table.computer_task(room.now).is_none());

    room.accepts(RED, "move a1a2");
    let stale = room.table.computer_task(room.now).unwrap().run(|| true);
    assert_eq!(room.ask(RED, "offer undo"), "turn red / ok");
    room.accepts(RED, "move b1b2");
    room.table.play_computer(stale, room.now);
    assert_eq!(room.ask(RED, "history"), "history b1b2 / ok");
    let fresh = room.table.computer_task(room.now).unwrap().run(|| true);
    room.table.play_computer(fresh, room.now);
    assert!(room.ask(RED, "status").starts_with("ply 2 "));
}

#[test]
fn a_repeated_offer_is_no_news_and_a_declined_one_waits_for_the_next_turn() {
    let mut room = Room::playing(None);
    (0..2000).for_each(|_| room.accepts(RED, "offer draw"));
    assert_eq!(room.ask(BLUE, "wait"), "offer red draw / turn red / ok");
    room.accepts(BLUE, "decline");
    room.refuses(RED, "offer draw", "too-early");
    room.accepts(RED, "move a1a2");
    room.accepts(RED, "offer draw");
    assert_eq!(room.ask(BLUE, "offer draw"), "result draw agreement / ok");
}

#[test]
fn an_answer_is_to_the_offer_that_was_read() {
    let mut room = Room::playing(None);
    for (client, line) in [(RED, "move a1a2"), (BLUE, "move c4c3"), (RED, "offer undo"), (RED, "offer draw")] {
        room.accepts(client, line);
    }
    room.refuses(BLUE, "accept", "syntax");
    room.refuses(BLUE, "accept rematch", "no-offer");
    // After this the takeback would go back to another ply.
    room.accepts(RED, "move a2a3");
    room.refuses(BLUE, "accept undo", "no-offer");
    assert!(room.ask(WATCHER, "wait").ends_with("moved red a2 a3 / lapsed red undo / turn blue / ok"));
}

#[test]
fn a_bare_accept_is_not_for_an_offer_that_has_taken_the_place_of_the_one_that_was_read() {
    let mut room = Room::playing(None);
    for (client, line) in [(RED, "move a1a2"), (BLUE, "move c4c3"), (RED, "offer undo"), (BLUE, "wait")] {
        room.accepts(client, line);
    }
    room.accepts(RED, "move a2a3");
    room.accepts(RED, "offer draw");
    room.refuses(BLUE, "accept", "no-offer");
    room.accepts(BLUE, "wait");
    assert_eq!(room.ask(BLUE, "accept"), "result draw agreement / ok");
}

#[test]
fn a_loss_cannot_be_put_on_another_name() {
    let mut room = Room::playing(None);
    for line in ["name An", "name Ann", "move a1a2", "name Cat", "name \"\"", "resign red"] {
        room.accepts(RED, line);
    }
    assert_eq!(room.ask(BLUE, "tags"), "tag Red \"Ann\" / ok");
}

#[test]
fn a_flood_of_setups_or_chat_is_refused_and_the_game_goes_on() {
    let mut room = Room::open(RULES);
    room.fill();
    (0..1000).for_each(|_| room.accepts(RED, "setup red 159F"));
    room.refuses(RED, "setup red 159F", "limit");
    room.refuses(RED, &format!("name {}", "é".repeat(65)), "limit");
    let longest = format!("say {}", "é".repeat(500));
    room.refuses(WATCHER, &format!("{longest}e"), "limit");
    (0..10).for_each(|_| room.accepts(WATCHER, &longest));
    let another = room.admit(Place::Spectator);
    room.refuses(another, "say more", "limit");
    let said = (0..2000).take_while(|_| {
        room.pass_time(2000);
        room.ask(WATCHER, &longest) == "ok"
    });
    assert_eq!(said.count() + 10, (1 << 20) / 1064);
    room.accepts(BLUE, "say hello");
    assert_eq!(room.ask(BLUE, "setup blue 951F"), "setup blue 951F / turn red / ok");
    assert!(!room.ask(RED, "wait").contains("said public"));
}

#[test]
fn a_clock_first_runs_once_its_side_has_been_present() {
    let mut room = Room::open(RULES);
    room.accepts(RED, "clock 500");
    room.accepts(RED, "setposition blue a1=rF b1=r1 c4=b1 d4=bF");
    room.pass_time(1_000_000_000);
    room.restart();
    assert_eq!(room.ask(RED, "clock"), "clock red 500 / clock blue 500 / ok");
    room.refuses(RED, "claim", "too-early");
    room.fill();
    room.accepts(BLUE, "status");
    room.pass_time(499);
    room.restart();
    assert_eq!(room.ask(RED, "clock"), "clock red 500 / clock blue 1 / running blue / ok");

    let mut room = Room::open(RULES);
    room.accepts(RED, "clock 500");
    room.accepts(RED, "setup red 159F");
    room.table.depart(&room.clients[RED].1);
    room.fill();
    room.accepts(BLUE, "setup blue 951F");
    room.pass_time(599_999);
    room.refuses(BLUE, "claim", "too-early");
    room.pass_time(1);
    assert_eq!(room.ask(BLUE, "claim"), "result blue abandonment / ok");
}

#[test]
fn the_time_that_storing_takes_is_charged_to_nobody() {
    let mut room = Room::playing(Some("clock 1000"));
    room.accepts(RED, "move a1a2");
    room.pass_time(150);
    room.table.excuse(Duration::from_millis(150));
    room.pass_time(30);
    room.accepts(BLUE, "move c4c3");
    room.restart();
    assert_eq!(room.ask(RED, "clock"), "clock red 1000 / clock blue 970 / running red / ok");
}

#[test]
fn a_takeback_brings_no_abort_back() {
    let mut room = Room::playing(None);
    for (client, line) in [(RED, "move a1a2"), (BLUE, "move c4c3"), (RED, "offer undo"), (BLUE, "accept")] {
        room.accepts(client, line);
    }
    room.refuses(RED, "abort", "already-started");
    room.refuses(RED, "table invite", "forbidden");
}

/// The events of each ply in some replies, as a client would keep them that asks for nothing but `wait`.
fn follow(plies: &mut Vec<Vec<String>>, reply: &str, is_own_move: bool) {
    plies.extend(is_own_move.then(Vec::new));
    for line in reply.split(" / ") {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("ply", number) => {
                plies.push(Vec::new());
                assert_eq!(number, plies.len().to_string(), "{reply}");
            }
            ("undone", ply) => plies.truncate(ply.parse().unwrap()),
            ("rematch", _) => plies.clear(),
            ("reveal" | "remove" | "moved", _) => plies.last_mut().unwrap().push(line.to_owned()),
            _ => {}
        }
    }
}

#[test]
fn the_replies_taken_in_order_always_give_the_right_board() {
    let lines = [
        "setup red 159F",
        "setup blue 951F",
        "offer undo",
        "offer undo",
        "accept undo",
        "accept undo",
        "offer rematch",
        "wait 0",
    ];
    let mut retold = 0;
    for seed in 0..100 {
        let (mut room, mut rng) = (Room::playing(None), ChaCha12Rng::seed_from_u64(seed));
        let mut boards = vec![Vec::new(); 3];
        for _ in 0..200 {
            if boards.len() < 6 && rng.random_bool(0.03) {
                room.admit(*[Place::First, Place::Second, Place::Spectator].choose(&mut rng).unwrap());
                boards.push(Vec::new());
            }
            let client = rng.random_range(0..boards.len());
            let a_move = room.table.game().legal_moves().choose(&mut rng).copied().filter(|_| rng.random_bool(0.5));
            let line = a_move.map_or_else(|| lines.choose(&mut rng).unwrap().to_string(), |it| format!("move {it}"));
            let reply = room.ask(client, &line);
            follow(&mut boards[client], &reply, a_move.is_some() && reply.ends_with("ok"));
            if line == "wait 0" {
                let mut truth = Vec::new();
                follow(&mut truth, &room.ask(client, "events"), false);
                assert_eq!(boards[client], truth, "seed {seed}");
                retold += usize::from(reply.contains("undone") && reply.contains("ply"));
            }
        }
    }
    assert!(retold > 100, "{retold}");
}

/// Whatever the clients do, a table that is rebuilt after every command answers as one that never is.
#[test]
fn a_restart_changes_no_reply() {
    let lines = [
        "setup red 159F",
        "setup blue 951F",
        "offer draw",
        "offer undo",
        "offer rematch",
        "accept",
        "accept",
        "decline",
        "accept undo",
        "name Ann",
        "say hello",
        "table",
        "resign red",
        "wait",
        "wait",
        "clock",
        "record",
        "at 1 position",
    ];
    let mut heard = String::new();
    for seed in 0..40 {
        let mut rng = ChaCha12Rng::seed_from_u64(seed);
        let mut rooms = [(); 2].map(|()| Room::playing(Some("clock 3000 inc 20")));
        for _ in 0..150 {
            let client = rng.random_range(RED..=WATCHER);
            let legal = rooms[0].table.game().legal_moves();
            let a_move = legal.choose(&mut rng).filter(|_| rng.random_bool(0.4));
            let line = a_move.map_or_else(|| lines.choose(&mut rng).unwrap().to_string(), |it| format!("move {it}"));
            let pause = rng.random_range(0..200);
            rooms[1].restart();
            let [steady, restarted] = rooms.each_mut().map(|room| {
                room.pass_time(pause);
                room.ask(client, &line)
            });
            assert_eq!(steady, restarted, "{line}");
            heard += &steady;
        }
    }
    for word in ["attack", "undone", "declined", "rematch / seat", "lapsed", "said", "named", "timeout", "agreement"] {
        assert!(heard.contains(word), "{word}");
    }
}
