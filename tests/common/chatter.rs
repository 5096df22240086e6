//! Random games, and a random line for every command that the engine lists.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use stratego::{Game, Move, Record, Rules, Session, Setup, Side, Viewer};
use tempfile::TempDir;

pub const USUAL_BOARDS: [&str; 4] = ["classic", "basic", "barrage", "duel"];
pub const CUSTOM_BOARDS: [&str; 4] = [
    "quick",
    "classic size=4x4 homerows=1 lakes=off army=19BF passing=on",
    "classic size=3x5 homerows=2 lakes=off army=1899BF bluearmy=2SF flagmate=on",
    "basic size=5x4 homerows=1 lakes=off army=558BF tie=attacker defenderadvances=on maxquiet=9",
];
const VIEWS: [&str; 6] = ["", "", "red", "blue", "public", "all"];
const QUERIES: [&str; 11] =
    ["deal", "deal", "beliefs", "odds", "legal", "record", "position", "go", "analyse", "review", "perft"];

/// The names of all commands, from `help`, so that a new one cannot be left out.
pub fn commands() -> BTreeSet<String> {
    let name = |line: &str| Some(line.strip_prefix("help ")?.split(' ').next()?.to_owned());
    Session::new().reply("help").lines().filter_map(name).collect()
}

/// Seeds for `count` games, or for `STRATEGO_EFFORT` times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("STRATEGO_EFFORT").map_or(1, |effort| effort.parse().expect("a whole number"))
}

/// The game whose script is in a reply to `record` or `deal`, which must load.
#[track_caller]
pub fn script_in(reply: &str) -> Record {
    let lines: Vec<_> = reply.lines().filter_map(|line| line.strip_prefix("record ")).collect();
    lines.join("\n").parse().unwrap_or_else(|refusal| panic!("{refusal} in {reply}"))
}

/// Holds a deal to the record of the game as the client knows it.
#[track_caller]
pub fn check_deal(deal: &str, record: &str) {
    let [dealt, known] = [deal, record].map(|reply| script_in(reply).into_game());
    assert!(!dealt.is_blind() && dealt.status() == known.status(), "{deal}\nis no deal for\n{record}");
    assert!(dealt.history().iter().map(|ply| ply.played()).eq(known.history().iter().map(|ply| ply.played())));
    let dealt = dealt.view(Viewer::All);
    for (square, piece) in known.view(Viewer::All).position().pieces {
        let rank = dealt.piece_at(square).unwrap().rank;
        assert!(piece.rank.is_none() || piece.rank == rank, "{square} is changed by\n{deal}\nfrom\n{record}");
    }
}

pub struct Chatter {
    pub rng: ChaCha8Rng,
    /// For `save` and `load`.
    folder: TempDir,
}

