//! What an expected reply leaves open: `...` for any words or any lines, and in JSON `"..."` for any value.
//!
//! The tests include this file too, so it uses nothing else of the crate.

use serde_json::Value;

pub const ANY: &str = "...";

/// Whether a line of a reply is the expected one.
pub fn fits(expected: &str, line: &str) -> bool {
    if expected == line {
        true
    } else if expected.starts_with('{') {
        let same_fields = || changed_fields(expected, line).is_some_and(|changes| changes.is_empty());
        open_start(expected).map_or_else(same_fields, |start| line.starts_with(start))
    } else {
        expected != ANY && expected.contains(ANY) && all_fit(&words(expected), &words(line), |one, other| one == other)
    }
}

/// The start that an expected line fixes, if it leaves the rest open.
pub fn open_start(expected: &str) -> Option<&str> {
    let start = expected.strip_suffix(" ...")?;
    // Text is cut after a whole word and its space. JSON has no spaces, and may be cut anywhere.
    Some(if expected.starts_with('{') { start } else { &expected[..=start.len()] })
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Whether each item fits the expected one, where [`ANY`] stands for any number of them.
///
/// Only the latest `ANY` ever has to take more, so the time is at most the product of the two lengths.
pub fn all_fit(expected: &[&str], given: &[&str], fits: impl Fn(&str, &str) -> bool) -> bool {
    let (mut next_expected, mut next_given) = (0, 0);
    let mut after_gap = None;
    while next_given < given.len() {
        match (expected.get(next_expected), &mut after_gap) {
            (Some(&ANY), _) => {
                next_expected += 1;
                after_gap = Some((next_expected, next_given));
            }
            (Some(item), _) if fits(item, given[next_given]) => {
                next_expected += 1;
                next_given += 1;
            }
            (_, Some((resumed_expected, resumed_given))) => {
                *resumed_given += 1;
                (next_expected, next_given) = (*resumed_expected, *resumed_given);
            }
            (_, None) => return false,
        }
    }
    expected[next_expected..].iter().all(|&item| item == ANY)
}

/// The given items, spelt as the expected ones wherever they fit those in their order. It keeps each [`ANY`] that it can.
pub fn respell_in_order<'a>(
    expected: &[&'a str],
    given: &[&'a str],
    fits: impl Fn(&str, &str) -> bool,
) -> Vec<&'a str> {
    if all_fit(expected, given, &fits) {
        return expected.to_vec();
    }
    let (mut spelt, mut unpaired, mut rest) = (Vec::new(), Vec::new(), given);
    for &item in expected {
        let Some(place) = rest.iter().position(|given| item != ANY && fits(item, given)) else {
            unpaired.push(item);
            continue;
        };
        spelt.extend(around_gap(&std::mem::take(&mut unpaired), &rest[..place]));
        spelt.push(item);
        rest = &rest[place + 1..];
    }
    spelt.extend(around_gap(&unpaired, rest));
    spelt
}

/// A stretch in which nothing fits. If one [`ANY`] stands in it, the items that have changed are those at its two ends.
fn around_gap<'a>(expected: &[&'a str], given: &[&'a str]) -> Vec<&'a str> {
    match expected.split(|&item| item == ANY).map(<[_]>::len).collect::<Vec<_>>()[..] {
        [before, after] if before + after <= given.len() => {
            [&given[..before], &[ANY], &given[given.len() - after..]].concat()
        }
        _ => given.to_vec(),
    }
}

/// A line that has changed, with those wildcards of the expected one that still match. It is `None` if they are no pair.
pub fn with_wildcards(expected: &str, line: &str) -> Option<String> {
    if !expected.contains(ANY) {
        return None;
    } else if !expected.starts_with('{') {
        let (expected, given) = (words(expected), words(line));
        return (expected[0] == given[0])
            .then(|| respell_in_order(&expected, &given, |one, other| one == other).join(" "));
    }
    let (expected, mut given) = (object(expected)?, object(line)?);
    open_values(&expected, &mut given);
    let mut fields: Vec<_> = given.as_object()?.iter().collect();
    // An engine writes these two first.
    fields.sort_by_key(|(name, _)| (*name != "ok", *name != "type"));
    let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{}:{value}", Value::from(name.as_str()))).collect();
    Some(format!("{{{}}}", fields.join(",")))
}

fn object(line: &str) -> Option<Value> {
    serde_json::from_str(line).ok().filter(Value::is_object)
}

fn open_values(expected: &Value, given: &mut Value) {
    match (expected, given) {
        (any, given) if any == ANY => *given = ANY.into(),
        (Value::Array(expected), Value::Array(given)) => {
            expected.iter().zip(given).for_each(|(expected, given)| open_values(expected, given));
        }
        (Value::Object(_), Value::Object(given)) => {
            given.iter_mut().for_each(|(name, given)| open_values(&expected[name], given));
        }
        _ => {}
    }
}

/// A place in JSON, such as `pieces[3].rank`, at which two lines differ. One of them may have nothing there.
#[derive(Debug)]
pub struct ChangedField {
    pub path: String,
    pub expected: Option<Value>,
    pub given: Option<Value>,
}

/// How a line differs from the expected one, if both are JSON.
pub fn changed_fields(expected: &str, line: &str) -> Option<Vec<ChangedField>> {
    let mut changes = Vec::new();
    compare("", Some(&object(expected)?), Some(&object(line)?), &mut changes);
    Some(changes)
}

fn compare(path: &str, expected: Option<&Value>, given: Option<&Value>, changes: &mut Vec<ChangedField>) {
    match (expected, given) {
        _ if expected == given => {}
        (Some(any), Some(_)) if any == ANY => {}
        (Some(Value::Array(expected)), Some(Value::Array(given))) => {
            for index in 0..expected.len().max(given.len()) {
                compare(&format!("{path}[{index}]"), expected.get(index), given.get(index), changes);
            }
        }
        (Some(Value::Object(expected)), Some(Value::Object(given))) => {
            let dot = if path.is_empty() { "" } else { "." };
            for name in expected.keys().chain(given.keys().filter(|name| !expected.contains_key(*name))) {
                compare(&format!("{path}{dot}{name}"), expected.get(name), given.get(name), changes);
            }
        }
        _ => changes.push(ChangedField { path: path.to_owned(), expected: expected.cloned(), given: given.cloned() }),
    }
}

/// Whether a line is the expected one with more, in one of the two places where replies have grown since the first release:
/// the fields of a refusal in JSON, and the end of an item of news.
pub fn has_only_grown(expected: &str, line: &str) -> bool {
    const NEWS: [&str; 7] = ["absent", "declined", "offer", "present", "rematch", "spectators", "undone"];
    let Some(changes) = changed_fields(expected, line) else {
        let is_news = words(line).iter().find(|word| !word.starts_with('@')).is_some_and(|word| NEWS.contains(word));
        return is_news && words(line).starts_with(&words(expected));
    };
    let is_refusal = object(line).is_some_and(|reply| reply["ok"] == false);
    let is_new_field = |change: &ChangedField| change.expected.is_none() && !change.path.ends_with(']');
    changes.iter().all(|change| is_new_field(change) && (is_refusal || change.path.starts_with("news[")))
}
