//! Our own format.

use stratego::Session;

use crate::common::replies;
use crate::{Folder, GSN, LOG, RECORD, SAMPLES, XML, assert_bad, converted, edited, ending, loaded, on_file, record};

/// Never edit these files: people have saved games like them, which every later version must load.
#[test]
fn the_frozen_samples_load_and_replay_through_a_pipe() {
    for (sample, plies, result) in [
        (RECORD, 3, "red resignation"),
        (include_str!("../records/v1-blind.stratego"), 1, "red timeout"),
        (include_str!("../records/v1-position.stratego"), 1, "draw agreement"),
        (include_str!("../records/v2-board.stratego"), 2, "red resignation"),
        (include_str!("../records/v2-blind-position.stratego"), 2, "blue resignation"),
        (include_str!("../records/v2-clock.stratego"), 3, "red timeout"),
    ] {
        assert_eq!(ending(sample), format!("{plies} result {result}"));
        assert_eq!(converted(sample), sample);
        let piped = replies(sample);
        assert!(piped.ends_with(&format!("result {result}\nok\n")) && !piped.contains("error"), "{piped}");
    }
}

#[test]
fn a_game_that_has_not_begun_loads_at_ply_0() {
    let half = "newgame barrage\nsetup red 1...2...99/........../........../FBS8......\n";
    assert_eq!(ending("newgame\n"), "0 waiting red blue");
    assert_eq!(ending(half), "0 waiting blue");
    assert_eq!(ending(format!("{half}adjudicate red bad-setup\n")), "0 result red bad-setup");
}

#[test]
fn a_loaded_game_can_be_stepped_through_undone_and_played_on() {
    for sample in SAMPLES {
        let mut session = loaded(sample);
        let first_move = session.reply("history").split(' ').nth(1).unwrap().to_owned();
        assert!(session.reply("events").starts_with("ply 1\nattack red j4 "));
        while !session.reply("undo").starts_with("error nothing-to-undo") {}
        assert_eq!(session.reply("status"), "ply 0\nturn red\nok\n");
        assert!(session.reply(format!("move {first_move}")).ends_with("turn blue\nok\n"));
    }
}

#[test]
fn load_replaces_the_tags_and_keeps_the_options() {
    let (folder, mut session) = (Folder::new(), loaded(RECORD));
    session.reply("setoption Format json");
    assert!(on_file(&mut session, "load", folder.write("bare", "newgame duel")).starts_with('{'));
    session.reply("setoption Format text");
    assert_eq!(record(&mut session), "newgame duel\n");
}

#[test]
fn a_record_runs_no_command_outside_its_list() {
    let folder = Folder::new();
    let other = folder.write("other", RECORD);
    let on_files = [format!("save \"{}\"", folder.path("made").display()), format!("load \"{}\"", other.display())];
    let others = ["quit", "undo", "seat red", "go", "play", "perft 9", "status", "setoption Seed 1", "import AA=="];
    for command in on_files.iter().map(String::as_str).chain(others) {
        assert_bad(format!("newgame\n\n{command}\n"), 3, "a record cannot hold");
    }
    assert_eq!(folder.names(), ["other"]);
    assert_bad("newgame\nsetup red auto\n", 2, "auto");
    assert_bad("newgame\nsetup red a1=F auto\n", 2, "auto");
    assert_bad("newgame\nnewgame\n", 2, "only one game");
    assert_bad("# a comment\ntag Red \"Ann\"\nnewgame\n", 2, "begins with newgame");
}

#[test]
fn a_tag_stays_text_through_save_load_and_a_pipe() {
    let folder = Folder::new();
    for text in [
        r#"\"quoted\" # no comment"#,
        r"\u{a}quit\u{d}\u{a}resign red",
        r#"x\"\u{a}save evil\u{a}\""#,
        r"C:\\games\\",
        r"\\u{a}",
        r"\u{0}\u{1b}[2J\u{85}\u{2028}\u{feff}\u{1a}",
        r" \u{20}Zoë 王 RED SETUP",
        "",
    ] {
        let (mut session, line) = (Session::new(), format!("tag Event \"{text}\""));
        assert_eq!(session.reply(&line), "ok\n");
        assert_eq!(on_file(&mut session, "save", folder.path("game")), "ok\n");
        let saved = folder.read("game");
        assert_eq!(saved, format!("newgame basic\n{line}\n"));
        assert_eq!(converted(&saved), saved);
        assert_eq!(replies(&saved), "waiting red blue\nok\nok\n");
    }
}

#[test]
fn an_imported_name_stays_text() {
    for (file, tag) in [
        (edited(XML, "Jörg", "a&quot;&#10;quit&#13;# \\"), r#"a\"\u{a}quit\u{d}# \\"#),
        (edited(GSN, "Jörg", "\" # resign red"), r#"\" # resign red"#),
        (edited(LOG, "./Jörg", "#bot \"x\"\u{2028}quit"), r#"#bot \"x\"\u{2028}quit"#),
    ] {
        let saved = converted(file);
        assert_eq!(saved.lines().nth(1), Some(&*format!("tag Red \"{tag}\"")));
        assert_eq!(converted(&saved), saved);
    }
}

#[test]
fn a_name_that_is_too_long_for_a_tag_is_cut() {
    let saved = converted(edited(GSN, "Jörg", &format!("x{}", "ö".repeat(9000))));
    assert_eq!(saved.lines().nth(1), Some(&*format!("tag Red \"x{}\"", "ö".repeat(8191))));
}

#[test]
fn ranks_numbered_the_other_way_are_shown_in_our_glyphs() {
    let ours = "setup red 1...2...99/........../........../FBS8......";
    for theirs in [
        "10...9...22/........../........../FB13......",
        "X...9...22/........../........../FBS3......",
        "a4=10 e4=9 i4=2 j4=2 a1=F b1=B c1=1 d1=3",
    ] {
        let reply = loaded("newgame barrage").reply(format!("setup red {theirs}"));
        assert!(reply.starts_with("error bad-setup ") && reply.contains("marshal as 10"), "{reply}");
        assert!(reply.ends_with(&format!("{ours}\n")), "{reply}");
        assert_bad(format!("newgame barrage\nsetup red {theirs}"), 2, ours);
    }
    let named = "setup red a4=marshal e4=General i4=scout j4=scout a1=flag b1=bomb c1=spy d1=miner";
    assert_eq!(converted(format!("newgame barrage\n{named}")), format!("newgame barrage\n{ours}\n"));
}

/// Every byte of the texts takes six when it is written.
#[test]
fn a_game_at_every_limit_at_once_loads() {
    const PLIES: usize = 100_000;
    let start = "newgame basic\nclock 31536000000 inc 31536000000\nsetposition red a1=rF e2=r4 j10=bF a9=b7";
    let mut record: stratego::Record = start.parse().unwrap();
    for number in 0..256 {
        record.set_tag(&format!("{number:064}"), &"\x1f".repeat(16 << 10)).unwrap();
    }
    for ply in 1..=PLIES {
        record.play_timed(stratego::Move::Pass, None, std::time::Duration::from_millis(u64::MAX)).unwrap();
        record.set_comment(ply, &"\x1f".repeat(41)).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    record.save(folder.path().join("game")).unwrap();
    let loaded = stratego::Record::load(folder.path().join("game")).unwrap();
    assert!(loaded.tags().eq(record.tags()) && loaded.comments().eq(record.comments()));
    assert!(loaded.times().eq(record.times()) && loaded.game().history().len() == PLIES);
}
