//! Solved endings, from a table with the columns `rules`, `position`, `result`, `plies` and `moves`.

use stratego::{Agent, Computer, Game, Limits, Lines, Move, Viewer};

pub struct Ending {
    row: String,
    game: Game,
    /// The mover's result, from 0 to 1.
    result: f64,
    plies: Option<usize>,
    /// All the moves that keep the result.
    moves: Vec<Move>,
}

pub fn read(table: &str) -> Vec<Ending> {
    let read = |row: &str| {
        let [rules, position, result, plies, moves] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        Ending {
            row: row.to_owned(),
            game: Game::from_position(rules.parse().unwrap(), position.parse().unwrap()).unwrap(),
            result: ["loss", "draw", "win"].iter().position(|&it| it == result).unwrap() as f64 / 2.0,
            plies: Some(plies.parse().unwrap()).filter(|&plies| plies > 0),
            moves: moves.split(' ').map(|it| it.parse().unwrap()).collect(),
        }
    };
    table.lines().skip(1).map(read).collect()
}

impl Ending {
    /// The analysis must prove the result and its plies, and give that result to just the moves that keep it.
    pub fn check_analysis(&self, computer: &Computer, limits: Limits) {
        let view = self.game.view(Viewer::Player(self.game.turn()));
        let candidates = computer.analyse(&view, limits, &Lines::best(usize::MAX), &mut ());
        assert_eq!((candidates[0].score, candidates[0].plies), (self.result, self.plies), "{}", self.row);
        assert_eq!(candidates.len(), view.legal_moves().len(), "{}", self.row);
        for candidate in candidates {
            let keeps_result = candidate.score == self.result;
            assert!(candidate.proved, "{}: {candidate:?}", self.row);
            assert_eq!(keeps_result, self.moves.contains(&candidate.played), "{}: {candidate:?}", self.row);
        }
    }

    /// Played by both sides, a decided ending must last exactly its plies. So the defence is the best there is.
    pub fn check_play(&self, computer: &mut Computer, limits: Limits) {
        let Some(plies) = self.plies else { return };
        let mut game = self.game.clone();
        for _ in 0..plies {
            let chosen = computer.choose_move(&game.view(Viewer::Player(game.turn())), limits);
            game.play(chosen.unwrap_or_else(|| panic!("{} ends early", self.row))).unwrap();
        }
        let winner = if self.result == 1.0 { self.game.turn() } else { self.game.turn().other() };
        assert_eq!(game.outcome().and_then(|outcome| outcome.winner), Some(winner), "{}", self.row);
    }
}
