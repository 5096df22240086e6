"""Every way in which a reply of today's may differ from the release's. Any other difference is a break."""

from __future__ import annotations

import re
from typing import Any

from engines import Reply

# Refusals that have been lifted since: a pattern for the command, and the codes that the release gives it.
LIFTED: tuple[tuple[str, set[str]], ...] = (("table", {"syntax"}),)

# The breaks that CHANGELOG.md lists, as what they change in the release's golden files.
REFUSED_INVITATION = ("ann> table invite\nerror forbidden ...\n", "")
UPGRADES = {
    # A seat can be freed until the first move.
    "computer.txt": [REFUSED_INVITATION],
    "invitations.txt": [REFUSED_INVITATION],
    "offers.txt": [
        # A move that is made with news unread is told again.
        (
            "bob> wait\nply 1\nmoved red a1 a2\noffer red draw\n",
            "bob> wait\nundone 0\nply 1\nmoved red a1 a2\noffer red draw\nply 2\nmoved blue c3 c2\n",
        ),
        # Two offers of a draw agree.
        ("ann> offer draw\nturn red\nok\nann> accept\nresult", "ann> offer draw\nresult"),
        ("undone 0\noffer red draw\nresult", "undone 0\nresult"),
    ],
}

# The first words of the release's data lines. A client skips a line with any other, so those may be added.
RELEASED_WORDS = frozenset(
    """absent army attack battle belief bestmove bluearmy candidate captured clock comment declined help history home id
    invite key lakes legal moved nodes odds offer ok openings option passed ply position present protocol readyok record
    rematch remove result reveal row rule ruleset running seat setup show spectators toofew toomany turn undone waiting
    watch""".split()  # noqa: SIM905
)
# Lines in which one more word would change the meaning. Any other may gain words at its end.
CLOSED_LINES = frozenset("captured history lakes legal ok position record row toofew toomany waiting".split())  # noqa: SIM905
# By command, the lines that list what may grow, with the number of words that name an entry.
GROWING_LISTS = {"hello": {"ruleset": 2, "option": 3, "id": 2}, "rules": {"rule": 2}, "help": {"help": 2}}
DATE = ["record", "tag", "Date"]
RELEASED_EVENTS = frozenset(["attack", "moved", "passed", "remove", "reveal"])
# By the type of a JSON reply, the fields that are for people or that name the version.
JSON_PROSE = {"error": "message", "show": "lines", "hello": "version"}


def is_lifted(command: str, old: Reply) -> bool:
    return any(old.error in codes and re.fullmatch(pattern, command) for pattern, codes in LIFTED)


def agree(command: str, old: Reply, new: Reply) -> bool:
    """Whether a client that was written for the old reply reads the same in the new one."""
    old_fields, new_fields = old.json, new.json
    if old_fields is not None and new_fields is not None:
        return has_grown(without_prose(old_fields), without_new_entries(old_fields, new_fields))
    if old_fields is not None or new_fields is not None:
        return False
    if old.error or new.error:
        return old.error == new.error and len(new.lines) == 1
    return text_agrees(re.sub(r"^at \d+ ", "", command.lower()).split()[0], old, new)


def text_agrees(name: str, old: Reply, new: Reply) -> bool:
    old_lines = [line.split(" ") for line in old.lines]
    new_lines = [words for line in new.lines if (words := line.split(" "))[0] in RELEASED_WORDS]
    # A table gives its games their date.
    if not any(words[:3] == DATE for words in old_lines):
        new_lines = [words for words in new_lines if words[:3] != DATE]
    if name == "show":
        return {words[0] for words in old_lines} == {words[0] for words in new_lines}

    def entry(words: list[str]) -> list[str] | None:
        length = GROWING_LISTS.get(name, {}).get(words[0])
        return words[:length] if length else None

    entries = [entry(words) for words in old_lines]
    new_lines = [words for words in new_lines if entry(words) in [None, *entries]]
    if name == "help":
        # All but the names of the commands is prose, and so is their order.
        return {tuple(words[:2]) for words in old_lines} == {tuple(words[:2]) for words in new_lines}
    return len(old_lines) == len(new_lines) and all(map(line_agrees, old_lines, new_lines))


def line_agrees(old: list[str], new: list[str]) -> bool:
    if old[:2] == ["id", "version"]:
        return new[:2] == old[:2]
    return new == old if old[0] in CLOSED_LINES else new[: len(old)] == old


def without_prose(fields: dict[str, Any]) -> dict[str, Any]:
    """A reply in which each piece of prose is replaced by its type, which is all that must stay."""
    if fields["type"] == "help":
        commands = [{**it, "usage": str, "summary": str} for it in fields["commands"]]
        return {**fields, "commands": sorted(commands, key=lambda it: it["name"])}
    prose = JSON_PROSE.get(fields["type"])
    return {**fields, prose: type(fields[prose])} if prose else fields


def without_new_entries(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The new reply without the commands, rulesets and options that the old one does not list."""

    def name(entry: Any) -> str:
        return str(entry["name"] if isinstance(entry, dict) else entry)

    def released(key: str) -> list[Any]:
        return [entry for entry in new.get(key, []) if name(entry) in map(name, old[key])]

    if old["type"] == "help":
        return {**new, "commands": sorted(released("commands"), key=name)}
    if old["type"] == "hello":
        return {**new, "rulesets": released("rulesets"), "options": released("options")}
    return new


def has_grown(old: Any, new: Any) -> bool:
    """Whether a JSON value is the old one, with nothing added but fields and new kinds of event."""
    if isinstance(old, type):
        return isinstance(new, old)
    if type(old) is not type(new):
        return False
    if isinstance(old, dict):
        if isinstance(events := new.get("events"), list):
            new = {**new, "events": [event for event in events if event["type"] in RELEASED_EVENTS]}
        return all(key in new and has_grown(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(has_grown, old, new))
    return bool(old == new)
