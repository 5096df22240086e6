//! The engine as a C library. `include/stratego.h` is made from this file, comments and all.

mod session;

use std::ffi::{CStr, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::time::Duration;

pub use session::Session;

/// What came of a call. The values below zero are failures.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The call did its work. After `stratego_read`, the text is a whole reply.
    StrategoOk = 0,
    /// The text is an `info` line of a search, whose reply is still to come.
    StrategoInfo = 1,
    /// There was nothing to read in the time allowed.
    StrategoTimeout = 2,
    /// The session has had a `quit`. It takes no more lines, and has no reply after that one.
    StrategoEnded = -1,
    /// An argument was NULL.
    StrategoNull = -2,
    /// The engine met a fault of its own. The session can only be freed.
    StrategoFailed = -3,
}

/// Makes a session, as if after `newgame`. Returns NULL if its thread cannot be started.
#[unsafe(no_mangle)]
pub extern "C" fn stratego_new() -> *mut Session {
    match panic::catch_unwind(Session::start) {
        Ok(Ok(session)) => Box::into_raw(Box::new(session)),
        Ok(Err(_)) | Err(_) => ptr::null_mut(),
    }
}

/// Sends one line of UTF-8, with or without its line feed, and returns at once.
///
/// Each line gets exactly one reply. That of a blank or comment line is empty. Replies come in
/// order, except that later lines do not wait for a search or a `wait` that has an id.
///
/// # Safety
/// The session must not have been freed, and the line must end in a zero byte. It is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratego_send(session: *mut Session, line: *const c_char) -> Status {
    if line.is_null() {
        return Status::StrategoNull;
    }
    // SAFETY: the caller promises a C string, and a session that is alive or NULL.
    let (session, line) = unsafe { (session.as_ref(), CStr::from_ptr(line)) };
    guarded(session, |session| session.send(line.to_bytes()))
}

/// Points `*text` at the next reply or `info` line. Each line of the text ends in a line feed.
///
/// It waits for at most `timeout_ms` milliseconds, or without limit if that is below zero. If the
/// status is neither `STRATEGO_OK` nor `STRATEGO_INFO`, the text is empty.
///
/// # Safety
/// The session must not have been freed. It owns the text, which lasts until its next
/// `stratego_read` or its `stratego_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratego_read(session: *mut Session, timeout_ms: i32, text: *mut *const c_char) -> Status {
    if text.is_null() {
        return Status::StrategoNull;
    }
    // SAFETY: the caller promises a place for a pointer.
    let give = |pointer| unsafe { text.write(pointer) };
    give(c"".as_ptr());
    let timeout = u64::try_from(timeout_ms).map_or(Duration::MAX, Duration::from_millis);
    // SAFETY: the caller promises a session that is alive or NULL.
    guarded(unsafe { session.as_ref() }, |session| session.read(timeout, give))
}

/// Ends every search and `wait` that has been sent, and returns at once. Their replies still come.
///
/// It does what the line `stop` does, but has no reply of its own.
///
/// # Safety
/// The session must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratego_stop(session: *mut Session) -> Status {
    // SAFETY: the caller promises a session that is alive or NULL.
    guarded(unsafe { session.as_ref() }, Session::stop)
}

/// Stops any search, drops the lines that still wait, and frees the session. NULL is ignored.
///
/// # Safety
/// No other call on the session may be running, and none may follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn stratego_free(session: *mut Session) {
    if !session.is_null() {
        // SAFETY: `stratego_new` made the box, and the caller gives it up.
        let session = unsafe { Box::from_raw(session) };
        let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(session)));
    }
}

/// Makes a call, and turns a panic into a status.
fn guarded(session: Option<&Session>, call: impl FnOnce(&Session) -> Status) -> Status {
    let Some(session) = session else { return Status::StrategoNull };
    panic::catch_unwind(AssertUnwindSafe(|| call(session))).unwrap_or(Status::StrategoFailed)
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::{env, fs};

    use super::*;

    #[test]
    fn a_panic_in_a_call_becomes_a_status() {
        let session = Session::start().unwrap();
        assert_eq!(guarded(Some(&session), |_| panic!("a fault")), Status::StrategoFailed);
    }

    #[test]
    fn the_header_is_what_cbindgen_makes() {
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        let config = cbindgen::Config::from_file(package.join("cbindgen.toml")).unwrap();
        let builder = cbindgen::Builder::new().with_config(config).with_src(package.join("src/lib.rs"));
        let mut made = Vec::new();
        builder.generate().unwrap().write(&mut made);

        let header = package.join("include/stratego.h");
        if env::var_os("UPDATE_HEADER").is_some() {
            fs::write(&header, &made).unwrap();
        }
        assert!(fs::read(header).unwrap() == made, "the header is stale: run with UPDATE_HEADER=1");
    }
}
