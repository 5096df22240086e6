//! Derives `docs/reply.schema.json` from the reply types. `UPDATE_SCHEMA=1 cargo test --lib schema` rewrites it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::lines::{Reply, ReviewInfo, SearchInfo};
use crate::refusal::{Cause, Code, Refusal};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reply.schema.json");

fn schema() -> Value {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let others = [
        json_schema!({ "$ref": "#/$defs/errorLine" }),
        generator.subschema_for::<SearchInfo>(),
        generator.subschema_for::<ReviewInfo>(),
    ];
    generator.subschema_for::<Cause>();
    generator.subschema_for::<Reply>();
    let mut definitions = generator.take_definitions(true);

    // Each reply gets the `ok` that it is written with, and a name by which a client can refer to it.
    let mut lines = Vec::new();
    for mut reply in definitions.remove("Reply").unwrap()["oneOf"].as_array().unwrap().clone() {
        let name = format!("{}Line", reply["properties"]["type"]["const"].as_str().unwrap());
        reply["properties"]["ok"] = json!({ "const": true });
        reply["required"].as_array_mut().unwrap().insert(0, json!("ok"));
        lines.push(json!({ "$ref": format!("#/$defs/{name}") }));
        definitions.insert(name, reply);
    }
    lines.extend(others.map(Value::from));

    let reasons = definitions.remove("Cause").unwrap()["oneOf"].as_array().unwrap().iter().map(reason).collect();
    definitions.insert("reason".to_owned(), json!({ "oneOf": Value::Array(reasons) }));
    let mut error = Value::from(Refusal::json_schema(&mut generator));
    error["description"] = json!("A refused command, which has changed nothing.");
    for (field, value) in [("type", json!("error")), ("ok", json!(false))] {
        error["properties"][field] = json!({ "const": value });
        error["required"].as_array_mut().unwrap().insert(0, json!(field));
    }
    definitions.insert("errorLine".to_owned(), error);

    // The schema of a struct leaves out the tag that serde writes.
    for name in ["infoLine", "reviewInfoLine"] {
        definitions[name]["properties"]["type"] = json!({ "const": "info", "type": "string" });
        definitions[name]["required"].as_array_mut().unwrap().insert(0, json!("type"));
    }

    for (_, line) in definitions.iter_mut().filter(|(name, _)| name.ends_with("Line")) {
        allow_id(line);
    }
    let id = json!({ "description": "That of `@ID COMMAND`.", "type": "string", "pattern": "^[A-Za-z0-9_-]{1,32}$" });
    definitions.insert("id".to_owned(), id);

    let codes: Vec<_> = Code::KNOWN.iter().map(|code| code.name()).collect();
    definitions.insert("code".to_owned(), json!({ "enum": codes }));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A line from stratego in JSON mode",
        "description": "Exactly what this version writes. Later versions may add types, fields, codes and reasons, \
                        so a client skips what it does not know.",
        "oneOf": lines,
        "$defs": definitions,
    })
}

impl JsonSchema for Refusal {
    fn schema_name() -> Cow<'static, str> {
        "refusal".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "$ref": "#/$defs/reason",
            "type": "object",
            "properties": {
                "code": { "$ref": "#/$defs/code" },
                "message": { "type": "string" },
                "reason": { "type": "string" },
                "values": { "type": "object" },
            },
            "required": ["code", "message", "reason"],
            "additionalProperties": false,
        })
    }
}

/// What one cause asks of a refusal. Serde has the cause as its reason alone, or as `{ REASON: VALUES }`.
fn reason(cause: &Value) -> Value {
    let with_values = cause["properties"].as_object().and_then(|only| only.iter().next());
    let (reason, values) = match with_values {
        Some((reason, values)) => (json!(reason), values.clone()),
        None => (cause["const"].clone(), json!(false)),
    };
    let properties = json!({ "code": { "const": cause["code"] }, "reason": { "const": reason }, "values": values });
    let required = if with_values.is_some() { json!(["reason", "values"]) } else { json!(["reason"]) };
    json!({ "description": cause["description"], "properties": properties, "required": required })
}

fn allow_id(line: &mut Value) {
    match line.get_mut("anyOf").and_then(Value::as_array_mut) {
        Some(cases) => cases.iter_mut().for_each(allow_id),
        None => line["properties"]["id"] = json!({ "$ref": "#/$defs/id" }),
    }
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    let derived = schema();
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(PATH, format!("{derived:#}\n")).unwrap();
    }
    let published: Value = serde_json::from_str(&fs::read_to_string(PATH).unwrap()).unwrap();
    assert!(published == derived, "run UPDATE_SCHEMA=1 cargo test --lib schema, and read the difference");
}

#[test]
fn no_two_causes_have_the_same_reason() {
    let schema = schema();
    let causes = schema["$defs"]["reason"]["oneOf"].as_array().unwrap();
    let mut seen = BTreeSet::new();
    for reason in causes.iter().map(|cause| cause["properties"]["reason"]["const"].as_str().unwrap()) {
        assert!(seen.insert(reason), "{reason}");
    }
}

/// Of two types with one name, schemars numbers the second, which may be the one that clients refer to.
#[test]
fn no_two_types_have_the_same_name() {
    for name in schema()["$defs"].as_object().unwrap().keys() {
        assert!(!name.ends_with(|c: char| c.is_ascii_digit()), "{name}");
    }
}
