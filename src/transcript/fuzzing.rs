//! The fuzz check of transcripts.

use super::captures::Captures;
use super::format::Transcript;
use super::schedule::Schedule;
use super::{difference, pattern};

/// A transcript reads back as it is written, and any of its lines may be a pattern or a reply.
pub fn transcript(text: &str) {
    // One CR belongs to a line's end, so a line that ends in two cannot be written back.
    let text = text.replace('\r', "");
    let Ok(transcript) = text.parse::<Transcript>() else { return };
    let written = transcript.to_string();
    assert!(written.parse::<Transcript>().is_ok_and(|again| again.to_string() == written));
    let _ = Schedule::of(&transcript);
    let mut captures = Captures::default();
    for pair in transcript.exchanges.windows(2) {
        let _ = captures.fill(&pair[0].command);
        captures.respell(&pair[0].client, &pair[0].reply, &pair[1].reply);
        let spelt = difference::respell(&pair[0].reply, pair[1].reply.clone(), pattern::fits);
        difference::changes(&pair[0].reply, &spelt);
        difference::keep_wildcards(&pair[0].reply, spelt);
    }
}
