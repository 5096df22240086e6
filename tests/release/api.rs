//! A program that uses every name that the release's manual shows, and the game's types that they lead to.
//!
//! Never edit it to suit a change: `scripts/check-release` builds it against the release too.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::DerefMut;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{env, fs, io, process};

use stratego::arena::Match;
use stratego::{Agent, Ahead, Candidate, Computer, Limits, Lines, Observer, Progress, Record, Refusal};
use stratego::{
    Army, BattleResult, Defuser, Event, Game, IllegalMove, Move, MoveError, MoveList, Outcome, PhaseError, Piece, Ply,
    Position, PositionError, Rank, Reason, Rule, Rules, RulesError, Ruleset, Session, Setup, SetupError, Side, Square,
    Status, Tie, View, Viewer,
};

fn main() {
    squares_and_pieces();
    rules();
    outcomes();
    starts();
    play();
    blind_play();
    errors();
    sessions();
    notation().unwrap();
    playouts();
    computer().unwrap();
    matches().unwrap();
    records().unwrap();
    stopped_session();
}

/// Compiles only if each type has the traits, and those that the compiler gave every released type.
macro_rules! assert_traits {
    ($($kind:ty),+ => $($traits:tt)+) => {
        const _: () = {
            const fn has<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + $($traits)+>() {}
            $(has::<$kind>();)+
        };
    };
}

