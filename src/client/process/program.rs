//! A command line, split into words.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

/// A program with its arguments. No shell runs it.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// As the user wrote it, for messages.
    pub(crate) text: String,
    pub(crate) executable: OsString,
    pub(crate) arguments: Vec<OsString>,
    /// Where it runs, if not in the current folder.
    pub(crate) folder: Option<PathBuf>,
    /// The variables that it gets beside those of this process.
    pub(crate) environment: &'static [(&'static str, &'static str)],
}

impl FromStr for Program {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words = if cfg!(windows) { split_keeping_backslashes(text) } else { shlex::split(text) };
        let words = words.ok_or("a quote is left open, or a backslash ends it")?;
        let mut words = words.into_iter().map(OsString::from);
        let executable = words.next().ok_or("the command is empty")?;
        Ok(Self {
            text: text.trim().to_owned(),
            executable,
            arguments: words.collect(),
            folder: None,
            environment: &[],
        })
    }
}

/// Splits as a Unix shell does, except that a backslash is an ordinary character, as paths on Windows need.
fn split_keeping_backslashes(text: &str) -> Option<Vec<String>> {
    // No command line can hold this character.
    const STAND_IN: &str = "\0";
    let words = shlex::split(&text.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

/// The path of the program that is running.
pub(crate) fn own_executable() -> std::io::Result<PathBuf> {
    // This path still works when a rebuild replaces the program in mid-match.
    let running = PathBuf::from("/proc/self/exe");
    if cfg!(target_os = "linux") && running.exists() { Ok(running) } else { std::env::current_exe() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_on_windows_keeps_its_backslashes() {
        let words = split_keeping_backslashes(r#""C:\Jo's bots\a.exe" .\book.txt 'x y' \\host\share\"#).unwrap();
        assert_eq!(words, [r"C:\Jo's bots\a.exe", r".\book.txt", "x y", r"\\host\share\"]);
    }
}
