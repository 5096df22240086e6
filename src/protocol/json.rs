//! Replies as JSON objects, one to a line, as `docs/reply.schema.json` describes them.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::reply::{ENGINE_NAME, ENGINE_VERSION, PROTOCOL_VERSION, Reply};
use crate::game::{Army, Event, Move, Piece, Ply, Rules, Ruleset, Side, Square, Status};
use crate::notation::{rule_keys, setup};
use crate::player::Progress;
use crate::refusal::Refusal;

pub(super) fn refusal(out: &mut impl Write, refusal: &Refusal) -> io::Result<()> {
    let mut fields = json!({ "code": refusal.code.name(), "message": refusal.message });
    if let Some(reason) = refusal.code.reason() {
        fields["reason"] = reason.into();
    }
    line(out, Some(false), "error", fields)
}

pub(super) fn info(out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let Progress { depth, nodes, time, score, best } = progress;
    let time = time.as_millis() as u64;
    line(
        out,
        None,
        "info",
        json!({ "depth": depth, "nodes": nodes, "time": time, "score": score, "pv": [best.to_string()] }),
    )
}

pub(super) fn reply(out: &mut impl Write, rules: &Rules, reply: &Reply) -> io::Result<()> {
    let (kind, fields) = match reply {
        Reply::Done => ("done", json!({})),
        Reply::Hello(options) => {
            let rulesets: Vec<_> = Ruleset::ALL.iter().map(|ruleset| ruleset.name()).collect();
            let options = array(options, |(name, kind)| {
                let mut option = json!(kind);
                option["name"] = name.as_str().into();
                option
            });
            let fields = json!({
                "name": ENGINE_NAME, "version": ENGINE_VERSION, "protocol": PROTOCOL_VERSION,
                "rulesets": rulesets, "options": options,
            });
            ("hello", fields)
        }
        Reply::Ready => ("ready", json!({})),
        Reply::Help(specs) => {
            let commands =
                array(*specs, |spec| json!({ "name": spec.name, "usage": spec.usage, "summary": spec.summary }));
            ("help", json!({ "commands": commands }))
        }
        Reply::Rules => ("rules", rules_in_full(rules)),
        Reply::Changed(now) | Reply::SetUp(None, now) => ("changed", json!({ "status": status(now) })),
        Reply::SetUp(Some(placed), now) => {
            let fields = json!({
                "side": placed.side().name(), "hidden": placed.is_hidden(), "rows": setup::rows(rules, placed),
                "status": status(now),
            });
            ("setup", fields)
        }
        Reply::Moved(ply, now) => {
            ("move", json!({ "move": ply.played().to_string(), "events": events(rules, ply), "status": status(now) }))
        }
        Reply::Played(ply, now) => (
            "play",
            json!({ "bestmove": ply.played().to_string(), "events": events(rules, ply), "status": status(now) }),
        ),
        Reply::BestMove(best) => {
            ("go", json!({ "bestmove": best.map_or("resign".to_owned(), |best| best.to_string()) }))
        }
        Reply::Status { plies, status: now } => ("status", json!({ "ply": plies, "status": status(now) })),
        Reply::Legal(moves) => return list(out, "legal", "moves", moves.iter().map(Move::to_string)),
        Reply::History(moves) => return list(out, "history", "moves", moves.iter().map(Move::to_string)),
        Reply::Events { after, plies } => {
            let numbered = plies.iter().enumerate().map(|(index, it)| ply(rules, after + index + 1, it));
            return list(out, "events", "plies", numbered);
        }
        Reply::Board(position) => {
            let cell = |square| position.piece_at(square).map_or(Value::Null, |it| piece(rules, square, it));
            let row = |row| array((0..10).filter_map(|column| Square::new(column, row)), cell);
            ("board", json!({ "rows": array((0..10).rev(), row), "lakes": lakes(rules) }))
        }
        Reply::Position(position) => {
            let pieces = array(&position.pieces, |&(square, it)| piece(rules, square, it));
            ("position", json!({ "turn": position.turn.name(), "pieces": pieces }))
        }
        Reply::Picture(lines) => ("show", json!({ "lines": lines })),
        Reply::Captured(lost) => {
            let names = |army: Army| array(army.pieces(), |rank| rules.rank_name(rank).into());
            ("captured", json!({ "red": names(lost[Side::Red]), "blue": names(lost[Side::Blue]) }))
        }
        Reply::Odds(odds) => {
            let odds = array(odds, |&(rank, share)| json!({ "rank": rules.rank_name(rank), "share": share }));
            ("odds", json!({ "odds": odds }))
        }
        Reply::Nodes(nodes) => ("perft", json!({ "nodes": nodes })),
        Reply::Record(script) => return list(out, "record", "lines", script.lines()),
    };
    line(out, Some(true), kind, fields)
}

