//! Telling a monitor of the signals that the program gets.

use std::io;
use std::sync::Arc;

use super::Monitor;

impl Monitor {
    /// A monitor that also takes over the signals that end or resume a program.
    #[cfg(unix)]
    pub(crate) fn on_signals() -> io::Result<Self> {
        use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM};

        let monitor = Self::start()?;
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        for number in [SIGINT, SIGTERM].into_iter().chain(hangup) {
            signal_hook::flag::register_usize(number, Arc::clone(&monitor.0.signal), number as usize)?;
        }
        signal_hook::flag::register(SIGCONT, Arc::clone(&monitor.0.resumed))?;
        Ok(monitor)
    }

    /// A monitor that also takes over Ctrl-C and Ctrl-Break. A program can have only one.
    #[cfg(windows)]
    pub(crate) fn on_signals() -> io::Result<Self> {
        use std::sync::atomic::Ordering;

        const SIGINT: usize = 2;

        let monitor = Self::start()?;
        let signal = Arc::clone(&monitor.0.signal);
        ctrlc::set_handler(move || signal.store(SIGINT, Ordering::SeqCst)).map_err(io::Error::other)?;
        Ok(monitor)
    }
}

/// Whether a signal is ignored, as `nohup` arranges and a handler would undo.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the only safe way to ask is through /proc, which not every system has")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: this C structure is valid when zeroed, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
