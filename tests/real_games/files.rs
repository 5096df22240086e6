//! The files themselves: UCC logs and Gravon games.

use std::fs;

use crate::common::{engine, replies};
use crate::{data, real_games};

#[test]
fn every_file_loads_survives_saving_and_replays_through_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved");
    for game in real_games() {
        let (original, result) = (data(&game.file), format!("result {}\nok\n", game.result));
        let facts = format!("ply {}\n{result}history {}\nok\n", game.plies, game.moves);
        let load = |path: &std::path::Path| format!("load \"{}\"\nstatus\nhistory\n", path.display());

        let first = replies(format!("{}save \"{}\"\n", load(&original), saved.display()));
        assert_eq!(first, format!("{result}{facts}ok\n"), "{}", game.file);
        assert_eq!(replies(load(&saved)), format!("{result}{facts}"), "{}", game.file);

        let record = fs::read_to_string(&saved).unwrap();
        assert!(record.starts_with(&format!("newgame {}\ntag Red ", game.rules)), "{}", game.file);
        assert!(record.contains(&format!("\nsetup red {}\nsetup blue {}\n", game.red, game.blue)), "{}", game.file);
        let piped = replies(record + "status\nhistory\n");
        assert!(piped.ends_with(&facts) && !piped.contains("error"), "{}", game.file);
    }
}

#[test]
fn every_log_gives_the_same_result_as_the_manager_would_have_printed_it() {
    let logs: Vec<_> = real_games().into_iter().filter(|game| game.file.starts_with("ucc/")).collect();
    assert_eq!(logs.len(), 78);
    let printed = tempfile::NamedTempFile::new().unwrap();
    for game in logs {
        let log = fs::read_to_string(data(&game.file)).unwrap();
        let (before_verdict, _) = log.trim_end().rsplit_once('\n').unwrap();
        fs::write(&printed, format!("{before_verdict}\nPRESS ENTER TO EXIT\n")).unwrap();
        let reply = replies(format!("load \"{}\"\n", printed.path().display()));
        assert_eq!(reply, format!("result {}\nok\n", game.result), "{}", game.file);
    }
}

#[test]
fn replay_prints_the_table() {
    let mut games = real_games();
    games.sort_by(|a, b| a.file.cmp(&b.file));
    let table: String = games.iter().map(|game| format!("{}\t{}\t{}\n", game.file, game.plies, game.result)).collect();
    let output = engine().current_dir(data("")).args(["replay", "gravon", "ucc"]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), table);
}
