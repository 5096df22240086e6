//! A frontend that plays you against the computer, and never reads or writes a line of the protocol.
//!
//! ```sh
//! cargo run --example frontend                          # a session in this process
//! cargo run --example frontend -- stratego              # an engine as a child process
//! cargo run --example frontend -- http://127.0.0.1:...  # a table, at the address that `stratego web` printed
//! ```

use std::error::Error;
use std::time::Duration;
use std::{env, io, process};

use stratego::client::Message;
use stratego::reply::{Events, News, PieceAt};
use stratego::{
    Action, Client, Command, GoLimits, Move, Query, Reply, Rules, Ruleset, Seat, Session, Side, Status, TableCommand,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const YOU: Side = Side::Red;
/// How long the window may go without being drawn.
const FRAME: Duration = Duration::from_millis(16);

fn main() -> Result<()> {
    let rules = Rules::new(Ruleset::Quick);
    let (client, enemys_turn) = match env::args().nth(1) {
        Some(address) if address.starts_with("http") => at_table(Client::connect(&address)?, rules)?,
        Some(engine) => alone(Client::spawn(&mut process::Command::new(engine))?, rules)?,
        None => alone(Client::in_process(Session::new())?, rules)?,
    };
    println!("{}", play(client, &enemys_turn, ask_person)?);
    Ok(())
}

/// Begins a game of the client's own. Returns the command that brings the enemy's move.
fn alone(mut client: Client, rules: Rules) -> Result<(Client, Command)> {
    client.ask(Command::Seat(Seat { side: YOU, casual: false }))?;
    client.ask(rules)?;
    client.ask(Command::AutoSetup(YOU.other(), Default::default()))?;
    Ok((client, Command::Play(GoLimits::nodes(20_000))))
}

/// The same at a table, where the enemy moves by itself.
fn at_table(mut client: Client, rules: Rules) -> Result<(Client, Command)> {
    client.ask(TableCommand::Open(Some(YOU), rules.into()))?;
    client.ask(TableCommand::Computer(3.to_string()))?;
    Ok((client, Command::Wait(None)))
}

fn play(mut client: Client, enemys_turn: &Command, mut choose: impl FnMut(&[Move]) -> Option<Move>) -> Result<Status> {
    client.ask(Command::AutoSetup(YOU, Default::default()))?;
    loop {
        let Reply::Status { status, .. } = client.ask(Query::Status)? else { return Err("no status".into()) };
        match status {
            Status::Over(_) => return Ok(status),
            Status::Turn(YOU) => {
                draw_board(&mut client)?;
                let Reply::Legal { moves } = client.ask(Query::Legal(None))? else { return Err("no moves".into()) };
                show_events(&client.ask(choose(&moves).map_or(Action::Resign(YOU), Action::from))?);
            }
            _ => {
                client.send(enemys_turn.clone());
                show_events(&await_reply(&mut client)?);
            }
        }
    }
}

/// A window would handle its events and draw itself on each round of this loop.
fn await_reply(client: &mut Client) -> Result<Reply> {
    loop {
        if let Some(Message::Answer(_, _, answer)) = client.receive(FRAME)? {
            return Ok(answer?);
        }
    }
}

fn draw_board(client: &mut Client) -> Result<()> {
    let Reply::Board { rows, .. } = client.ask(Query::Board(None))? else { return Err("no board".into()) };
    for row in rows {
        let glyph = |piece: PieceAt| piece.rank.map_or('?', |name| name.rank.glyph());
        println!("{}", row.into_iter().flat_map(|square| [square.map_or('.', glyph), ' ']).collect::<String>());
    }
    Ok(())
}

fn show_events(reply: &Reply) {
    let show = |events: &Events| events.iter().for_each(|event| println!("{event:?}"));
    match reply {
        Reply::Move { events, .. } | Reply::Play { events, .. } => show(events),
        Reply::Wait { news, .. } => {
            for item in news {
                if let News::Ply { events, .. } = item {
                    show(events);
                }
            }
        }
        _ => {}
    }
}

/// The end of input resigns.
fn ask_person(moves: &[Move]) -> Option<Move> {
    println!("Your move: {}", moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "));
    let typed = io::stdin().lines().map_while(io::Result::ok);
    typed.filter_map(|line| line.trim().parse().ok()).find(|played| moves.contains(played))
}

#[test]
fn a_game_is_played_to_its_end() -> Result<()> {
    let (client, enemys_turn) = alone(Client::in_process(Session::new())?, "quick maxplies=4".parse()?)?;
    let status = play(client, &enemys_turn, |moves| moves.first().copied())?;
    assert!(matches!(status, Status::Over(outcome) if outcome.reason != stratego::Reason::RESIGNATION));
    Ok(())
}
