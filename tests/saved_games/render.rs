//! `stratego render`.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::{Folder, SAMPLES};

const GAME: &str = "newgame classic
setposition red a1=rF a2=rS e4=r1 e7=b9 i10=b2 j10=bF
move e4e5
move e7e6
move e5e6
";

/// An element, with the class of the nearest one around it that has a class.
#[derive(Debug, Default)]
struct Element {
    name: String,
    class: String,
    attributes: BTreeMap<String, String>,
    text: String,
}

struct Svg {
    source: String,
    elements: Vec<Element>,
}

impl Svg {
    #[track_caller]
    fn of(game: &str, flags: &[&str]) -> Self {
        let run = Folder::new().pipe(game, &[&["render", "-"], flags].concat());
        assert_eq!((run.code, &*run.err), (Some(0), ""));
        Self { elements: elements(&run.out), source: run.out }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(move |element| element.name == name)
    }

    /// As in `a1=F e4=1`.
    fn texts(&self) -> String {
        let texts = self.named("text").filter(|text| !text.class.is_empty());
        texts.map(|text| format!("{}={}", text.class, text.text)).collect::<Vec<_>>().join(" ")
    }

    fn marked(&self) -> Vec<&str> {
        let is_mark = |element: &Element| element.attributes.get("class").is_some_and(|class| class == "last");
        self.elements.windows(2).filter(|pair| is_mark(&pair[1])).map(|pair| &*pair[0].class).collect()
    }

    fn top_left_square(&self) -> &str {
        let is_at_origin =
            |group: &&Element| group.attributes.get("transform").is_some_and(|it| it == "translate(0 0)");
        &self.named("g").find(is_at_origin).unwrap().class
    }
}

/// It panics unless the text is well-formed XML.
fn elements(source: &str) -> Vec<Element> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().expand_empty_elements = true;
    let (mut all, mut open) = (Vec::<Element>::new(), Vec::<usize>::new());
    loop {
        let text = match reader.read_event().unwrap() {
            Event::Start(tag) => {
                let attributes = tag.attributes().map(Result::unwrap);
                let attributes: BTreeMap<_, _> =
                    attributes.map(|it| (it.key.as_ref().to_owned(), it.value.into_owned())).collect();
                let around = open.last().map(|&index| &all[index].class);
                let class = attributes.get("class").or(around).cloned().unwrap_or_default();
                open.push(all.len());
                all.push(Element { name: tag.name().as_ref().to_owned(), class, attributes, text: String::new() });
                continue;
            }
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Text(text) => text.to_string(),
            Event::GeneralRef(reference) => reference.resolve_char_ref().unwrap().unwrap().to_string(),
            Event::Eof if open.is_empty() => return all,
            other => panic!("{other:?}"),
        };
        if let Some(&index) = open.last() {
            all[index].text += &text;
        }
    }
}

#[test]
fn it_draws_any_ply_in_any_view_and_either_numbering() {
    let texts = |flags| Svg::of(GAME, flags).texts();
    assert_eq!(texts(&["--view", "all"]), "a1=F a2=S e6=1 i10=2 j10=F");
    assert_eq!(texts(&["--view", "red", "--ply", "2"]), "a1=F a2=S e5=1");
    assert_eq!(texts(&["--view", "blue", "--ply", "0"]), "e7=9 i10=2 j10=F");
    assert_eq!(texts(&["--view", "all", "--ply", "0", "--marshal", "10"]), "a1=F a2=1 e4=10 e7=2 i10=9 j10=F");
}

#[test]
fn only_a_finished_game_shows_every_rank_by_default() {
    assert_eq!(Svg::of(GAME, &[]).texts(), "e6=1");
    assert_eq!(Svg::of(&format!("{GAME}resign blue\n"), &["--ply", "1"]).texts(), "a1=F a2=S e5=1 e7=9 i10=2 j10=F");
}

#[test]
fn hidden_ranks_make_no_difference_and_are_not_named() {
    let twin = GAME.replace("i10=b2 j10=bF", "i10=bF j10=b2");
    for view in ["red", "public"] {
        let [one, other] = [GAME, &twin].map(|game| Svg::of(game, &["--view", view]).source);
        assert!(one == other && !one.contains("general"), "{view}");
    }
    assert!(Svg::of(GAME, &["--view", "blue"]).source.contains("general"));
}

