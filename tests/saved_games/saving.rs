//! `save` replaces a file whole or not at all.

use std::fs;

use crate::{Folder, RECORD, loaded, on_file};

#[test]
fn save_replaces_a_file_and_leaves_nothing_else() {
    let (folder, name) = (Folder::new(), "partie d'été #1.stratego");
    let path = folder.write(name, "an older and longer file ".repeat(100));
    assert_eq!(on_file(&mut loaded(RECORD), "save", &path), "ok\n");
    assert_eq!((folder.read(name), folder.names()), (RECORD.to_owned(), vec![name.to_owned()]));
    assert_eq!(on_file(&mut loaded("newgame"), "load", &path), "result red resignation\nok\n");
}

#[test]
fn what_cannot_be_replaced_gets_io() {
    let folder = Folder::new();
    let locked = folder.write("inner/locked", "old");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for (name, cause) in [("inner", "folder"), ("inner/locked", "read-only"), ("missing/game", "cannot write")] {
        let reply = on_file(&mut loaded(RECORD), "save", folder.path(name));
        assert!(reply.starts_with("error io ") && reply.contains(cause), "{reply}");
    }
    assert_eq!((folder.read("inner/locked"), folder.names()), ("old".to_owned(), vec!["inner".to_owned()]));
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, Output};

    use crate::common::{ENGINE, feed};
    use crate::{Folder, RECORD, loaded, on_file};

    #[test]
    fn save_keeps_a_link_and_its_targets_permissions() {
        let folder = Folder::new();
        let target = folder.write("target", "old");
        fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
        symlink("target", folder.path("link")).unwrap();
        assert_eq!(on_file(&mut loaded(RECORD), "save", folder.path("link")), "ok\n");
        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.read("target"), RECORD);
        assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn save_follows_links_to_a_target_that_does_not_exist_yet() {
        let folder = Folder::new();
        fs::create_dir(folder.path("inner")).unwrap();
        symlink("inner/second", folder.path("first")).unwrap();
        symlink("target", folder.path("inner/second")).unwrap();
        assert_eq!(on_file(&mut loaded(RECORD), "save", folder.path("first")), "ok\n");
        assert!(folder.path("first").is_symlink() && folder.path("inner/second").is_symlink());
        assert_eq!(folder.read("inner/target"), RECORD);
    }

    #[test]
    fn a_link_that_leads_nowhere_gets_io_and_stays() {
        let folder = Folder::new();
        for (link, target) in [("circle", "circle"), ("lost", "missing/game")] {
            symlink(target, folder.path(link)).unwrap();
            assert!(on_file(&mut loaded(RECORD), "save", folder.path(link)).starts_with("error io "));
            assert!(folder.path(link).is_symlink());
        }
    }

    /// The user `nobody`.
    const OTHER_USER: u32 = 65534;

    fn is_root(folder: &Folder) -> bool {
        fs::metadata(folder.path("")).unwrap().uid() == 0
    }

    #[test]
    fn save_leaves_a_file_that_only_others_may_write_to() {
        let folder = Folder::new();
        let theirs = folder.write("theirs", "old");
        // Its group may write to it, so it is not read-only, but its owner and strangers may not.
        fs::set_permissions(&theirs, Permissions::from_mode(0o464)).unwrap();
        fs::set_permissions(folder.path(""), Permissions::from_mode(0o777)).unwrap();
        // Another user may not reach the build folder.
        assert!(Command::new("cp").arg(ENGINE).arg(folder.path("engine")).status().unwrap().success());
        let mut engine = Command::new(folder.path("engine"));
        if is_root(&folder) {
            engine.uid(OTHER_USER).gid(OTHER_USER);
        }
        let output = feed(engine.current_dir(folder.path("")), "save theirs\nsave mine\n");
        let replies = String::from_utf8(output.stdout).unwrap();
        assert!(replies.starts_with("error io cannot write") && replies.ends_with("\nok\n"), "{replies}");
        assert_eq!([folder.read("theirs"), folder.read("mine")], ["old", "newgame basic\n"]);
    }

    #[test]
    fn save_keeps_a_files_owner() {
        let folder = Folder::new();
        let path = folder.write("game", "old");
        if is_root(&folder) {
            chown(&path, Some(OTHER_USER), Some(OTHER_USER)).unwrap();
        }
        let owner = || fs::metadata(&path).map(|it| (it.uid(), it.gid())).unwrap();
        let before = owner();
        assert_eq!(on_file(&mut loaded(RECORD), "save", &path), "ok\n");
        assert_eq!(owner(), before);
    }

    /// Saves a large game over a small one, with room for only part of it. The write that finds no room raises a
    /// signal, which kills the engine unless it is ignored; then the write fails, as on a full disk.
    fn save_without_room(folder: &Folder, prelude: &str) -> Output {
        folder.write("game", RECORD);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -c 0; ulimit -f 2; {prelude}; exec \"$0\""), ENGINE]);
        feed(shell.current_dir(folder.path("")), format!("tag Notes {}\nsave game\nisready\n", "x".repeat(9000)))
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_whole() {
        let folder = Folder::new();
        let replies = String::from_utf8(save_without_room(&folder, "trap '' XFSZ").stdout).unwrap();
        assert!(replies.starts_with("ok\nerror io cannot write") && replies.ends_with("readyok\nok\n"), "{replies}");
        assert_eq!((folder.read("game"), folder.names()), (RECORD.to_owned(), vec!["game".to_owned()]));
    }

    #[test]
    fn a_kill_in_mid_write_leaves_the_old_file_whole() {
        let folder = Folder::new();
        assert!(save_without_room(&folder, ":").status.signal().is_some());
        assert_eq!(folder.read("game"), RECORD);
        // The half-written file is hidden, so it is never taken for a game.
        assert!(folder.read(&folder.names()[0]).starts_with("newgame basic\ntag Notes \"xxx"));
        let run = folder.run(&["replay", "."]);
        assert_eq!((run.code, &*run.out), (Some(0), "./game\t3\tred resignation\n"));
    }
}
