//! The library in WebAssembly, as an engine on a pipe. `engine.mjs` is its host, and `scripts/check-wasm` builds it.

use std::io::{self, Read, Write};
use std::time::Duration;

use stratego::{Host, Session};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn random_byte() -> u8;
    /// Negative at the end of input.
    safe fn read_byte() -> i32;
    safe fn write_byte(byte: u8);
}

struct Node;

impl Host for Node {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        bytes.fill_with(|| random_byte());
    }
}

impl Read for Node {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Ok(byte) = u8::try_from(read_byte()) else { return Ok(0) };
        buffer[0] = byte;
        Ok(1)
    }
}

impl Write for Node {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().for_each(|&byte| write_byte(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn set_host() {
    assert!(stratego::set_host(&Node));
}

#[unsafe(no_mangle)]
pub extern "C" fn serve() {
    Session::new().serve(Node, Node).expect("these streams never fail");
}
