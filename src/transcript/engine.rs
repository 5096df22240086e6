//! The engine that a transcript is run against.

use std::ffi::OsString;
use std::io;
use std::path::{self, Path};

use crate::client::process::{Program, own_executable};
use crate::host::rehearsal;

#[derive(Clone, Debug)]
pub(crate) struct Engine {
    program: Program,
    is_our_own: bool,
}

impl Engine {
    /// The program that is running.
    pub(crate) fn our_own() -> io::Result<Self> {
        let executable = own_executable()?.into();
        let program =
            Program { text: "stratego".to_owned(), executable, arguments: Vec::new(), folder: None, environment: &[] };
        Ok(Self { program, is_our_own: true })
    }

    /// Another program. It will run in a scratch folder, so the paths in its command are made absolute.
    pub(crate) fn other(mut program: Program) -> io::Result<Self> {
        // A bare word is looked up in PATH.
        if has_folder(&program.executable) {
            program.executable = path::absolute(&program.executable)?.into();
        }
        for argument in &mut program.arguments {
            let path = Path::new(argument);
            if path.is_file() || (path.exists() && has_folder(argument)) {
                *argument = path::absolute(path)?.into();
            }
        }
        Ok(Self { program, is_our_own: false })
    }

    /// Its command with more arguments, to rehearse in `folder`.
    pub(super) fn command(&self, arguments: &[&str], folder: &Path) -> Program {
        let mut program = Program {
            folder: Some(folder.to_owned()),
            environment: &[(rehearsal::VARIABLE, "1")],
            ..self.program.clone()
        };
        program.arguments.extend(arguments.iter().map(OsString::from));
        program
    }

    /// The same for a session. Another engine is never set to JSON, as it need not have the flag.
    pub(super) fn session(&self, arguments: &[&str], folder: &Path, in_json: bool) -> Program {
        let mut program = self.command(arguments, folder);
        program.arguments.extend((in_json && self.is_our_own).then(|| "--json".into()));
        program
    }
}

fn has_folder(word: &OsString) -> bool {
    word.to_string_lossy().contains(path::is_separator)
}