fn line(out: &mut impl Write, ok: Option<bool>, kind: &str, fields: impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        #[serde(skip_serializing_if = "Option::is_none")]
        ok: Option<bool>,
        r#type: &'a str,
        #[serde(flatten)]
        fields: T,
    }
    serde_json::to_writer(&mut *out, &Line { ok, r#type: kind, fields })?;
    out.write_all(b"\n")
}

/// A reply whose one field is a list that may be as long as the game.
fn list(
    out: &mut impl Write,
    kind: &str,
    field: &str,
    items: impl Iterator<Item: Serialize> + Clone,
) -> io::Result<()> {
    line(out, Some(true), kind, std::collections::BTreeMap::from([(field, Streamed(items))]))
}

/// An array that is written item by item, and never held in memory.
pub(crate) struct Streamed<I>(pub(crate) I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn array<T>(items: impl IntoIterator<Item = T>, item: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(item).collect()
}

fn lakes(rules: &Rules) -> Value {
    array(rules.lakes(), |square| square.to_string().into())
}

/// Every rule key with its value.
pub(crate) fn keys(rules: &Rules) -> Map<String, Value> {
    rules.keys().map(|rule| (rule_keys::key(rule).to_owned(), json!(rule_keys::value(rule)))).collect()
}

fn rules_in_full(rules: &Rules) -> Value {
    let army = array(
        rules.army().counts(),
        |(rank, count)| json!({ "glyph": rank.glyph(), "rank": rules.rank_name(rank), "count": count }),
    );
    let home = |side| {
        let (first, last) = rules.home_corners(side);
        json!({ "from": first.to_string(), "to": last.to_string() })
    };
    json!({
        "ruleset": rules.ruleset().name(), "rules": keys(rules), "army": army,
        "home": { "red": home(Side::Red), "blue": home(Side::Blue) }, "lakes": lakes(rules),
    })
}

fn status(status: &Status) -> Value {
    match status {
        Status::Waiting(sides) => json!({ "state": "waiting", "sides": array(*sides, |side| side.name().into()) }),
        Status::Turn(side) => json!({ "state": "turn", "side": side.name() }),
        Status::Over(outcome) => {
            json!({ "state": "result", "winner": outcome.winner_name(), "reason": outcome.reason.as_str() })
        }
    }
}

fn piece(rules: &Rules, square: Square, piece: Piece) -> Value {
    json!({
        "square": square.to_string(), "side": piece.side.name(), "rank": piece.rank.map(|rank| rules.rank_name(rank)),
        "moved": piece.moved, "revealed": piece.face_up,
    })
}

/// A ply with its number, counted from 1, and its events.
pub(crate) fn ply(rules: &Rules, number: usize, ply: &Ply) -> Value {
    json!({ "ply": number, "side": ply.side().name(), "move": ply.played().to_string(), "events": events(rules, ply) })
}

fn events(rules: &Rules, ply: &Ply) -> Value {
    let on_square = |kind: &str, side: Side, square: Square, rank| json!({ "type": kind, "side": side.name(), "square": square.to_string(), "rank": rules.rank_name(rank) });
    array(ply.events(), |event| match event {
        Event::Attack { side, from, to, attacker, defender, result } => json!({
            "type": "attack", "side": side.name(), "from": from.to_string(), "to": to.to_string(),
            "attacker": rules.rank_name(attacker), "defender": rules.rank_name(defender), "result": result.name(),
        }),
        Event::Reveal { side, square, rank } => on_square("reveal", side, square, rank),
        Event::Remove { side, square, rank } => on_square("remove", side, square, rank),
        Event::Moved { side, from, to } => {
            json!({ "type": "moved", "side": side.name(), "from": from.to_string(), "to": to.to_string() })
        }
        Event::Passed { side } => json!({ "type": "passed", "side": side.name() }),
    })
}
