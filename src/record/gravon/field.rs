//! A *field*: the board before the first move, as a letter for each square from a1 to j10.

use super::Fault;
use crate::game::{Army, Game, Piece, Position, Rank, Rule, Rules, Ruleset, Setup, Side, Square};

/// The repetition rules of the server.
const REPETITION: [Rule; 2] = [Rule::TwoSquare(5), Rule::Chase(false)];

/// The ranks of red's letters `B` to `M`, and of blue's `N` to `Y`.
const RANKS: [Rank; Rank::COUNT] = {
    use Rank::*;
    [Bomb, Spy, Scout, Miner, Sergeant, Lieutenant, Captain, Major, Colonel, General, Marshal, Flag]
};

/// What a file says that its game is.
#[derive(Clone, Copy, Debug)]
pub(super) enum GameType {
    /// Each side has the ruleset's army on its home rows.
    Fixed(Ruleset),
    /// The classic rules, with any pieces on any squares.
    FreeSetup,
}

/// The game that begins from a field.
pub(super) fn game(kind: GameType, letters: &str) -> Result<Game, Fault> {
    let field = Field::read(letters)?;
    if let Some(side) = Side::ALL.into_iter().find(|&side| field.army(side).count(Rank::Flag) == 0) {
        return Err(Fault::NoFlag(side));
    }
    match kind {
        GameType::Fixed(ruleset) => field.as_setups(ruleset),
        // Players who were free to do otherwise often set up as usual.
        GameType::FreeSetup => field.as_setups(Ruleset::Classic).or_else(|_| field.as_position()),
    }
}

struct Field(Vec<(Square, Side, Rank)>);

impl Field {
    fn read(letters: &str) -> Result<Self, Fault> {
        match letters.chars().count() {
            0 => return Err(Fault::NoField),
            Square::COUNT => {}
            length => return Err(Fault::FieldLength(length)),
        }
        let board = Rules::new(Ruleset::Classic);
        let rank = |letter: char, first: char| RANKS[letter as usize - first as usize];
        let mut pieces = Vec::new();
        for (square, letter) in Square::all().zip(letters.chars()) {
            match letter.to_ascii_uppercase() {
                'A' => {}
                '_' if board.is_lake(square) => {}
                red @ 'B'..='M' => pieces.push((square, Side::Red, rank(red, 'B'))),
                blue @ 'N'..='Y' => pieces.push((square, Side::Blue, rank(blue, 'N'))),
                _ => return Err(Fault::FieldLetter { square, letter }),
            }
        }
        Ok(Self(pieces))
    }

    fn pieces(&self, side: Side) -> impl Iterator<Item = (Square, Rank)> {
        self.0.iter().filter(move |&&(_, owner, _)| owner == side).map(|&(square, _, rank)| (square, rank))
    }

    fn army(&self, side: Side) -> Army {
        self.pieces(side).map(|(_, rank)| rank).collect()
    }

    fn as_setups(&self, ruleset: Ruleset) -> Result<Game, Fault> {
        let mut game = Game::new(Rules::custom(ruleset, REPETITION)?);
        for side in Side::ALL {
            game.set_up(Setup::new(side, self.pieces(side))).map_err(|error| Fault::Setup(side, error))?;
        }
        Ok(game)
    }

    /// Each side's army is what it has on the field, so that nothing counts as captured.
    fn as_position(&self) -> Result<Game, Fault> {
        let [red, blue] = Side::ALL.map(|side| self.army(side));
        let armies = [Rule::Army(red), Rule::BlueArmy((blue != red).then_some(blue))];
        let rules = Rules::custom(Ruleset::Classic, REPETITION.into_iter().chain(armies))?;
        let pieces = self.0.iter().map(|&(square, side, rank)| (square, Piece::new(side, Some(rank))));
        Ok(Game::from_position(rules, Position::new(Side::Red, pieces))?)
    }
}
