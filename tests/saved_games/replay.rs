//! `stratego replay`.

use std::process::Stdio;

use crate::common::engine;
use crate::{Folder, GSN, LOG, RECORD, XML, converted, edited, head};

#[test]
fn paths_come_in_the_order_given_and_folders_in_name_order() {
    let folder = Folder::new();
    for (name, content) in [
        ("z é.xml", LOG),
        ("games/b/inner", XML),
        ("games/c", RECORD),
        ("games/a", &head(RECORD, 6)),
        ("games/.hidden", "junk"),
        ("games/.git/config", "junk"),
        (".named", GSN),
    ] {
        folder.write(name, content);
    }
    let run = folder.run(&["replay", "z é.xml", "games", ".named"]);
    let expected = "z é.xml\t7\tred flag-captured\ngames/a\t1\tunfinished\ngames/b/inner\t4\tblue resignation\n\
        games/c\t3\tred resignation\n.named\t4\tblue resignation\n";
    assert_eq!((run.code, &*run.out, &*run.err), (Some(0), expected, ""));
}

#[test]
fn a_bad_file_is_reported_and_the_rest_are_read() {
    let folder = Folder::new();
    folder.write("bad", edited(GSN, "A4-A5", "A4-A6"));
    folder.write("good", GSN);
    let run = folder.run(&["replay", "bad", "missing", "good"]);
    assert_eq!((run.code, &*run.out), (Some(1), "good\t4\tblue resignation\n"));
    let complaints: Vec<_> = run.err.lines().collect();
    assert!(complaints[0].starts_with("stratego: bad: line 6: cannot play a4a6"), "{run:?}");
    assert!(complaints[1].starts_with("stratego: missing: ") && complaints.len() == 2, "{run:?}");
}

#[test]
fn many_files_of_uneven_length_keep_their_order() {
    let (folder, mut expected) = (Folder::new(), String::new());
    for number in 0..600 {
        let plies = if number % 50 == 0 { 3000 } else { number % 7 };
        let record = format!("newgame\nsetposition red a1=rF b1=r1 a9=bF b9=b1\n{}", "pass\n".repeat(plies));
        folder.write(&format!("{number:03}"), record);
        expected += &format!("./{number:03}\t{plies}\tunfinished\n");
    }
    let run = folder.run(&["replay", "."]);
    assert_eq!((run.out, run.err), (expected, String::new()));
}

#[test]
fn a_dash_is_stdin() {
    let folder = Folder::new();
    folder.write("file", LOG);
    let run = folder.pipe(GSN, &["replay", "-", "file"]);
    assert_eq!((run.code, &*run.out), (Some(0), "-\t4\tblue resignation\nfile\t7\tred flag-captured\n"));
    assert_eq!(folder.pipe(XML, &["convert", "-"]).out, converted(XML));
    assert_eq!(folder.pipe(XML, &["convert", "-", "--out-dir", "out"]).code, Some(0));
    assert_eq!(folder.read("out/stdin.stratego"), converted(XML));

    let run = folder.pipe("", &["replay", "-"]);
    assert_eq!((run.code, &*run.err), (Some(1), "stratego: -: line 1: the file is empty\n"));
    let run = folder.pipe(vec![b'#'; (64 << 20) + 1], &["replay", "-"]);
    assert!(run.code == Some(1) && run.err.contains("64 MiB"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn named_pipes_are_read_in_their_turn() {
    let folder = Folder::new();
    let pipes = ["first", "second"].map(|name| folder.path(name));
    assert!(std::process::Command::new("mkfifo").args(&pipes).status().unwrap().success());
    let writer = std::thread::spawn(move || pipes.map(|pipe| std::fs::write(pipe, GSN).unwrap()));
    let run = folder.pipe(RECORD, &["replay", "first", "/dev/stdin", "second"]);
    assert_eq!(run.out, "first\t4\tblue resignation\n/dev/stdin\t3\tred resignation\nsecond\t4\tblue resignation\n");
    writer.join().unwrap();
}

#[test]
fn an_empty_folder_says_so() {
    let run = Folder::new().run(&["replay", "."]);
    assert_eq!((run.code, &*run.out, &*run.err), (Some(0), "", "stratego: there are no files to read\n"));
}

#[test]
fn a_reader_that_leaves_is_no_fault() {
    let folder = Folder::new();
    folder.write("game", GSN);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut replay = engine();
    replay.current_dir(folder.path("")).arg("replay").args(["game"; 2000]).stdout(writer).stderr(Stdio::piped());
    let output = replay.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_never_in_a_circle_and_no_name_breaks_its_line() {
    let folder = Folder::new();
    folder.write("games/tab\tand\nbreak", GSN);
    folder.write("elsewhere/game", GSN);
    std::os::unix::fs::symlink(".", folder.path("games/circle")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", folder.path("games/link")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("games/.#lock")).unwrap();
    let expected = "games/link/game\t4\tblue resignation\n\"games/tab\\u{9}and\\u{a}break\"\t4\tblue resignation\n";
    let run = folder.run(&["replay", "games"]);
    assert_eq!((&*run.out, &*run.err), (expected, ""));

    std::os::unix::fs::symlink("nowhere", folder.path("games/broken")).unwrap();
    let run = folder.run(&["replay", "games"]);
    assert!(run.out == expected && run.err.starts_with("stratego: games/broken: No such file"), "{run:?}");
}

#[test]
fn json_gives_an_object_for_each_game() {
    let folder = Folder::new();
    folder.write("games/a\n.gsn", crate::GSN);
    folder.write("games/bad", "newgame quick\nmove a1a2\n");
    let line = folder.pipe("newgame quick\n", &["convert", "-", "--to", "jsonl"]).out;
    let run = folder.pipe(format!("\n{line}"), &["replay", "--json", "games", "-"]);
    let right = r#"{"file":"games/a\n.gsn","line":null,"plies":4,"result":{"winner":"blue","reason":"resignation"}}
{"file":"-","line":2,"plies":0,"result":null}
"#;
    assert_eq!((run.code, &*run.out), (Some(1), right));
    assert!(run.err.starts_with("stratego: games/bad: line 2"), "{run:?}");
}
