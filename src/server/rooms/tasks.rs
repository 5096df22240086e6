//! What happens at a table with no command: a side runs out of time, or the computer moves.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Semaphore, oneshot};
use tokio::time::sleep;

use super::Room;
use crate::refusal::{Cause, Code, Refusal};
use crate::server::budget::Payer;
use crate::server::stage::{Hold, Stage};
use crate::server::thinking;
use crate::table::{ComputerTask, Table};

/// The pause before a task that could not be stored is tried again.
const RETRY: Duration = Duration::from_secs(1);

/// The tasks that are under way for a room. Each holds the room, and so keeps its table in memory.
#[derive(Default)]
pub(super) struct Tasks {
    alarm: Option<Alarm>,
    is_thinking: bool,
    pub(super) computer_share: Option<Arc<Semaphore>>,
}

/// Dropping it calls it off.
struct Alarm {
    time: Duration,
    _cancel: oneshot::Sender<Infallible>,
}

impl Tasks {
    /// Starts what the table now calls for. The caller has the room's lock.
    pub(super) fn plan(&mut self, room: &Arc<Room>, table: &Table) {
        self.set_alarm(room, table.deadline());
        if !self.is_thinking && table.is_computers_turn() {
            self.is_thinking = true;
            tokio::spawn(think(
                Arc::clone(room),
                self.computer_share.clone(),
                room.rooms.stage.as_ref().map(Stage::hold),
            ));
        }
    }

    fn set_alarm(&mut self, room: &Arc<Room>, deadline: Option<Duration>) {
        // An alarm that rings early sets the next, which spares most moves a new one.
        if self.alarm.as_ref().zip(deadline).is_some_and(|(alarm, deadline)| alarm.time <= deadline) {
            return;
        }
        self.alarm = deadline.map(|time| {
            let (_cancel, cancelled) = oneshot::channel();
            tokio::spawn(ring(Arc::clone(room), time, cancelled));
            Alarm { time, _cancel }
        });
    }

    pub(super) fn forget_alarm(&mut self) {
        self.alarm = None;
    }
}

async fn ring(room: Arc<Room>, time: Duration, cancelled: oneshot::Receiver<Infallible>) {
    tokio::select! {
        () = room.rooms.storage.timeline().sleep_until(time) => {}
        _ = cancelled => return,
    }
    // The alarm stays set until this works, or each failure would set another.
    while let Err(refusal) = Box::pin(tick(&room)).await {
        if !pause_after(&refusal).await {
            return;
        }
    }
}

async fn tick(room: &Arc<Room>) -> Result<(), Refusal> {
    let mut entered = room.enter().await?;
    let now = entered.now;
    entered.table().tick(now);
    entered.commit(|| None).await?;
    entered.tasks().forget_alarm();
    entered.plan_tasks();
    Ok(())
}

async fn think(room: Arc<Room>, share: Option<Arc<Semaphore>>, _hold: Option<Hold>) {
    while let Err(refusal) = play_move(&room, share.as_deref()).await {
        if !pause_after(&refusal).await {
            return;
        }
    }
}

async fn play_move(room: &Arc<Room>, share: Option<&Semaphore>) -> Result<(), Refusal> {
    let _turn = match share {
        Some(share) => share.acquire().await.ok(),
        None => None,
    };
    let _thread = room.rooms.computer_moves.acquire().await;
    let mut entered = room.enter().await?;
    let now = entered.now;
    if let Some(mut task) = entered.table().computer_task(now) {
        drop(entered);
        let (budget, payer) = (&room.rooms.budget, Payer::Table(room.id));
        let _charge = budget.charge_search(payer, &mut task, ComputerTask::memory, ComputerTask::economise)?;
        let found = thinking::start(|| task.run(|| false)).await;
        let found = found.ok_or(Cause::SearchFailed)?;
        entered = room.enter().await?;
        let now = entered.now;
        entered.table().play_computer(found, now);
        entered.commit(|| None).await?;
    }
    entered.tasks().is_thinking = false;
    entered.plan_tasks();
    Ok(())
}

/// Returns whether it is worth trying again.
async fn pause_after(refusal: &Refusal) -> bool {
    log::warn!("a table cannot go on for now: {refusal}");
    sleep(RETRY).await;
    refusal.code != Code::NoTable
}
