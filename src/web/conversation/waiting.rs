//! The command `wait`.

use std::future::pending;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::{Conversation, visit};
use crate::protocol::Ahead;
use crate::refusal::{Code, Refusal};
use crate::web::socket::Farewell;

impl Conversation<'_> {
    pub(super) async fn wait(&mut self, longest: Option<Duration>) -> Result<Result<String, Refusal>, Farewell> {
        let end = longest.and_then(|longest| Instant::now().checked_add(longest));
        loop {
            let room = self.client.room();
            // It hears of every change from now on, so none can slip in after the look at the table.
            let changed = room.as_ref().map(|room| room.changed());
            let is_over = end.is_some_and(|end| Instant::now() >= end) || self.socket.ahead() != Ahead::Open;
            if let Some(reply) = self.news(is_over).await.transpose() {
                return Ok(reply);
            }
            let own_flag = self.client.session.time_to_flag().filter(|_| room.is_none());
            let alarm = own_flag.map(|left| Instant::now() + left).into_iter().chain(end).min();
            self.socket.flush().await?;
            self.busy = Duration::ZERO;
            tokio::select! {
                biased;
                () = or_never(changed) => {}
                watched = self.socket.watch() => watched?,
                () = or_never(alarm.map(sleep_until)) => {}
            }
        }
    }

    async fn news(&mut self, must_answer: bool) -> Result<Option<String>, Refusal> {
        let room = self.client.room();
        let mut visited = self.client.enter(room.as_ref()).await?;
        if std::mem::take(&mut self.client.was_put_off) {
            return Err(Code::NoTable.because("the opener has cancelled this seat's key, so you are off the table"));
        }
        let visit = visited.as_mut().map(|(entered, guest)| visit(entered, guest));
        let answer = self.client.session.news(visit, must_answer);
        let reply = answer.map(|answer| self.client.render_within_budget(&answer)).transpose()?;
        if let Some((mut entered, guest)) = visited {
            entered.settle().await?;
            self.client.note_told(guest);
        }
        Ok(reply)
    }
}

async fn or_never(event: Option<impl Future<Output = ()>>) {
    match event {
        Some(event) => event.await,
        None => pending().await,
    }
}
