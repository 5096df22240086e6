//! Files that hold no game. Each refusal is also checked to leave the game in progress alone.

use std::fs::File;

use stratego::Session;

use crate::{Folder, GSN, LOG, RECORD, XML, assert_bad, edited, head, on_file, refusal};

#[test]
fn an_empty_binary_or_unknown_file_names_its_cause() {
    assert_bad("", 1, "empty");
    assert_bad("\u{feff} \r\n\n", 1, "empty");
    assert_bad("# only a comment\n", 1, "no game");
    assert_bad(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 3, "binary");
    assert_bad(b"PK\x03\x04games", 1, "unpack");
    assert_bad("\n[Event \"Chess\"]\n1. e4 e5\n", 2, "no record, UCC log or Gravon file");
    assert_bad("<html>\n</html>\n", 2, "no <game>");
    assert_bad(format!("newgame\n# {}\n", "x".repeat(1 << 20)), 2, "1 MiB");
}

#[test]
fn a_file_that_is_cut_off_says_so() {
    assert_bad(head(LOG, 3), 3, "cut off");
    assert_bad(head(LOG, 14), 14, "cut off");
    assert_bad(head(GSN, 6), 6, "cut off");
    assert_bad(head(XML, 8), 8, "cut off");
    assert_bad(head(RECORD, 5) + "move j4j", 6, "expected a move");
}

#[test]
fn no_cut_of_an_imported_file_passes_for_a_game() {
    let (folder, mut session) = (Folder::new(), Session::new());
    // A log's last number is a count of material, which is whole with any of its digits.
    for whole in [LOG.trim_end().trim_end_matches("42"), GSN.trim_end(), XML.trim_end()] {
        for length in 0..whole.len() {
            let reply = on_file(&mut session, "load", folder.write("game", &whole.as_bytes()[..length]));
            assert!(reply.starts_with("error bad-record line "), "{length} bytes: {reply}");
        }
    }
}

#[test]
fn an_illegal_move_is_named_with_its_line() {
    assert_bad(edited(RECORD, "a4a5", "a4a6"), 8, "too-far");
    assert_bad(edited(LOG, "4 6 UP OK", "4 6 UP 2 OK"), 12, "cannot play f7f5: illegal-move too-far");
    assert_bad(edited(GSN, "A4-A5", "A4-B5"), 6, "cannot play a4b5: illegal-move not-straight");
    assert_bad(edited(XML, "source=\"A7\"", "source=\"B7\""), 6, "cannot play b7a6: illegal-move no-piece");
    assert_bad(format!("{RECORD}move a7a6\n"), 10, "game-over");
}

#[test]
fn a_missing_file_or_a_folder_gets_io() {
    let folder = Folder::new();
    assert!(refusal(folder.path("missing")).starts_with("error io cannot read"));
    assert!(refusal(folder.path("")).starts_with("error io cannot read"));
}

#[test]
fn a_file_may_have_64_mib_and_no_more() {
    let folder = Folder::new();
    let of_size = |size| {
        // The archive's mark makes the verdict quick once the file has been read.
        let path = folder.write("large", b"PK\x03\x04");
        File::options().write(true).open(&path).unwrap().set_len(size).unwrap();
        refusal(path)
    };
    assert!(of_size(64 << 20).starts_with("error bad-record"));
    let reply = of_size((64 << 20) + 1);
    assert!(reply.starts_with("error limit") && reply.contains("64 MiB"), "{reply}");
    assert!(folder.run(&["replay", "large"]).err.contains("64 MiB"));
}

#[cfg(unix)]
#[test]
fn what_may_never_end_is_refused_unread() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    for path in ["/dev/zero".into(), folder.path("pipe")] {
        let reply = refusal(path);
        assert!(reply.starts_with("error io") && reply.contains("not a regular file"), "{reply}");
    }
    assert_eq!(folder.run(&["replay", "/dev/zero", "."]).err.matches("not a regular file").count(), 2);
}
