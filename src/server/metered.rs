//! A connection that is charged for the buffers that its input fills.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::oneshot;

use super::budget::Charge;
use crate::host::lock;
use crate::refusal::Refusal;

/// A connection's first charge pays for this much unfinished input.
const PREPAID: usize = 4 << 10;
/// Input is held where it was read, and where its parts are joined in a buffer that doubles.
const COPIES: usize = 3;

/// What a connection is charged. Its buffers never shrink, so it pays for the longest message so far.
#[derive(Clone)]
pub(super) struct Meter(Arc<Mutex<MeterReading>>);

struct MeterReading {
    charge: Charge,
    first_charge: usize,
    /// The bytes that have been read since the last whole message.
    unfinished: usize,
}

impl MeterReading {
    const fn new(charge: Charge) -> Self {
        Self { first_charge: charge.bytes(), charge, unfinished: 0 }
    }
}

impl Meter {
    pub(super) fn new(charge: Charge) -> Self {
        Self(Arc::new(Mutex::new(MeterReading::new(charge))))
    }

    /// Begins anew with another charge, as when a request has become a socket.
    pub(super) fn replace(&self, charge: Charge) {
        *lock(&self.0) = MeterReading::new(charge);
    }

    pub(super) fn finish_message(&self) {
        lock(&self.0).unfinished = 0;
    }

    /// Takes off a ping or a pong, which may come in the middle of a message.
    pub(super) fn finish_control(&self, payload: usize) {
        const HEADER: usize = 6;
        let mut reading = lock(&self.0);
        reading.unfinished = reading.unfinished.saturating_sub(HEADER + payload);
    }

    fn count(&self, bytes: usize) -> Result<(), Refusal> {
        let mut reading = lock(&self.0);
        reading.unfinished += bytes;
        let needed = reading.first_charge + COPIES * reading.unfinished.saturating_sub(PREPAID);
        if needed > reading.charge.bytes() { reading.charge.resize(needed) } else { Ok(()) }
    }
}

/// A read fails with the budget's [`Refusal`] as its cause when the meter can go no higher.
pub(super) struct Metered {
    /// Always `Some`, until the drop.
    loan: Option<(TcpStream, oneshot::Sender<TcpStream>)>,
    meter: Meter,
}

impl Metered {
    /// The receiver gets the stream back when this is dropped.
    pub(super) fn lend(stream: TcpStream, meter: Meter) -> (Self, oneshot::Receiver<TcpStream>) {
        let (owner, returned) = oneshot::channel();
        (Self { loan: Some((stream, owner)), meter }, returned)
    }

    fn stream(&mut self) -> Pin<&mut TcpStream> {
        Pin::new(&mut self.loan.as_mut().expect("the stream is there until the drop").0)
    }
}

impl Drop for Metered {
    fn drop(&mut self) {
        if let Some((stream, owner)) = self.loan.take() {
            let _ = owner.send(stream);
        }
    }
}

impl AsyncRead for Metered {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(self.stream().poll_read(cx, buffer))?;
        Poll::Ready(self.meter.count(buffer.filled().len() - before).map_err(io::Error::other))
    }
}

impl AsyncWrite for Metered {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream().poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.stream().poll_write_vectored(cx, parts)
    }

    /// Otherwise each response would hold a copy of its file.
    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(cx)
    }
}
