//! The library's values as text and through serde, and what it makes of part of a setup.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use stratego::{Army, Move, Position, Rank, Refusal, Rule, Rules, Ruleset, Setup, Side, Square};

use crate::deal::{dealers, newgame_line, setposition_line, setup_line};

/// Checks that a text reads as a value that prints as `canonical`, and that serde carries it as that too.
#[track_caller]
fn reads_as<T>(text: &str, canonical: &str)
where
    T: FromStr<Err = Refusal> + Display + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let value: T = text.parse().unwrap();
    assert_eq!(value.to_string(), canonical);
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(json, format!("\"{canonical}\""));
    assert_eq!(serde_json::from_reader::<_, T>(json.as_bytes()).unwrap(), value);
}

#[track_caller]
fn refusal<T: FromStr<Err = Refusal> + DeserializeOwned + Debug>(text: &str) -> &'static str {
    let refusal = text.parse::<T>().unwrap_err();
    let error = serde_json::from_value::<T>(text.into()).unwrap_err();
    assert_eq!(error.to_string(), refusal.message());
    refusal.code()
}

#[test]
fn values_read_and_print_as_the_protocol_has_them() {
    reads_as::<Square>("J10", "j10");
    reads_as::<Move>("a10xb10", "a10b10");
    reads_as::<Move>("PASS", "pass");
    reads_as::<Side>("Blue", "blue");
    reads_as::<Rank>("9", "scout");
    reads_as::<Rank>("Soldier", "miner");
    reads_as::<Army>("fb19", "19BF");
    reads_as::<Ruleset>("QUICK", "quick");
    reads_as::<Rule>("Lakes=F4,c4", "lakes=c4,f4");
    reads_as::<Rules>("", "basic");
    reads_as::<Rules>("quick bombs=once size=8x8 first=blue", "quick first=blue bombs=once");
    reads_as::<Setup>("red b1=flag a1=9", "red a1=9 b1=F");
    reads_as::<Setup>("blue 9F......../..........", "blue i9=F j9=9");
    reads_as::<Setup>("blue hidden ??........", "blue i10=? j10=?");
    reads_as::<Setup>("red", "red");
    reads_as::<Position>("blue j1=b? a1=r9*+ lost blue none", "blue a1=r9+* j1=b? lost blue none");
}

#[test]
fn text_that_is_no_value_is_refused_with_the_protocols_code() {
    assert_eq!(refusal::<Square>("k1"), "syntax");
    assert_eq!(refusal::<Move>("e4e5 e6"), "syntax");
    assert_eq!(refusal::<Side>(""), "syntax");
    assert_eq!(refusal::<Rank>("10"), "syntax");
    assert_eq!(refusal::<Army>("1X"), "syntax");
    assert_eq!(refusal::<Rule>("time=600"), "bad-rules");
    assert_eq!(refusal::<Rules>("classic size=8x8"), "bad-rules");
    assert_eq!(refusal::<Setup>("red a1=F b1=?"), "bad-setup");
    assert_eq!(refusal::<Setup>("red 9F1"), "bad-setup");
    assert_eq!(refusal::<Position>("red a1=F"), "syntax");
}

#[test]
fn random_rules_setups_and_positions_come_back_from_their_text() {
    for mut dealer in dealers(200) {
        let model_rules = dealer.rules(12);
        let rules: Rules = newgame_line(&model_rules).strip_prefix("newgame ").unwrap().parse().unwrap();
        assert_eq!(rules.to_string().parse(), Ok(rules));
        assert_eq!(Rules::custom(rules.ruleset(), rules.keys()), Ok(rules));

        let line = setup_line(&dealer.setups(model_rules.clone()), "blue", false);
        let rows = line.strip_prefix("setup blue ").unwrap();
        let setup = Setup::from_rows(&rules, Side::Blue, rows).unwrap();
        assert_eq!(setup.to_rows(&rules), rows);
        assert_eq!(setup.to_string().parse().as_ref(), Ok(&setup));

        let separator = dealer.pick(&["", " ", "\t", ",", ";", ", "]);
        let spread = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(separator);
        let row_end = dealer.pick(&["/", " / ", " ", "\r\n", ";", separator]);
        let pasted = rows.split('/').map(spread).collect::<Vec<_>>().join(row_end);
        assert_eq!(Setup::from_rows(&rules, Side::Blue, &pasted), Ok(setup), "{pasted:?}");

        let line = setposition_line(&dealer.position(model_rules), "public");
        let words = line.strip_prefix("setposition ").unwrap();
        assert_eq!(words.parse::<Position>().unwrap().to_string(), words);
    }
}

#[test]
fn a_review_counts_pieces_and_openings() {
    let rules: Rules = "quick army=19BBF bluearmy=1F".parse().unwrap();
    let review = |text: &str| {
        let report = text.parse::<Setup>().unwrap().review(&rules)?;
        Ok::<_, stratego::SetupError>(format!("+{} -{} {}", report.too_many, report.too_few, report.openings))
    };
    assert_eq!(review("red").unwrap(), "+ -19BBF 0");
    assert_eq!(review("red a1=1 b1=1 c1=S").unwrap(), "+1S -9BBF 3");
    assert_eq!(review("blue a8=9").unwrap(), "+9 -1F 1");
    // A lake, and the edge of a small board, shut a piece in as its own bombs do.
    assert_eq!(review("red c3=1 b3=B d3=B c2=F").unwrap(), "+ -9 0");
    assert_eq!(review("red h1=1 g1=B h2=B").unwrap(), "+ -9F 0");
    for refused in ["red a4=1", "red i1=1", "red a1=1 a1=F", "red a1=?"] {
        assert!(review(refused).is_err(), "{refused}");
    }
}