#[test]
fn the_viewers_side_is_at_the_bottom_unless_another_is_asked_for() {
    assert_eq!(Svg::of(GAME, &[]).top_left_square(), "a10");
    assert_eq!(Svg::of(GAME, &["--view", "blue"]).top_left_square(), "j1");
    assert_eq!(Svg::of(GAME, &["--view", "blue", "--bottom", "red"]).top_left_square(), "a10");
    assert_eq!(Svg::of("newgame quick\n", &["--bottom", "blue"]).top_left_square(), "h1");
}

#[test]
fn it_marks_the_last_move_and_draws_arrows() {
    assert_eq!(Svg::of(GAME, &["--ply", "2"]).marked(), ["e6", "e7"]);
    assert!(Svg::of(GAME, &["--ply", "0"]).marked().is_empty());
    assert!(Svg::of(GAME, &["--no-last-move"]).marked().is_empty());

    let svg = Svg::of(GAME, &["--arrow", "a10b10", "--arrow", "a10-a7:red"]);
    let arrows: Vec<_> = svg.named("path").filter(|path| path.class == "arrow").map(|it| &it.attributes).collect();
    assert_eq!(arrows[0]["d"], "M75 58L114 58L114 74L150 50L114 26L114 42L75 42Z");
    assert!(arrows[1]["d"].contains("L50 350L") && arrows[1]["fill"] != arrows[0]["fill"], "{arrows:?}");
}

#[test]
fn names_stay_text() {
    let names = "tag Red \"</text><script>&amp;'\\\"]]>\"\ntag blue \"a\\u{0}\\u{a}  b\\u{202e}\\u{ffff}\"\n";
    let svg = Svg::of(&format!("{GAME}{names}"), &[]);
    assert_eq!(svg.texts(), "red=</text><script>&amp;'\"]]> blue=a\u{fffd} b\u{202e}\u{fffd} e6=1");
    assert_eq!(svg.named("script").count(), 0);

    let svg =
        Svg::of(&format!("newgame classic size=3x4 homerows=1 lakes=off army=1F\ntag Red {}\n", "é".repeat(999)), &[]);
    assert_eq!(svg.texts(), format!("red={}…", "é".repeat(11)));
}

#[test]
fn a_picture_of_any_format_refers_to_nothing_outside_itself() {
    let whole_armies = ["basic", "classic"].map(|rules| {
        let script = format!("newgame {rules}\nsetup red auto\nsetup blue auto\nrecord\n");
        let replies = crate::common::replies(script);
        replies.lines().filter_map(|line| line.strip_prefix("record ")).collect::<Vec<_>>().join("\n")
    });
    for game in SAMPLES.into_iter().chain(whole_armies.iter().map(String::as_str)) {
        let svg = Svg::of(game, &["--view", "all"]);
        let ids: Vec<_> = svg.elements.iter().filter_map(|it| Some(format!("#{}", it.attributes.get("id")?))).collect();
        assert!(ids.iter().all(|id| id.starts_with("#stratego-")), "{ids:?}");
        for (name, value) in svg.elements.iter().flat_map(|element| &element.attributes) {
            let in_url = value.strip_prefix("url(").map(|url| url.trim_end_matches(')'));
            if let Some(target) = in_url.or((name == "href").then_some(value)) {
                assert_eq!(ids.iter().filter(|id| *id == target).count(), 1, "{target}");
            }
        }
        assert!(svg.named("use").count() > 30);
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::new();
    let line = folder.pipe(GAME, &["convert", "-", "--to", "jsonl"]).out;
    for (input, flags, cause) in [
        (GAME, &["--ply", "4"][..], "there is no ply 4, as the game's last is 3"),
        (GAME, &["--arrow", "e4e4"], "expected two squares"),
        (GAME, &["--arrow", "e4e5:pink"], "expected two squares"),
        (GAME, &["--arrow=e4e5"; 257], "at most 256 arrows"),
        (GAME, &["--view", "green"], "red, blue, public or all"),
        (GAME, &["--marshal", "9"], "1 or 10"),
        ("newgame quick\n", &["--arrow", "a1a10"], "an arrow reaches a10, which is off the board"),
        ("newgame quick\nmove a1a2\n", &[], "game: line 2"),
        (&line.repeat(2), &[], "game holds more than one game"),
    ] {
        folder.write("game", input);
        let run = folder.run(&[&["render", "game"], flags].concat());
        assert!(run.code != Some(0) && run.out.is_empty() && run.err.contains(cause), "{flags:?}: {run:?}");
    }
}