assert_traits!(Army, BattleResult, Defuser, Event, IllegalMove, Move, Piece, Rank => Copy + Eq + Hash);
assert_traits!(Rule, Rules, Ruleset, Side, Square, Tie, Viewer => Copy + Eq + Hash);
assert_traits!(MoveError, PhaseError, Ply, RulesError => Copy + Eq);
assert_traits!(Outcome, Reason => Clone + Eq + Hash);
assert_traits!(Position, PositionError, Setup, SetupError, Status => Clone + Eq);
assert_traits!(Game, MoveList, View<'static> => Clone);
assert_traits!(Move, Rank, Square => Ord);
assert_traits!(Army, Game, MoveList, Rules, Ruleset => Default);
assert_traits!(Move, Outcome, Position, Reason, Rules, Side, Square, Status => Display);
assert_traits!(IllegalMove, MoveError, PhaseError, PositionError, RulesError, SetupError => Error);
assert_traits!(MoveList => DerefMut<Target = [Move]>);
assert_traits!(MoveError => From<PhaseError> + From<IllegalMove>);
assert_traits!(SetupError => From<PhaseError>);

const _: () = {
    const fn has<T: Debug + Default + Send + Sync + Unpin>() {}
    has::<Session>();
};

// The functions that are `const` stay so.
const A1: Square = Square::new(0, 0).unwrap();
const A4: Square = Square::new(0, 3).unwrap();
const A7: Square = Square::new(0, 6).unwrap();
const J10: Square = Square::new(9, 9).unwrap();
const CLASSIC: Rules = Rules::new(Ruleset::Classic);
const _: (u8, u8, Side) = (A1.column(), A1.row(), Side::Red.other());
const _: (bool, char, &str) = (Rank::Spy.can_move(), Rank::Spy.glyph(), Ruleset::Duel.name());
const _: (Ruleset, &Army, &str) = (CLASSIC.ruleset(), CLASSIC.army(), CLASSIC.rank_name(Rank::Miner));
const _: Piece = Piece::new(Side::Red, None);
const _: [Outcome; 2] = [Outcome::win(Side::Red, Reason::TIMEOUT), Outcome::draw(Reason::AGREEMENT)];
const fn side_and_move(ply: &Ply) -> (Side, Move) {
    (ply.side(), ply.played())
}

const RUN: Move = Move::Piece { from: A4, to: A7 };

/// Collects an iterator that can be cloned, and that borrows nothing.
fn owned<T>(items: impl Iterator<Item = T> + Clone + Send + Sync + 'static) -> Vec<T> {
    items.collect()
}

fn squares_and_pieces() {
    assert_eq!((A4.column(), A4.row(), Square::new(10, 0)), (0, 3, None));
    assert_eq!((owned(Square::all()).len(), Square::all().next_back()), (100, Some(J10)));
    assert_eq!(format!("{A1} {J10:?} {RUN} {}", Move::Pass), "a1 j10 a4a7 pass");

    let sides: [Side; 2] = Side::ALL;
    let numbers = sides.map(|side| match side {
        Side::Red | Side::Blue => side as usize,
    });
    assert_eq!((numbers, sides.map(Side::other)), ([0, 1], [Side::Blue, Side::Red]));

    use Rank::*;
    let ranks = [Marshal, General, Colonel, Major, Captain, Lieutenant, Sergeant, Miner, Scout, Spy, Bomb, Flag];
    assert_eq!(String::from_iter(ranks.map(Rank::glyph)), "123456789SBF");
    assert!(ranks.is_sorted() && ranks.iter().map(|&rank| rank as usize).eq(0..12));
    assert_eq!([Spy, Bomb].map(Rank::can_move), [true, false]);

    let Piece { side, rank, moved, face_up, .. } = Piece::new(Side::Blue, Some(Spy));
    assert_eq!((side, rank, moved, face_up), (Side::Blue, Some(Spy), false, false));

    let army: Army = [Flag, Scout, Scout].into_iter().collect();
    assert_eq!((army.count(Scout), army.size(), owned(army.pieces())), (2_usize, 3_usize, vec![Scout, Scout, Flag]));
}

fn small_rules() -> Rules {
    let army = [Rank::Marshal, Rank::Scout, Rank::Flag].into_iter().collect();
    Rules::custom(Ruleset::Classic, [Rule::Army(army), Rule::Passing(true)]).unwrap()
}

fn rules() {
    use Ruleset::*;
    let released = [Basic, Basic40, Classic, Barrage, Duel, Ucc2012];
    let all: &'static [Ruleset] = Ruleset::ALL;
    assert!(all.starts_with(&released) && released.iter().map(|&ruleset| ruleset as usize).eq(0..6));
    assert_eq!(released.map(Ruleset::name).join(" "), "basic basic40 classic barrage duel ucc2012");
    assert_eq!((Ruleset::default(), Rules::default()), (Basic, Rules::new(Basic)));

    let keys = [
        Rule::Army(*small_rules().army()),
        Rule::HomeRows(2_u32),
        Rule::Lakes(false),
        Rule::Passing(true),
        Rule::Defuser(Defuser::Spy),
        Rule::ScoutStrike(false),
        Rule::Tie(Tie::Attacker),
        Rule::DefenderAdvances(true),
        Rule::TwoSquare(5_u32),
        Rule::Chase(false),
        Rule::FlagMate(true),
        Rule::MaxQuiet(50_u32),
        Rule::MaxPlies(200_u32),
        Rule::First(Side::Blue),
    ];
    let rules = Rules::custom(Classic, keys).unwrap();
    assert!(owned(rules.keys()).starts_with(&keys));
    assert_eq!(Rules::custom(Classic, rules.keys()), Ok(rules));
    assert_eq!((rules.ruleset(), rules.rank_name(Rank::Miner)), (Classic, "soldier"));
    assert_eq!(small_rules().to_string(), "classic army=19F passing=on");

    let usual = owned(CLASSIC.keys());
    for rule in [Rule::Lakes(true), Rule::Defuser(Defuser::Miner), Rule::Tie(Tie::Both)] {
        assert!(usual.contains(&rule));
    }
    assert_eq!(owned(CLASSIC.home_squares(Side::Red))[0], A4);
    assert_eq!(Square::all().filter(|&square| CLASSIC.is_lake(square)).count(), 8);

    let results = [Rank::Marshal, Rank::Major, Rank::Spy].map(|defender| match CLASSIC.battle(Rank::Spy, defender) {
        result @ (BattleResult::Win | BattleResult::Loss | BattleResult::Tie) => result as usize,
    });
    assert_eq!(results, [0, 1, 2]);
    assert_eq!([Defuser::Miner as u8, Defuser::Spy as u8, Tie::Both as u8, Tie::Attacker as u8], [0, 1, 0, 1]);
}

fn outcomes() {
    for (reason, word) in [
        (Reason::FLAG_CAPTURED, "flag-captured"),
        (Reason::NO_MOVES, "no-moves"),
        (Reason::FLAG_UNDEFENDED, "flag-undefended"),
        (Reason::QUIET_LIMIT, "quiet-limit"),
        (Reason::MOVE_LIMIT, "move-limit"),
        (Reason::RESIGNATION, "resignation"),
        (Reason::AGREEMENT, "agreement"),
        (Reason::TIMEOUT, "timeout"),
        (Reason::ILLEGAL_MOVE, "illegal-move"),
        (Reason::DISCONNECT, "disconnect"),
        (Reason::BAD_SETUP, "bad-setup"),
    ] {
        assert_eq!(reason.as_str(), word);
        assert_eq!(Reason::new(word), Some(reason));
    }
    let Outcome { winner, reason, .. } = Outcome::win(Side::Red, Reason::TIMEOUT);
    assert_eq!((winner, reason), (Some(Side::Red), Reason::TIMEOUT));
    assert_eq!(Status::Over(Outcome::draw(Reason::AGREEMENT)).to_string(), "result draw agreement");
}

/// A scout on each side's a-file, with its marshal and flag beside it.
fn setup(side: Side) -> Setup {
    let row = if side == Side::Red { A4.row() } else { A7.row() };
    let squares = (0..).map_while(|column| Square::new(column, row));
    Setup::new(side, squares.zip([Rank::Scout, Rank::Marshal, Rank::Flag]))
}

fn starts() {
    let (red, blue) = (setup(Side::Red), setup(Side::Blue));
    assert_eq!(red.side(), Side::Red);
    let position = Position::new(Side::Blue, red.pieces().chain(blue.pieces()));
    assert_eq!(position.piece_at(A4), Some(Piece::new(Side::Red, Some(Rank::Scout))));

    let Position { turn, pieces, .. } = position.clone();
    let pieces: Vec<(Square, Piece)> = pieces;
    assert_eq!((turn, pieces.len()), (Side::Blue, 6));

    let game: Result<Game, PositionError> = Game::from_position(small_rules(), position.clone());
    assert_eq!(game.unwrap().view(Viewer::All).position(), position);
    assert_eq!(Game::default().status(), Status::Waiting(&Side::ALL));
}

fn play() {
    let mut game = Game::new(small_rules());
    for side in Side::ALL {
        assert_eq!(game.set_up(setup(side)), Ok::<_, SetupError>(()));
    }
    assert_eq!((game.rules(), game.status(), game.outcome()), (&small_rules(), Status::Turn(Side::Red), None));
    let moves: MoveList = game.legal_moves();
    assert!(moves.contains(&RUN) && moves.contains(&Move::Pass));

    let passed: Result<Ply, MoveError> = game.play(Move::Pass);
    assert!(matches!(owned(passed.unwrap().events())[..], [Event::Passed { side: Side::Red, .. }]));
    assert_eq!(game.undo(1_usize), Ok::<_, PhaseError>(()));

    let tie = game.play(RUN).unwrap();
    assert_eq!((side_and_move(&tie), tie.ranks()), ((Side::Red, RUN), Some((Rank::Scout, Rank::Scout))));
    let events = owned(tie.events());
    let Event::Attack { side, from, to, attacker, defender, result, .. } = events[0] else { panic!("{events:?}") };
    assert_eq!((side, from, to, result), (Side::Red, A4, A7, BattleResult::Tie));
    assert_eq!(Some((attacker, defender)), tie.ranks());
    assert!(matches!(events[1], Event::Reveal { side: Side::Red, square: A4, rank: Rank::Scout, .. }));
    assert!(matches!(events[4], Event::Remove { side: Side::Blue, square: A7, rank: Rank::Scout, .. }));

    let step = game.play(Move::Piece { from: Square::new(1, 6).unwrap(), to: A7 }).unwrap();
    assert!(matches!(owned(step.events())[..], [Event::Moved { side: Side::Blue, from: _, to: A7, .. }]));
    assert_eq!(game.history(), [tie, step]);
    views(&game);

    let outcome = Outcome::win(Side::Blue, Reason::RESIGNATION);
    assert_eq!(game.declare(outcome.clone()), Ok::<_, PhaseError>(()));
    assert_eq!(game.outcome(), Some(&outcome));
}

fn views(game: &Game) {
    let view: View<'_> = game.view(Viewer::Player(Side::Red));
    assert_eq!(view.status(), &Status::Turn(Side::Red));
    assert_eq!(view.piece_at(A7).map(|piece| (piece.rank, piece.moved)), Some((None, true)));
    assert_eq!(view.captured(Side::Blue), Army::from_iter([Rank::Scout]));
    assert_eq!(*view.legal_moves(), *game.legal_moves());
    assert_eq!(view.odds(A7), vec![(Rank::Marshal, 1.0_f64)]);
    // These outlive the view that gave them.
    let rules: &Rules = game.view(Viewer::Public).rules();
    let history: &[Ply] = game.view(Viewer::Public).history();
    assert_eq!((rules, history), (game.rules(), game.history()));
}

fn blind_play() {
    let mut game = Game::new(small_rules());
    game.set_up(setup(Side::Red)).unwrap();
    game.set_up(Setup::hidden(Side::Blue, setup(Side::Blue).pieces().map(|(square, _)| square))).unwrap();
    assert_eq!(Side::ALL.map(|side| game.knows(side)), [true, false]);
    assert_eq!(game.play(RUN), Err(MoveError::RanksNeeded));
    assert_eq!(game.play_attack(RUN, Rank::Scout, Rank::Bomb), Err(MoveError::Contradiction(A7)));
    assert!(game.play_attack(RUN, Rank::Scout, Rank::Marshal).is_ok());
}

/// Each error can still be built, with the fields that it had, and has something to say.
fn errors() {
    fn speak<E: Error>(errors: impl IntoIterator<Item = E>) {
        assert!(errors.into_iter().all(|error| !error.to_string().is_empty()));
    }
    {
        use RulesError::*;
        speak([HomeRows, TwoSquare, MaxPlies, NotOneFlag, NothingMoves, ArmyTooLarge { squares: 10_usize }]);
        assert_eq!(Rules::custom(Ruleset::Classic, [Rule::HomeRows(1)]), Err(ArmyTooLarge { squares: 10 }));
        assert_eq!(Rules::custom(Ruleset::Classic, [Rule::HomeRows(0)]), Err(HomeRows));
    }
    {
        use PhaseError::*;
        speak([NotStarted, AlreadyStarted, GameOver, NothingToUndo { steps: 1_usize }]);
    }
    {
        use SetupError::*;
        speak([Phase(PhaseError::GameOver), NotHome(A1, Side::Blue), Repeated(A1), WrongArmy("a spy".to_owned())]);
    }
    {
        use PositionError::*;
        speak([Repeated(A1), Lake(A1), UnknownRank(A1), CannotHaveMoved(A1), NoFlag(Side::Red)]);
        speak([TooMany(Side::Red, "a spy".to_owned())]);
    }
    {
        use IllegalMove::*;
        let first = [NoPass, NoPiece, WrongSide, Immobile, NotStraight, TooFar];
        let reasons = [first, [Lake, Blocked, OwnPiece, ScoutStrike, TwoSquare, Chase]].concat();
        assert!(reasons.iter().map(|&reason| reason as usize).eq(0..12));
        speak(reasons);
    }
    use MoveError::*;
    speak([Phase(PhaseError::GameOver), Illegal(IllegalMove::Lake), RanksNeeded, NoBattle, Contradiction(A1)]);
}

/// Files, threads, time and entropy all work, with or without the default features.
fn sessions() {
    let path = env::temp_dir().join(format!("stratego-api-{}", process::id()));
    let (save, load) = (format!("save \"{}\"", path.display()), format!("load \"{}\"", path.display()));
    let script = ["newgame duel", "setup red auto", "setup blue auto", "setoption Threads 2", "play movetime 5"];
    let script = [&script.join("\n"), &save, "newgame", &load].join("\n");

    let (mut session, mut output) = (Session::new(), Vec::new());
    let served: io::Result<()> = session.serve(io::Cursor::new(script), &mut output);
    let replies = String::from_utf8(output).unwrap();
    assert!(served.is_ok() && !replies.contains("error"), "{replies}");
    assert!(session.reply("status").starts_with("ply 1\n"));
    fs::remove_file(path).unwrap();

    let mut confined = Session::confined(1_usize);
    let reply: String = confined.reply(save.as_bytes());
    assert!(reply.starts_with("error forbidden "), "{reply}");
    assert!(confined.reply("setoption Threads 2").starts_with("error bad-option "));
}

/// Each of these parses from the protocol's notation and prints in it, with serde too.
fn notation() -> Result<(), Box<dyn Error>> {
    macro_rules! assert_spelled {
        ($kind:ty, $text:expr) => {
            let value: Result<$kind, Refusal> = $text.parse();
            let (value, quoted) = (value?, format!("{:?}", $text));
            assert_eq!((value.to_string(), serde_json::to_string(&value)?), ($text.to_owned(), quoted.clone()));
            assert_eq!(serde_json::from_str::<$kind>(&quoted)?, value);
        };
    }
    assert_spelled!(Square, "j10");
    assert_spelled!(Move, "a1a4");
    assert_spelled!(Rules, "classic army=19F passing=on");
    assert_spelled!(Position, "red a1=rF e4=r5 e9=b2 j10=bF");
    let written = setup(Side::Red).to_string();
    assert_spelled!(Setup, written.as_str());

    let rules: Rules = "classic size=3x4 homerows=1 lakes=off army=19F".parse()?;
    let mut game = Game::new(rules);
    game.set_up(Setup::from_rows(&rules, Side::Red, "9F1")?)?;
    game.set_up(Setup::from_rows(&rules, Side::Blue, "F91")?)?;
    let ply = game.play("a1a4".parse()?)?;
    assert!(matches!(ply.events().next(), Some(Event::Attack { defender: Rank::Marshal, .. })));

    let refusal: Refusal = "a0".parse::<Square>().unwrap_err();
    assert!(refusal.code() == "syntax" && !refusal.message().is_empty());
    Ok(())
}

fn playouts() {
    let mut game = Game::default();
    game.restart(small_rules());
    for side in Side::ALL {
        game.set_up(setup(side)).unwrap();
    }
    game.play_on(|game: &Game, moves: &[Move]| (game.history().len() < 2).then(|| moves.len() - 1));
    assert_eq!(game.history().iter().map(Ply::played).collect::<Vec<_>>(), [Move::Pass; 2]);
}

/// Stops a search at its first report.
struct Impatient(Option<Move>);

impl Observer for Impatient {
    fn should_stop(&mut self) -> bool {
        self.0.is_some()
    }

    fn report(&mut self, progress: &Progress) {
        self.0 = Some(progress.best);
    }
}

fn computer() -> Result<(), Box<dyn Error>> {
    let mut computer = Computer::seeded(7);
    let mut game = Game::new("quick maxplies=20".parse()?);
    for side in Side::ALL {
        game.set_up(computer.choose_setup(game.rules(), side))?;
    }
    let view = game.view(Viewer::Player(Side::Red));
    let chosen = computer.choose_move(&view, Limits::nodes(200)).ok_or("no legal move")?;
    assert_eq!(computer.search(&view, Limits::nodes(200), &mut ()), Some(chosen));

    let mut observer = Impatient(None);
    let stopped = computer.search(&view, Limits::nodes(1_000_000), &mut observer).ok_or("no legal move")?;
    assert!(observer.0.is_some() && view.legal_moves().contains(&stopped));

    let candidates: Vec<Candidate> = computer.analyse(&view, Limits::nodes(200), &Lines::best(2), &mut ());
    let [best, next] = &candidates[..] else { panic!("{candidates:?}") };
    assert!(best.score >= next.score && best.pv[0] == best.played);
    Ok(())
}

/// Attacks whenever it can, and borrows the computer's setups.
struct Berserk(Computer);

impl Agent for Berserk {
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
        self.0.choose_setup(rules, side)
    }

    fn choose_move(&mut self, view: &View<'_>, _: Limits) -> Option<Move> {
        let attacks = |played: &Move| matches!(*played, Move::Piece { to, .. } if view.piece_at(to).is_some());
        view.legal_moves().iter().copied().max_by_key(attacks)
    }
}

