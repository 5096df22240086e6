//! Commands as values.

use stratego::{Action, Command, Position, Rules, Session, TableCommand};

const CANONICAL: &str = r#"hello
isready
help
help go
setoption Seed ""
seat red casual
stop
stop @a
cancel
cancel @B-2_
autoplay
autoplay plies 2 nodes 5
quit
wait
wait 5
rules
battles
status
legal a1
board public
show red
svg
svg blue bottom=red marshal=10 lastmove=off arrow=a1a10:green arrow=b2c3:red
position all
record
captured
history
events 3
odds a1
beliefs j10
odds red
beliefs blue
tags
deal 7
comments
clock
clock 1000 inc 5 delay 7
checksetup red a1=F b1=bomb
go infinite
at 3 go movetime 1 nodes 2 rtime 3 btime 4 rinc 5 binc 6
analyse nodes 9 lines 2 moves a1a2 pass
review
at 4 review movetime 5 nodes 9
perft 2
newgame classic army=19F
tag Red "Ann \"A\" Lee"
comment 0 "x"
comment "y"
setup red 91F.......
setup blue hidden ???.......
setup blue a10=F auto
setposition red a1=rF a2=r9+* j10=b? lost blue 19 lost red none
move a1a2 9 marshal time 5
move pass
resign red
draw
adjudicate blue timeout
play nodes 1
undo 2
redo 1
save "a b"
load "c"
import "AAE="
table open random quick
table join KEY
table computer 1
table invite
table leave
table open none classic
table invite red
table
table record 2
table list 101
offer draw
accept
accept undo
decline
decline draw
abort
patience 5000
claim
claim draw
name "Ann"
say "good game""#;

#[test]
fn every_command_prints_as_it_is_read() {
    for line in CANONICAL.lines() {
        assert_eq!(line.parse::<Command>().unwrap().to_string(), line);
    }
    let is_covered = |name: &str| CANONICAL.lines().any(|line| line.split(' ').next() == Some(name));
    let help = Session::new().reply("help");
    let names = help.lines().filter_map(|line| line.split(' ').nth(1));
    let missing: Vec<_> = names.filter(|name| !is_covered(name)).collect();
    assert_eq!(missing, ["pass", "analyze"], "only other spellings are left out");
}

#[test]
fn odd_names_and_values_read_back_as_they_were() {
    let odd = ["help a#b", "table computer a#b", "setoption a#b 1", "setoption name name value 1"];
    for line in odd.into_iter().chain([r#"setoption Seed "\"1\"""#, r#"table join "\"a""#]) {
        assert_eq!(line.parse::<Command>().unwrap().to_string(), line);
    }
}

#[test]
fn values_make_commands() {
    let rules: Rules = "classic lakes=off".parse().unwrap();
    assert_eq!(Command::from(rules).to_string(), "newgame classic lakes=off");
    let position: Position = "blue a1=rF j10=bF*".parse().unwrap();
    assert_eq!(Command::from(position).to_string(), "setposition blue a1=rF j10=bF*");
}

#[test]
fn text_in_a_command_never_becomes_a_second_command() {
    let text = "x\nresign red".to_owned();
    let commands = [
        Action::Tag { name: text.clone(), text: text.clone() }.into(),
        Command::SetOption { name: text.clone(), value: text.clone() },
        Command::Help(Some(text.clone())),
        TableCommand::Join(text.clone()).into(),
        stratego::AtTable::Say(format!("{text}\"")).into(),
        Command::Load(text),
    ];
    for command in commands {
        let line = command.to_string();
        assert!(!line.contains('\n') && Session::new().reply(&line).starts_with("error "), "{line}");
    }
}
