//! `stratego convert`.

use serde_json::{Value, json};

use crate::{Folder, GSN, LOG, SAMPLES, XML, converted};

#[test]
fn one_game_goes_to_stdout_as_its_record() {
    let folder = Folder::new();
    for sample in SAMPLES {
        folder.write("game", sample);
        let run = folder.run(&["convert", "game"]);
        assert_eq!((run.code, run.out), (Some(0), converted(sample)));
    }
    let run = folder.run(&["convert", "game", "game"]);
    assert!(run.code == Some(1) && run.out.is_empty() && run.err.contains("--out-dir"), "{run:?}");
}

#[test]
fn a_folder_is_converted_with_its_shape_and_no_file_is_replaced() {
    let folder = Folder::new();
    for (name, content) in [("in/a.gsn", GSN), ("in/a.xml", XML), ("in/sub/b.log", LOG)] {
        folder.write(name, content);
    }
    // The second run finds its work done, and does not take the first one's records for input.
    for _ in 0..2 {
        let run = folder.run(&["convert", "in", "--out-dir", "in/out"]);
        assert_eq!((run.code, &*run.out, &*run.err), (Some(0), "", ""));
    }
    assert!(!folder.path("in/out/out").exists());
    assert_eq!(folder.read("in/out/a.xml.stratego"), converted(XML));
    assert_eq!(folder.read("in/out/sub/b.log.stratego"), converted(LOG));

    folder.write("in/out/a.gsn.stratego", "edited by hand");
    let run = folder.run(&["convert", "in", "--out-dir", "in/out"]);
    assert!(run.code == Some(1) && run.err.contains("already holds something else"), "{run:?}");
    assert_eq!(folder.read("in/out/a.gsn.stratego"), "edited by hand");
    assert_eq!(folder.run(&["convert", "in", "--out-dir", "in"]).code, Some(1));
}

#[test]
fn json_lines_hold_a_whole_game_each() {
    let folder = Folder::new();
    folder.write("1", GSN);
    folder.write("2", "junk");
    folder.write("3", "newgame\ntag Event \"a\\u{a}b\"\nsetposition blue a1=rF b1=r1 a9=bF b9=b1\npass\n");
    let run = folder.run(&["convert", "--to", "jsonl", "1", "2", "3"]);
    assert!(run.code == Some(1) && run.err.starts_with("stratego: 2: line 1: "), "{run:?}");
    let mut games: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [gravon, open] = &mut games[..] else { panic!("{run:?}") };

    assert_eq!((&gravon["rules"]["twosquare"], &gravon["rules"]["chase"]), (&json!(5), &json!(false)));
    assert_eq!(gravon["tags"], json!({ "Red": "Jörg", "Blue": "Zoë" }));
    assert_eq!(gravon["setups"]["red"], "1...2...99/........../........../FBS8......");
    assert_eq!(gravon["result"], json!({ "winner": "blue", "reason": "resignation" }));
    let moved = json!({ "type": "moved", "side": "blue", "from": "a7", "to": "a6" });
    assert_eq!(gravon["moves"][1], json!({ "ply": 2, "side": "blue", "move": "a7a6", "events": [moved] }));

    assert_eq!(open["rules"].take().as_object().unwrap().len(), 17);
    let pass = json!({ "ply": 1, "side": "blue", "move": "pass", "events": [{ "type": "passed", "side": "blue" }] });
    let expected = json!({
        "version": 1, "file": "3", "ruleset": "basic", "rules": null, "tags": { "Event": "a\nb" }, "setups": null,
        "position": "blue a1=rF b1=r1 a9=bF b9=b1", "plies": 1, "result": null, "moves": [pass],
    });
    assert_eq!(*open, expected);
}
