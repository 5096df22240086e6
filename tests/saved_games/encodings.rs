//! Files as editors and shells really save them.

use crate::common::replies;
use crate::{Folder, GSN, RECORD, SAMPLES, XML, assert_bad, converted, edited};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

/// The forms that a script may take too.
fn plain_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        windows.into(),
        text.replace('\n', " \t \n").into(),
        format!("\n{}", text.replace('\n', "\n\n \n")).into(),
        text.trim_end().into(),
    ]
}

#[test]
fn every_format_reads_alike_however_it_was_saved() {
    for sample in SAMPLES {
        let others = [
            utf16(sample, u16::to_le_bytes),
            latin1(sample),
            sample.replace('\n', "\r").into(),
            sample.replace('\n', "\r\r\n").into(),
            format!("\u{feff}\u{feff}{sample}\x1a").into(),
        ];
        for form in plain_forms(sample).into_iter().chain(others) {
            assert_eq!(converted(form), converted(sample));
        }
    }
}

#[test]
fn every_format_reads_in_either_case() {
    let game = |text: &str| converted(text).lines().filter(|line| !line.starts_with("tag")).collect::<String>();
    for sample in SAMPLES {
        assert_eq!(game(&sample.to_uppercase()), game(sample));
        assert_eq!(game(&sample.to_lowercase()), game(sample));
    }
}

#[test]
fn an_xml_declaration_names_the_encoding_of_what_is_not_utf8() {
    let declared = |encoding| edited(XML, "UTF-8", encoding);
    assert_eq!(converted(latin1(&declared("ISO-8859-1"))), converted(XML));
    assert_eq!(converted(declared("ISO-8859-1")), converted(XML));
    assert!(converted(latin1(&declared("windows-1251"))).contains("tag Red \"Jцrg\""));
}

#[test]
fn a_result_may_have_no_break_spaces() {
    assert_eq!(converted(edited(GSN, " result 3 winner 1", "\u{a0}result\u{a0}3\u{a0}winner\u{a0}1")), converted(GSN));
}

#[test]
fn utf16_that_is_cut_off_says_so() {
    let whole = utf16("\u{feff}newgame\ndraw\n", u16::to_le_bytes);
    assert_bad(&whole[..whole.len() - 1], 2, "UTF-16");
}

#[test]
fn a_fault_has_the_same_line_under_any_line_break() {
    for line_break in ["\n", "\r\n", "\r"] {
        assert_bad(edited(GSN, "A4-A5", "A4-B5").replace('\n', line_break), 6, "not-straight");
        assert_bad(edited(XML, "\"A7\"", "\"B7\"").replace('\n', line_break), 6, "no-piece");
    }
}

/// Each of its bytes takes three as UTF-8, so one more copy of the text would not fit in the limit.
#[cfg(target_os = "linux")]
#[test]
fn the_largest_windows_file_loads_in_little_memory() {
    use crate::common::{ENGINE, feed};

    const EURO_SIGN: u8 = 0x80;
    const MOST_KIB: usize = 450_000;
    let comment = [b"# ".as_slice(), &[EURO_SIGN; 1020], b"\r\n"].concat();
    let folder = Folder::new();
    folder.write("large", [comment.repeat(63 * 1024), latin1(&RECORD.replace('\n', "\r\n"))].concat());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("ulimit -v {MOST_KIB}; exec \"$0\""), ENGINE]);
    let output = feed(shell.current_dir(folder.path("")), "load large\n");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "result red resignation\nok\n", "{output:?}");
}

#[test]
fn a_script_runs_alike_however_it_was_saved() {
    let folder = Folder::new();
    for form in plain_forms(RECORD) {
        folder.write("mon scénario.txt", form);
        assert_eq!(folder.run(&["mon scénario.txt"]).out, replies(RECORD));
    }
}

#[test]
fn stdin_names_what_it_cannot_read() {
    let reply = replies(utf16("\u{feff}newgame\r\nstatus\r\n", u16::to_le_bytes));
    assert!(reply.lines().count() >= 2 && reply.lines().all(|line| line.contains("UTF-16")), "{reply}");
    let run = Folder::new().pipe(RECORD.replace('\n', "\r"), &[]);
    assert!(run.out.starts_with("error syntax a lone CR") && run.err.contains("CR alone"), "{run:?}");
}
