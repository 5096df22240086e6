//! Derives `docs/reply.schema.json` from the reply types. `UPDATE_SCHEMA=1 cargo test --lib schema` rewrites it.

use std::{env, fs};

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::lines::{ErrorLine, Info, Reply};
use crate::game::IllegalMove;
use crate::refusal::Code;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reply.schema.json");

fn schema() -> Value {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let others = [generator.subschema_for::<ErrorLine>(), generator.subschema_for::<Info>()];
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

    // The schema of a struct leaves out the tag that serde writes.
    definitions["infoLine"]["properties"]["type"] = json!({ "const": "info", "type": "string" });
    definitions["infoLine"]["required"].as_array_mut().unwrap().insert(0, json!("type"));

    for (_, line) in definitions.iter_mut().filter(|(name, _)| name.ends_with("Line")) {
        allow_id(line);
    }
    let id = json!({ "description": "That of `@ID COMMAND`.", "type": "string", "pattern": "^[A-Za-z0-9_-]{1,32}$" });
    definitions.insert("id".to_owned(), id);

    let codes: Vec<_> = Code::PLAIN.iter().map(|code| code.name()).collect();
    let reasons: Vec<_> = IllegalMove::ALL.iter().map(|reason| reason.name()).collect();
    definitions.insert("code".to_owned(), json!({ "enum": codes }));
    definitions.insert("reason".to_owned(), json!({ "enum": reasons }));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A line from stratego in JSON mode",
        "description": "Exactly what this version writes. Later versions may add types, fields, codes and reasons, \
                        so a client skips what it does not know.",
        "oneOf": lines,
        "$defs": definitions,
    })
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