impl Chatter {
    pub fn new(seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), folder: tempfile::tempdir().unwrap() }
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.rng).unwrap().clone()
    }

    /// Every command's name, in a random order.
    pub fn round(&mut self) -> Vec<String> {
        let mut names = Vec::from_iter(commands());
        names.shuffle(&mut self.rng);
        names
    }

    fn setup(&mut self, rules: &Rules, side: Side) -> Setup {
        let mut squares: Vec<_> = rules.home_squares(side).collect();
        squares.shuffle(&mut self.rng);
        Setup::new(side, squares.into_iter().zip(rules.army_of(side).pieces()))
    }

    /// An open game of at most that many plies, most of them attacks where there are any.
    pub fn game(&mut self, rules: &str, plies: usize) -> Game {
        let rules = rules.parse().unwrap();
        let mut game = Game::new(rules);
        for side in Side::ALL {
            game.set_up(self.setup(&rules, side)).unwrap();
        }
        while game.history().len() < plies && game.outcome().is_none() {
            let (view, mut moves) = (game.view(Viewer::All), game.legal_moves().to_vec());
            let is_attack = |it: &Move| matches!(*it, Move::Piece { to, .. } if view.piece_at(to).is_some());
            if moves.iter().any(is_attack) && self.rng.random_bool(0.6) {
                moves.retain(is_attack);
            }
            game.play(self.pick(&moves)).unwrap();
        }
        game
    }

    /// A line of this command, with arguments that suit a session whose true game is `game`.
    pub fn line(&mut self, command: &str, game: &Game) -> String {
        let (side, rules) = (self.pick(&Side::ALL), game.rules());
        let (square, _) = self.pick(&game.view(Viewer::All).position().pieces);
        // A session that starts from the game's last position has only ply 0.
        let ply = if self.rng.random_bool(0.3) { 0 } else { self.rng.random_range(0..=game.history().len()) };
        let arguments = match command {
            "pass" | "draw" | "isready" | "status" | "captured" | "history" | "rules" | "battles" | "stop" | "tags"
            | "cancel" | "comments" | "accept" | "decline" | "hello" | "quit" => String::new(),
            "move" => self.a_move(game),
            "autoplay" => "plies 2 nodes 20".to_owned(),
            "newgame" => self.pick(&CUSTOM_BOARDS).to_owned(),
            "setup" if self.rng.random() => format!("{side} auto"),
            "setup" | "checksetup" => format!("{side} {}", self.setup(rules, side).to_rows(rules)),
            "setposition" => game.view(self.pick(&[Viewer::All, Viewer::Public])).position_with_losses().to_string(),
            "undo" | "redo" | "perft" => self.pick(&["0", "1", "1", "2"]).to_owned(),
            "resign" => side.to_string(),
            "seat" => format!("{side} {}", self.pick(&["", "casual"])),
            "adjudicate" => format!("{side} timeout"),
            "clock" => self.pick(&["", "86400000 inc 5"]).to_owned(),
            "legal" if self.rng.random() => String::new(),
            "odds" | "beliefs" if self.rng.random() => side.to_string(),
            "legal" | "odds" | "beliefs" => square.to_string(),
            "show" | "board" | "position" | "record" => self.pick(&VIEWS).to_owned(),
            "svg" => format!("{} {}", self.pick(&VIEWS), self.pick(&["", "bottom=blue marshal=10", "arrow=a1b3:red"])),
            "events" | "deal" => ply.to_string(),
            "at" => {
                let query = self.pick(&QUERIES);
                format!("{ply} {}", self.line(query, game))
            }
            "go" | "play" => "nodes 30".to_owned(),
            "analyse" | "analyze" => "nodes 30 lines 2".to_owned(),
            "review" => "nodes 1".to_owned(),
            "tag" => "Event \"a  \\\"final\\\"\"".to_owned(),
            "comment" => format!("{ply} \"# RED SETUP\""),
            "save" | "load" => format!("{:?}", self.folder.path().join("game")),
            "import" => STANDARD.encode(Record::from(game.as_seen_by(Viewer::Player(side))).to_string()),
            "table" => {
                self.pick(&["invite", "computer 1", "join nonsense", "leave", "", "list", "record 1"]).to_owned()
            }
            "abort" => String::new(),
            "claim" => self.pick(&["", "draw"]).to_owned(),
            "patience" => self.pick(&["0", "60000"]).to_owned(),
            "name" | "say" => "\"Ann \\u{a}ok\"".to_owned(),
            "wait" => "0".to_owned(),
            "offer" => self.pick(&["draw", "undo", "rematch"]).to_owned(),
            "setoption" => self.pick(&["Level 1", "Level 5", "Info off", "Seed 7"]).to_owned(),
            "help" => self.pick(&["", "deal"]).to_owned(),
            other => panic!("the random sessions have no arguments for the command {other}"),
        };
        format!("{command} {arguments}")
    }

    /// A move that is legal in the true game, at times with the ranks that a blind game needs.
    fn a_move(&mut self, game: &Game) -> String {
        let Some(&played) = game.legal_moves().choose(&mut self.rng) else { return "a1a2".to_owned() };
        let Move::Piece { from, to } = played else { return played.to_string() };
        let rank = |square| game.view(Viewer::All).piece_at(square)?.rank;
        match rank(from).zip(rank(to)).filter(|_| self.rng.random()) {
            Some((attacker, defender)) => format!("{played} {attacker} {defender}"),
            None => played.to_string(),
        }
    }
}
