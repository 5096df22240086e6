//! The golden cases in JSON mode, against `docs/reply.schema.json`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::golden;
use crate::transcript::{all_golden_files, golden_files, in_repository};

fn schema() -> Value {
    serde_json::from_str(&fs::read_to_string(in_repository("docs/reply.schema.json")).unwrap()).unwrap()
}

/// Copies of a value, in each of which one object has lost a field or gained one.
fn damaged(value: &Value) -> Vec<Value> {
    let mut copies = Vec::new();
    match value {
        Value::Object(fields) => {
            let mut change = |key: &str, new: Option<Value>| {
                let mut fields = fields.clone();
                fields.remove(key);
                fields.extend(new.map(|new| (key.to_owned(), new)));
                copies.push(fields.into());
            };
            change("extra", Some(json!(1)));
            for (key, field) in fields {
                change(key, None);
                damaged(field).into_iter().for_each(|field| change(key, Some(field)));
            }
        }
        Value::Array(items) => copies.extend(items.iter().take(1).flat_map(damaged).map(|item| json!([item]))),
        _ => {}
    }
    copies
}

#[test]
fn every_golden_reply_fits_and_no_field_is_optional() {
    let schema = schema();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let (mut types, mut reasons) = (BTreeSet::new(), BTreeSet::new());
    let mut validated = |line: &str| {
        let value: Value = serde_json::from_str(line).unwrap();
        assert!(validator.is_valid(&value), "{line}");
        // These stand for errors that a user of the library converts, and have no values to translate.
        assert!(!line.contains(r#""reason":"described-"#), "{line}");
        let is_new_reason = value["reason"].as_str().is_some_and(|reason| reasons.insert(reason.to_owned()));
        let is_review_info = value["type"] == "info" && value.get("plies").is_some();
        let name = if is_review_info { "reviewInfo" } else { value["type"].as_str().unwrap() };
        let line_type = format!("#/$defs/{name}Line");
        if value.get("id").is_none() && (types.insert(line_type) || is_new_reason) {
            damaged(&value).iter().for_each(|copy| assert!(!validator.is_valid(copy), "{copy}"));
        }
        value
    };
    // The replies at a table, and those with ids, are taken from the files, to which `stratego test` holds the engine.
    let at_tables = all_golden_files().into_iter().filter(|(_, case)| !case.is_in_order());
    let lines = at_tables.flat_map(|(_, case)| case.exchanges).flat_map(|exchange| exchange.reply);
    for line in lines.filter(|line| line.starts_with('{') && line.ends_with('}')) {
        validated(&line);
    }
    for (path, mut case) in golden_files() {
        case.exchanges.retain(|it| it.command != "setoption Format text");
        // The counts are checked as text; here they would only take time.
        if path.ends_with("perft.txt") {
            case.exchanges.retain(|it| !it.command.starts_with("perft") || it.command == "perft 2");
        }
        let mut exchanges = case.exchanges.iter();
        for line in golden::run(&case, &["--json"]).lines() {
            let value = validated(line);
            if let Some(ok) = value["ok"].as_bool() {
                let as_text = exchanges.next().unwrap().reply.last().unwrap();
                let words = ["type", "code", "reason"].map(|field| value[field].as_str().unwrap_or_default());
                let in_text = if value["code"] == "illegal-move" { &words[..] } else { &words[..2] };
                let start = if ok { "ok".to_owned() } else { in_text.join(" ") };
                assert!(as_text.starts_with(&start) || as_text == line, "{}: {line}", path.display());
            }
        }
        assert!(exchanges.next().is_none(), "{}: a reply is missing", path.display());
    }
    let described = schema["oneOf"].as_array().unwrap().iter().map(|it| it["$ref"].as_str().unwrap().to_owned());
    assert_eq!(types, described.collect());
}
