//! One session as a WebAssembly module. `lib/instance.js` is the other side of each function here.
//!
//! Each session has an instance of the module to itself. So JavaScript has nothing to free, and a
//! fault in one session cannot reach another.

mod engine;
mod search;

use std::cell::RefCell;
use std::panic;
use std::time::Duration;

use stratego::{Ahead, Host};

use crate::engine::Engine;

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
        pub(super) fn take_text(bytes: *mut u8, length: usize);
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
    static ENGINE: RefCell<Engine> = RefCell::default();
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

/// Takes a line of `length` bytes, and gives its reply, however long that takes.
#[unsafe(no_mangle)]
pub extern "C" fn reply(length: usize) {
    let line = take_text(length);
    give_reply(&ENGINE.with_borrow_mut(|engine| engine.session.reply_with(line, ahead, give_info)));
}

/// Takes a line for the queue, and gives the events that follow.
#[unsafe(no_mangle)]
pub extern "C" fn send(length: usize) {
    change(|engine| engine.queue().push_line(&take_text(length)));
}

/// Ends every search and `wait` that has been sent, and gives the events that follow.
#[unsafe(no_mangle)]
pub extern "C" fn stop() {
    change(|engine| engine.queue().stop());
}

/// Gives the events that the passing of time has brought.
#[unsafe(no_mangle)]
pub extern "C" fn wake() {
    change(|_| {});
}

/// Takes a report of [`search()`] in another instance, and gives the events that follow.
#[unsafe(no_mangle)]
pub extern "C" fn hear(length: usize) {
    change(|engine| engine.hear(take_json(length)));
}

/// Takes the job of another instance, and runs it. Each report is given as info, and the last as the reply.
#[unsafe(no_mangle)]
pub extern "C" fn search(length: usize) {
    let job: search::Job = take_json(length);
    give_reply(&json(&job.run(ahead, |report| give_info(&json(&report)))));
}

fn change(change: impl FnOnce(&mut Engine)) {
    let events = ENGINE.with_borrow_mut(|engine| {
        change(engine);
        engine.advance()
    });
    give_reply(&json(&events));
}

fn ahead() -> Ahead {
    AHEADS[js::ahead()]
}

fn give_info(text: &str) {
    js::give_info(text.as_ptr(), text.len());
}

fn give_reply(text: &str) {
    js::give_reply(text.as_ptr(), text.len());
}

fn take_text(length: usize) -> Vec<u8> {
    let mut text = vec![0; length];
    // SAFETY: the vector has that many bytes.
    unsafe { js::take_text(text.as_mut_ptr(), length) };
    text
}

fn take_json<T: serde::de::DeserializeOwned>(length: usize) -> T {
    serde_json::from_slice(&take_text(length)).expect("an instance of this module wrote it")
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data")
}
