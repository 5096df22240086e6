//! Searches that are long enough for playouts.

use stratego::{Computer, Deal, Game, Limits, Lines, Observer, Progress, Record, Ruleset, Viewer};

use crate::analysis::{RED, played};
use crate::{accept, ask, session};

const NODES: u64 = 130_000;

/// Stops a search at its fourth report of one depth. The tactical search alone gives at most two.
#[derive(Default)]
struct Reports(Vec<Progress>);

impl Reports {
    fn at_the_last_depth(&self) -> usize {
        self.0.iter().filter(|it| Some(it.depth) == self.0.last().map(|last| last.depth)).count()
    }
}

impl Observer for Reports {
    fn should_stop(&mut self) -> bool {
        self.at_the_last_depth() >= 4
    }

    fn report(&mut self, progress: &Progress) {
        self.0.push(*progress);
    }
}

#[test]
fn twins_get_the_same_analysis() {
    for (ruleset, plies) in [(Ruleset::Classic, 20), (Ruleset::Basic, 20), (Ruleset::Barrage, 4)] {
        let game = played(ruleset, plies);
        let twin = game.view(RED).deal(Deal::ByOdds, 5).unwrap();
        assert_ne!(twin.view(Viewer::All).position(), game.view(Viewer::All).position());
        let analyse = |game: &Game| {
            Computer::seeded(1).analyse(&game.view(RED), Limits::nodes(NODES), &Lines::best(1000), &mut ())
        };
        let candidates = analyse(&game);
        assert_eq!(candidates, analyse(&twin));
        assert_eq!(candidates.len(), game.legal_moves().len());
        assert!(candidates.is_sorted_by(|a, b| a.score >= b.score));
    }
}

#[test]
fn they_report_as_they_go_and_end_when_told() {
    let (game, mut reports) = (played(Ruleset::Barrage, 4), Reports::default());
    let limit = 3_000_000;
    let chosen = Computer::seeded(1).search(&game.view(RED), Limits::nodes(limit), &mut reports);
    let last = reports.0.last().unwrap();
    assert_eq!(chosen, Some(last.best));
    assert!(last.nodes < limit / 2, "{last:?}");
    assert!(reports.0.is_sorted_by_key(|it| it.nodes));
}

#[test]
fn threads_share_one_node_limit() {
    for threads in [1, 3, 64] {
        let mut session = session("newgame barrage\nsetup red auto\nsetup blue auto");
        accept(&mut session, &format!("setoption Threads {threads}"));
        let info = ask(&mut session, &format!("play nodes {NODES}"), "info");
        let nodes: u64 = info.split(' ').nth(3).unwrap().parse().unwrap();
        assert!((NODES..NODES + 1000 * threads).contains(&nodes), "{threads} threads: {info}");
    }
}

#[test]
fn they_see_a_draw_that_lies_beyond_the_tactical_search() {
    let position = "a1=rF e3=r1* f3=r2* e2=r3* j10=bF e7=b2* f7=b4* f8=b4*";
    let distance_from_a_draw = |nodes| {
        let record: Record = format!("newgame classic maxplies=12\nsetposition red {position}").parse().unwrap();
        let best =
            Computer::seeded(1).analyse(&record.game().view(RED), Limits::nodes(nodes), &Lines::best(1), &mut ());
        (best[0].score - 0.5).abs()
    };
    let (searched, played_out) = (distance_from_a_draw(10_000), distance_from_a_draw(670_000));
    assert!(played_out < searched / 2.0, "{played_out} against {searched}");
}
