//! A *field*: the board before the first move, as a letter for each square from a1 to j10.

use crate::game::{Army, Game, Piece, Position, Rank, Rule, Rules, Ruleset, Setup, Side, Square};
use crate::record::Record;
use crate::refusal::Cause;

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
pub(super) fn record(kind: GameType, letters: &str) -> Result<Record, Cause> {
    let field = Field::read(letters)?;
    if let Some(side) = Side::ALL.into_iter().find(|&side| field.army(side).count(Rank::Flag) == 0) {
        return Err(Cause::FieldWithoutFlag { side });
    }
    match kind {
        GameType::Fixed(ruleset) => field.as_setups(ruleset),
        // Players who were free to do otherwise often set up as usual.
        GameType::FreeSetup => field.as_setups(Ruleset::Classic).or_else(|_| field.as_position()),
    }
}

struct Field(Vec<(Square, Side, Rank)>);

impl Field {
    fn read(letters: &str) -> Result<Self, Cause> {
        match letters.chars().count() {
            0 => return Err(Cause::NoField),
            Square::COUNT => {}
            length => return Err(Cause::FieldLength { given: length }),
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
                _ => return Err(Cause::FieldLetter { square, found: letter.to_string().as_str().into() }),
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

    fn as_setups(&self, ruleset: Ruleset) -> Result<Record, Cause> {
        let mut record = Record::from(Game::new(Rules::custom(ruleset, REPETITION)?));
        for side in Side::ALL {
            record.set_up_imported(Setup::new(side, self.pieces(side)))?;
        }
        Ok(record)
    }

    /// Each side's army is what it has on the field, so that nothing counts as captured.
    fn as_position(&self) -> Result<Record, Cause> {
        let [red, blue] = Side::ALL.map(|side| self.army(side));
        let armies = [Rule::Army(red), Rule::BlueArmy((blue != red).then_some(blue))];
        let rules = Rules::custom(Ruleset::Classic, REPETITION.into_iter().chain(armies));
        let rules = rules.map_err(|error| Cause::FieldArmies { cause: error.into() })?;
        let pieces = self.0.iter().map(|&(square, side, rank)| (square, Piece::new(side, Some(rank))));
        let game = Game::from_position(rules, Position::new(Side::Red, pieces));
        game.map(Record::from).map_err(|error| Cause::FieldPosition { cause: error.into() })
    }
}
