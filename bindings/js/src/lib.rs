//! One session as a WebAssembly module. `lib/instance.js` is the other side of each function here.
//!
//! Each session has an instance of the module to itself. So JavaScript has nothing to free, and a
//! fault in one session cannot reach another.

use std::cell::RefCell;
use std::panic;
use std::time::Duration;

use stratego::{Ahead, Host, Session};

/// Each case has its place here as its number.
const AHEADS: [Ahead; 3] = [Ahead::Open, Ahead::Closed, Ahead::Stop];

mod js {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub(super) safe fn now() -> f64;
        pub(super) safe fn sleep(milliseconds: f64);
        pub(super) safe fn ahead() -> usize;
        // These two write `length` bytes.
        pub(super) fn fill_random(bytes: *mut u8, length: usize);
        pub(super) fn take_line(bytes: *mut u8, length: usize);
        // These only read, and JavaScript checks the bounds.
        pub(super) safe fn give_info(text: *const u8, length: usize);
        pub(super) safe fn give_reply(text: *const u8, length: usize);
        pub(super) safe fn give_panic(text: *const u8, length: usize);
    }
}

struct JavaScript;

impl Host for JavaScript {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(js::now() / 1000.0)
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { js::fill_random(bytes.as_mut_ptr(), bytes.len()) }
    }

    fn sleep(&self, duration: Duration) {
        js::sleep(duration.as_secs_f64() * 1000.0);
    }
}

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

/// To be called once, before anything else.
#[unsafe(no_mangle)]
pub extern "C" fn start() {
    stratego::set_host(&JavaScript);
    panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        js::give_panic(message.as_ptr(), message.len());
    }));
}

/// Takes a line of `length` bytes, and gives its reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply(length: usize) {
    let line = take_line(length);
    let ahead = || AHEADS[js::ahead()];
    let info = |text: &str| js::give_info(text.as_ptr(), text.len());
    let reply = SESSION.with_borrow_mut(|session| session.reply_with(line, ahead, info));
    js::give_reply(reply.as_ptr(), reply.len());
}

/// Takes a line of `length` bytes, and says what it means for the commands before it.
#[unsafe(no_mangle)]
pub extern "C" fn ahead_of(length: usize) -> usize {
    let ahead = Ahead::of(take_line(length));
    AHEADS.iter().position(|&case| case == ahead).expect("every case is listed")
}

fn take_line(length: usize) -> Vec<u8> {
    let mut line = vec![0; length];
    // SAFETY: the vector has that many bytes.
    unsafe { js::take_line(line.as_mut_ptr(), length) };
    line
}
