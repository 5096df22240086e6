//! The README, `protocol.md` and `docs/rules.md` say what the engine does.

use std::fs;

use crate::common::replies;
use crate::transcript::in_repository;
use crate::{golden, vocabulary};

pub(crate) fn page(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap().replace("\r\n", "\n")
}

/// Whether a row of some table starts with this word as code.
fn has_row(page: &str, word: &str) -> bool {
    page.contains(&format!("\n| `{word}`")) || page.contains(&format!("\n| `{word} "))
}

#[test]
fn every_example_gets_its_replies() {
    for path in ["README.md", "protocol.md", "docs/rules.md"] {
        let page = page(path);
        let examples: Vec<_> = page.split("```session\n").skip(1).map(|it| it.split_once("```").unwrap().0).collect();
        let commands = |text: &str| text.lines().filter(|line| line.starts_with("> ")).count();
        assert_eq!(commands(&examples.concat()), commands(&page), "{path} has an example that is not run");
        assert!(!examples.is_empty());
        let folder = tempfile::tempdir().unwrap();
        for (number, example) in (1..).zip(examples) {
            fs::write(folder.path().join(format!("example-{number}.txt")), example).unwrap();
        }
        golden::test([folder.path()]).unwrap_or_else(|report| panic!("{path}: {report}"));
    }
}

#[test]
fn the_manual_has_a_row_for_every_command_option_and_error() {
    let manual = page("protocol.md");
    let lists = [vocabulary::commands, vocabulary::options, vocabulary::error_codes, vocabulary::illegal_move_reasons];
    for word in lists.into_iter().flat_map(|list| list()).chain(vocabulary::endings()) {
        assert!(has_row(&manual, &word), "{word}");
    }
}

#[test]
fn the_table_of_rule_keys_gives_each_rulesets_values() {
    let (page, columns) = (page("docs/rules.md"), ["basic", "classic", "ucc2012"]);
    for (column, ruleset) in columns.into_iter().enumerate() {
        let rules = replies(format!("newgame {ruleset}\nrules\n"));
        for key in vocabulary::rule_keys().into_iter().filter(|key| key != "army") {
            let row = page.lines().find(|line| line.starts_with(&format!("| `{key}` |"))).expect(&key);
            let value = row.rsplit('|').nth(columns.len() - column).unwrap().trim();
            assert!(rules.contains(&format!("rule {key} {value}\n")), "{ruleset}: {row}");
        }
    }
    for ruleset in vocabulary::rulesets() {
        let rules = replies(format!("newgame {ruleset}\nrules\n"));
        let army = rules.lines().find_map(|line| line.strip_prefix("rule army ")).unwrap();
        let row = page.lines().find(|line| line.starts_with(&format!("| `{ruleset}` |"))).expect(&ruleset);
        assert!(row.contains(&format!("| `{army}` | {} |", army.len())), "{row}");
    }
}

/// The anchor that GitHub makes of a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let entries = ["", "docs"].into_iter().flat_map(|folder| fs::read_dir(in_repository(folder)).unwrap());
    let pages = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    let mut checked = 0;
    for path in pages {
        let text = fs::read_to_string(&path).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !section.is_empty() {
                let target = fs::read_to_string(target).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|heading| anchor(heading) == section), "{}: {link}", path.display());
            }
            checked += 1;
        }
    }
    assert!(checked > 100);
}