fn matches() -> Result<(), Box<dyn Error>> {
    let rules = "quick maxplies=10".parse()?;
    let contest = || {
        let contest = Match::new(rules).player("berserk", |seed| Berserk(Computer::seeded(seed)));
        contest.player("computer", Computer::seeded).games(2).nodes(100)
    };
    let standings = contest().play()?;
    assert!(standings.games == 2 && standings.to_string().contains("berserk"));

    let mut records: Vec<Record> = Vec::new();
    contest().seed(1).concurrency(2).play_with(|record| records.push(record))?;
    assert!(records.len() == 2 && records.iter().all(|record| record.game().outcome().is_some()));
    Ok(())
}

fn records() -> Result<(), Refusal> {
    let mut record = Record::read(b"newgame classic\nsetposition red a1=rF e4=r5 e9=b2 j10=bF\nmove e4e5\n")?;
    record.set_tag("Red", "Ann")?;
    record.play("e9e8".parse()?)?;
    assert_eq!(record.game().history().len(), 2);
    let script = record.to_string();
    assert!(script.contains("tag Red ") && script.ends_with("move e4e5\nmove e9e8\n"), "{script}");
    Ok(())
}

fn stopped_session() {
    let mut session = Session::new();
    assert_eq!(session.reply("newgame quick"), "waiting red blue\nok\n");
    session.reply("setup red auto");
    session.reply("setup blue auto");
    let mut infos = Vec::new();
    let reply: String = session.reply_with("go nodes 1000", || Ahead::Open, |line: &str| infos.push(line.to_owned()));
    assert!(reply.starts_with("bestmove ") && infos[0].starts_with("info "), "{reply}");
    for ahead in [|| Ahead::Stop, || Ahead::Closed] {
        assert!(session.reply_with("go infinite", ahead, |_| ()).starts_with("bestmove "));
    }
}
