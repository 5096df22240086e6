//! Gravon's two formats.

use crate::{Folder, GSN, XML, assert_bad, converted, edited, ending, head, loaded};

const GAME: &str = "newgame barrage twosquare=5 chase=off\ntag Red \"Jörg\"\ntag Blue \"Zoë\"\n\
    setup red 1...2...99/........../........../FBS8......\n\
    setup blue .....2...1/........../.9......../9.....8SBF\n\
    move j4j10\nmove a7a6\nmove a4a5\nmove a6a5\nresign red\n";

fn field() -> &'static str {
    GSN.lines().nth(2).unwrap()
}

#[test]
fn the_samples_read_as_this_game_in_every_spelling() {
    for file in [
        GSN.to_owned(),
        edited(GSN, "v2", "v1"),
        edited(GSN, "END", "END\nEND"),
        edited(GSN, "A7-A6", "END\nA7-A6"),
        edited(GSN, "END\n", "") + "END\n",
        GSN.to_owned() + "END\nJörg vs Zoë result 3 winner 1\n",
        edited(GSN, "A6-A5\n", "") + "A6-A5\n",
        edited(GSN, "A6-A5\n", "") + "A6-A5\nEND\nJörg vs Zoë result 3 winner 1\n",
        XML.to_owned(),
        edited(XML, "\"K4\" target=\"K:\"", "'J4' target = 'J10'"),
        edited(XML, "<field", "<!-- a remark --><clock red=\"1\">2</clock><field"),
        edited(XML, "Zoë", "<![CDATA[Zo]]>&#235;"),
        XML.replace('\n', ""),
    ] {
        assert_eq!(converted(&file), GAME, "{file}");
    }
}

#[test]
fn each_type_of_result_has_its_reason() {
    for (kind, winner, result) in [
        (0, 0, "red no-moves"),
        (1, 1, "blue flag-captured"),
        (2, 2, "draw no-moves"),
        (3, 0, "red resignation"),
        (4, 2, "draw agreement"),
        (10, 2, "draw disconnect"),
        (11, 0, "red timeout"),
        (12, 1, "blue timeout"),
        (13, 1, "blue timeout"),
        (14, 0, "red disconnect"),
        (7, 0, "red gravon-7"),
    ] {
        let gsn = edited(GSN, "3 winner 1", &format!("{kind} winner {winner}"));
        let xml = edited(XML, "\"3\" winner=\"2\"", &format!("\"{kind}\" winner=\"{}\"", winner + 1));
        for file in [gsn, xml] {
            assert_eq!(ending(converted(file)), format!("4 result {result}"));
        }
    }
    assert_eq!(ending(edited(XML, "<result", "<other")), "4 turn red");
}

#[test]
fn each_type_of_game_has_its_ruleset() {
    let red = "BBBBBBCDDDDDDDDEEEEEFFFFGGGGHHHHIIIJJKLM";
    let blue: String = red.bytes().map(|letter| char::from(letter + 12)).collect();
    let classic = format!("{red}AA__AA__AAAA__AA__AA{blue}");
    let duel = edited(&edited(field(), "MBCEAA", "MBCEBE"), "YNOQAA", "YNOQNQ");
    let gsn = |kind| format!("{}type {kind}\n{classic}\nEND\na vs b result 4 winner 2\n", head(GSN, 1));
    let xml = |kind, field| format!("<game type='{kind}'><field content='{field}'/></game>");
    for file in [gsn(0), gsn(2), xml("classic", &classic), xml("classicfree", &classic)] {
        assert!(converted(file).starts_with("newgame classic twosquare=5 chase=off\n"));
    }
    assert!(converted(xml("duell", &duel)).starts_with("newgame duel twosquare=5 chase=off\n"));
}

/// A free-setup game in each format, whose field is empty but for these letters at these places.
fn free_setup(letters: &[(usize, char)]) -> [String; 2] {
    let letter = |place| letters.iter().find(|&&(at, _)| at == place).map_or('A', |&(_, letter)| letter);
    let field: String = (0..100).map(letter).collect();
    let gsn = format!("{}type 2\n{field}\nEND\n vs result 4 winner 2\n", head(GSN, 1));
    [gsn, format!("\n\n<game type='classicfree'><field content='{field}'/><result type='4' winner='3'/></game>")]
}

#[test]
fn a_free_setup_is_a_position_whose_armies_are_the_pieces_on_the_field() {
    let unequal = "newgame classic army=1F twosquare=5 chase=off bluearmy=29F\n\
        setposition red a1=rF b1=b9 e5=r1 i10=b2 j10=bF\ndraw\n";
    for file in free_setup(&[(0, 'M'), (1, 'P'), (44, 'L'), (98, 'W'), (99, 'Y')]) {
        assert_eq!(converted(&file), unequal);
        assert_eq!(loaded(file).reply("captured"), "captured red\ncaptured blue\nok\n");
    }
    for file in free_setup(&[(0, 'M'), (1, 'L'), (98, 'X'), (99, 'Y')]) {
        assert!(converted(file).starts_with("newgame classic army=1F twosquare=5 chase=off\nsetposition "));
    }
}

