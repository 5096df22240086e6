//! The lines of a review in text, written and read.

use std::io::{self, Write};

use nom::Parser;
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::preceded;

use super::read::word;
use crate::game::Side;
use crate::notation::words::{Parsed, keyword};
use crate::player::{ReviewSummary, ReviewedPly, TurningKind, TurningPoint, Verdict};

pub(super) fn write_ply(out: &mut impl Write, reviewed: &ReviewedPly) -> io::Result<()> {
    let ReviewedPly { ply, side, played, verdict, chances } = reviewed;
    write!(out, "ply {ply} {side} {played}")?;
    chances.iter().try_for_each(|chances| write!(out, " chances {chances:.4}"))?;
    if let Some(verdict @ Verdict { score, best, loss }) = verdict {
        write!(out, " score {score:.4} best {best} loss {loss:.4}")?;
        verdict.mark().iter().try_for_each(|mark| write!(out, " mark {}", mark.name()))?;
    }
    writeln!(out)
}

/// The mark follows from the loss.
pub(super) fn ply(input: &str) -> Parsed<'_, ReviewedPly> {
    let verdict = (preceded(keyword("score"), word), preceded(keyword("best"), word), preceded(keyword("loss"), word));
    let verdict = verdict.map(|(score, best, loss)| Verdict { score, best, loss });
    let fields = (word, word, word, opt(preceded(keyword("chances"), word)), opt(verdict));
    fields.map(|(ply, side, played, chances, verdict)| ReviewedPly { ply, side, played, verdict, chances }).parse(input)
}

pub(super) fn write_turning_point(out: &mut impl Write, point: &TurningPoint) -> io::Result<()> {
    let TurningPoint { kind, ply, side, swing } = point;
    writeln!(out, "turning {ply} {side} {} {swing:.4}", kind.name())
}

pub(super) fn turning_point(input: &str) -> Parsed<'_, TurningPoint> {
    let kind = word::<String>.map_opt(|name| TurningKind::ALL.into_iter().find(|kind| kind.name() == name));
    (word, word, kind, word).map(|(ply, side, kind, swing)| TurningPoint { kind, ply, side, swing }).parse(input)
}

pub(super) fn write_summary(out: &mut impl Write, side: Side, summary: &ReviewSummary) -> io::Result<()> {
    let ReviewSummary { blunders, inaccuracies, judged, mean_loss, mistakes, worst } = summary;
    write!(out, "summary {side} judged {judged} inaccuracies {inaccuracies} mistakes {mistakes} blunders {blunders}")?;
    mean_loss.iter().try_for_each(|loss| write!(out, " meanloss {loss:.4}"))?;
    write!(out, " worst")?;
    worst.iter().try_for_each(|ply| write!(out, " {ply}"))?;
    writeln!(out)
}

pub(super) fn summary(input: &str) -> Parsed<'_, ReviewSummary> {
    let count = |name| preceded(keyword(name), word::<usize>);
    let mut counts = (count("judged"), count("inaccuracies"), count("mistakes"), count("blunders"));
    let (rest, (judged, inaccuracies, mistakes, blunders)) = counts.parse(input)?;
    let (rest, mean_loss) = opt(preceded(keyword("meanloss"), word)).parse(rest)?;
    let (rest, worst) = preceded(keyword("worst"), many0(word)).parse(rest)?;
    Ok((rest, ReviewSummary { blunders, inaccuracies, judged, mean_loss, mistakes, worst }))
}
