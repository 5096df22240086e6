//! Running the cases against an engine.

use std::time::{Duration, Instant};

use super::case::{Case, Exchange};
use super::reply::Reply;
use super::{Checker, Verdict};
use crate::arena::process::{Process, Silence, keeper};
use crate::arena::{Error, printable, quoted_line};

/// The later differences in a case mostly follow from the first.
const MOST_SHOWN: usize = 10;
/// How many times longer than other commands a `perft` may take.
const PERFT_PATIENCE: u32 = 10;

/// One case under way.
struct Run {
    process: Process,
    timeout: Duration,
    differences: Vec<String>,
    replies: usize,
}

impl Checker<'_> {
    /// Runs each case in a process of its own.
    pub(crate) fn engine(&self, mut report: impl FnMut(Verdict)) -> Result<(), Error> {
        let timeout = Duration::from_millis(self.timeout.into());
        for (index, case) in Case::all().enumerate() {
            let process = Process::start(self.subject, self.stop)?;
            let mut run = Run { process, timeout, differences: Vec::new(), replies: 0 };
            let silence = run.play(&case).err();
            if self.stop.signal().is_some() {
                return Err(Error::Stopped);
            }
            let is_hopeless = index == 0 && run.replies == 0 && silence == Some(Silence::Late);
            let mut failure = run.summary();
            if is_hopeless {
                failure += "It has answered nothing, so the other cases are not run.\n";
            }
            report(Verdict { name: case.name, failure: Some(failure).filter(|text| !text.is_empty()) });
            if is_hopeless {
                break;
            }
        }
        Ok(())
    }
}

impl Run {
    fn play(&mut self, case: &Case) -> Result<(), Silence> {
        // An engine that stops reading shows by the replies that it does not give.
        let _ = self.process.send_bytes(&case.input, Instant::now() + self.timeout);
        if !case.is_live {
            self.process.close_input();
        }
        case.exchanges.iter().try_for_each(|exchange| self.compare(exchange))?;
        self.process.close_input();
        let deadline = Instant::now() + self.timeout;
        let fault = match self.process.line(deadline) {
            Ok(line) => Some(format!("+ {} (unasked)", quoted_line(&line))),
            Err(_) => Some(self.process.epitaph(deadline))
                .filter(|epitaph| !keeper::tells_of_success(epitaph))
                .map(|epitaph| format!("- exit status: 0\n+ {epitaph}")),
        };
        self.differences.extend(fault.map(|fault| format!("> (end of input)\n{fault}\n")));
        Ok(())
    }

    fn compare(&mut self, Exchange { command, reply }: &Exchange) -> Result<(), Silence> {
        let allowed = self.timeout * if command.starts_with("perft") { PERFT_PATIENCE } else { 1 };
        let (deadline, mut given) = (Instant::now() + allowed, Reply::new(reply));
        let mut heard = Ok(());
        while heard.is_ok() && !given.is_closed() {
            heard = self.process.line(deadline).map(|line| given.push(line));
        }
        self.replies += usize::from(heard.is_ok());
        let cause = match heard {
            Ok(()) => String::new(),
            Err(Silence::Gone) => format!("Its output ended here ({}).\n", self.process.epitaph(deadline)),
            Err(_) => format!("No ok or error came in {} ms. Does it flush its output?\n", allowed.as_millis()),
        };
        let number = self.replies + usize::from(heard.is_err());
        let shown = |difference| format!("> {}    (command {number})\n{difference}{cause}", printable(command));
        self.differences.extend(given.difference().map(shown));
        heard
    }

    fn summary(&self) -> String {
        let mut text = self.differences.iter().take(MOST_SHOWN).map(String::as_str).collect::<String>();
        if let Some(more @ 1..) = self.differences.len().checked_sub(MOST_SHOWN) {
            text += &format!("And {more} more.\n");
        }
        text
    }
}