#[test]
fn a_free_setup_that_cannot_be_played_names_its_cause() {
    for (letters, cause) in [
        (&[(1, 'L'), (98, 'X'), (99, 'Y')][..], "no flag for red"),
        (&[(0, 'M'), (1, 'L'), (98, 'X')], "no flag for blue"),
        (&[(0, 'M'), (1, 'M'), (2, 'L'), (98, 'X'), (99, 'Y')], "exactly one flag"),
        (&[(0, 'M'), (42, 'L'), (98, 'X'), (99, 'Y')], "c5 is a lake"),
    ] {
        free_setup(letters).iter().for_each(|file| assert_bad(file, 3, cause));
    }
    assert_bad(edited(GSN, "MBCE", "ABCE"), 3, "no flag for red");
}

#[test]
fn the_rules_own_ending_comes_before_the_files() {
    let flag_on_j10 = edited(&head(GSN, 4), "YNOQAAAAAP", "PNOQAAAAAY");
    assert_eq!(ending(flag_on_j10 + "END\na vs b result 3 winner 1\n"), "1 result red flag-captured");
}

#[test]
fn the_winner_may_move_once_more_after_a_side_throws_its_last_piece_away() {
    let rows = ["CAAAAAAABM", "EAAAAAAAAA", "DAAAAAAAAA", "DKAALAAAAA", "AA__AA__AA", "AA__AA__AA"];
    let field = rows.concat() + "WAAAXAAAAPAAAAAAAAAAAAAAAAAAAAYNOPQAAAAA";
    let walks = ["A4 A7", "A3 A7", "A2 A3 A4 A5 A6 A7", "A1 A2 A3 A4 A5 A6 A7", "B4 B5 B6 A6 A7", "E4 E5 E6 E7"];
    let red = walks.iter().flat_map(|walk| walk.split(' ').zip(walk.split(' ').skip(1)));
    let blue = ["K7-K8", "K8-I8", "I8-I7", "I7-K7"].iter().cycle();
    let moves: String = red.zip(blue).map(|((from, to), blue)| format!("{from}-{to}\n{blue}\n")).collect();
    let file = format!("{}{field}\n{moves}END\na vs b result 0 winner 1\n", head(GSN, 2));
    assert_eq!(ending(&file), "39 result blue no-moves");
    assert_bad(edited(&file, "END", "K7-K8"), 44, "game-over");
}

#[test]
fn names_may_hold_the_formats_own_words() {
    let saved = converted(edited(GSN, "Jörg vs Zoë", "Elvs result 1 vs the winner"));
    assert!(saved.contains("tag Red \"Elvs result 1\"\ntag Blue \"the winner\"\n"), "{saved}");
    assert!(converted(edited(XML, "Jörg", "a\r\nb\rc")).contains(r#"tag Red "a\u{a}b\u{a}c""#));
    assert!(converted(edited(XML, "Jörg", "Tom & Jerry")).contains("tag Red \"Tom & Jerry\""));
}

#[test]
fn what_our_rules_cannot_replay_is_named() {
    assert_bad(edited(GSN, "type 1", "type 3"), 2, "Ultimate");
    assert_bad(edited(XML, "barrage", "ultimate lightning"), 3, "Ultimate");
    assert_bad(head(GSN, 2) + "END\na vs b result 10 winner 2\n", 4, "no field");
    assert_bad(edited(XML, "<field", "<other"), 5, "no field");
    assert_bad(edited(GSN, "A7-A6", "A7:A6"), 5, "rescue");
    assert_bad(edited(GSN, "A7-A6\n", ""), 5, "red moves twice");
    assert_bad(edited(XML, "<move id=\"2\"", "<other"), 7, "red moves twice");
}

#[test]
fn a_damaged_file_is_refused() {
    assert_bad(edited(GSN, "MBCE", "MBC"), 3, "100 letters, not 99");
    assert_bad(edited(GSN, "MBCE", "MBC_"), 3, "d1");
    assert_bad(edited(GSN, "MBCE", "MBCC"), 3, "too many: 1 spy");
    assert_bad(edited(GSN, "winner 1", "winner 3"), 9, "winner 0, 1 or 2");
    assert_bad(edited(XML, "winner=\"2\"", "winner=\"0\""), 11, "winner 1, 2 or 3");
    assert_bad(format!("{GSN}a vs b result 3 winner 0"), 10, "two results: blue resignation and red resignation");
    assert_bad(format!("{GSN}thanks for playing"), 10, "expected a move");
    assert_bad(GSN.repeat(2), 10, "only one game");
    assert_bad(edited(XML, "</game>", "</game><game type='barrage'/>"), 12, "only one game");
    assert_bad(edited(XML, "</player>", "</game>"), 9, "the element that is open");
    assert_bad(format!("<{}/>", "a".repeat(100_000)), 1, "shorter name");
    assert_bad("<a>".repeat(100_000), 1, "nested");
}

#[test]
fn entities_of_a_dtd_are_never_expanded() {
    let folder = Folder::new();
    let outside = folder.write("outside", "private");
    let dtd = format!("<!DOCTYPE s [<!ENTITY a 'barrage'><!ENTITY b SYSTEM '{}'>]><stratego>", outside.display());
    let declared = edited(XML, "<stratego>", &dtd);
    assert!(converted(edited(&declared, "Jörg", "&a;&b;")).contains("tag Red \"&a;&b;\""));
    assert_bad(edited(&declared, "\"barrage\"", "\"&a;\""), 3, "entity");
}
