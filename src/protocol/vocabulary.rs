//! The words that may come next in a command, for a person who presses Tab.

use super::grammar::{command_names, find};
use super::options::Name;
use super::query::legal;
use super::session::{Context, Session};
use super::sight::Sight;
use crate::game::{Move, Rules, Ruleset, Side};
use crate::host;

/// What a session could be sent at one moment. It holds nothing that the session's seat may not see.
#[derive(Debug, Default)]
pub struct Vocabulary {
    legal_moves: Vec<Move>,
}

impl Vocabulary {
    /// What this session could be sent now.
    pub fn of(session: &Session) -> Self {
        let now = host::now();
        let sight = Sight::of_present(session.role(&Context::alone(now)), &session.game, now);
        Self { legal_moves: legal(&sight, None).unwrap_or_default() }
    }

    /// The words that may follow these, which are in lower case.
    pub fn after(&self, typed: &[&str]) -> Vec<String> {
        match typed {
            [] | ["help"] | ["at", _] => texts(command_names()),
            ["at", _, query @ ..] => Self::default().after(query),
            ["move"] => texts(&self.legal_moves),
            ["newgame"] | ["table", "open", _] => texts(Ruleset::ALL),
            ["newgame", ..] | ["table", "open", _, ..] => {
                Rules::default().keys().map(|rule| format!("{}=", rule.key())).collect()
            }
            ["setoption"] => texts(Name::ALL.map(Name::as_str)),
            [name, arguments @ ..] => find(name).map_or_else(Vec::new, |spec| keywords(spec.usage, arguments)),
        }
    }
}

/// The fixed words of a command's usage, which writes all others in capitals.
fn keywords(usage: &str, arguments: &[&str]) -> Vec<String> {
    let words: Vec<_> = usage.split([' ', '|', '[', ']']).skip(1).filter(|word| !word.is_empty()).collect();
    if words.first() == Some(&"SIDE") && arguments.is_empty() {
        return texts(Side::ALL);
    }
    let is_keyword = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    texts(words.into_iter().filter(is_keyword).filter(|word| !arguments.contains(word)))
}

fn texts(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_in_a_command_has_its_own_words() {
        let after = |typed: &[&str]| Vocabulary::default().after(typed);
        assert_eq!(after(&["setup"]), ["red", "blue"]);
        assert_eq!(after(&["setup", "red"]), ["auto", "hidden"]);
        assert_eq!(after(&["at", "3", "show"]), ["red", "blue", "public", "all"]);
        assert!(after(&["newgame"]).contains(&"quick".to_owned()));
        assert!(after(&["newgame", "quick"]).contains(&"lakes=".to_owned()));
        assert!(after(&["nonsense"]).is_empty());
    }

    #[test]
    fn a_seat_is_offered_its_own_moves_only() {
        let mut session = Session::new();
        for line in ["newgame classic", "setposition red a1=r1 b1=rF i10=bF j10=b9", "seat red"] {
            session.reply(line);
        }
        assert_eq!(Vocabulary::of(&session).after(&["move"]), ["a1a2"]);
        assert_eq!(session.reply("move a1a2"), "moved red a1 a2\nturn blue\nok\n");
        assert!(Vocabulary::of(&session).after(&["move"]).is_empty());
    }
}
