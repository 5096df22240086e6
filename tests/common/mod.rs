//! Running the real binary.

#![doc(hidden)]

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::thread;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_stratego");

pub fn engine() -> Command {
    let mut command = Command::new(ENGINE);
    command.env_remove("RUST_LOG");
    command
}

/// Runs a command to its end with `input` on stdin.
pub fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    thread::scope(|scope| {
        // The command may rightly stop reading early, as after `quit`.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// A stdout whose reader has gone, as `head` does.
pub fn closed_pipe() -> Stdio {
    let (_, writer) = std::io::pipe().unwrap();
    writer.into()
}

/// The engine's replies to a script, after which it must exit cleanly and in silence.
pub fn replies(script: impl AsRef<[u8]>) -> String {
    let output = feed(&mut engine(), script);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
