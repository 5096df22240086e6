"""Holds today's engine on a pipe to the release. `scripts/check-release` builds both and runs this."""

from __future__ import annotations

import json
import os
import shlex
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import product
from pathlib import Path
from random import Random

from allowed import agree, has_grown
from engines import PATIENCE, RELEASE, RELEASE_FOLDER, TODAY, Case, Engine, Reply, run
from pair import Break, Pair
from script import Script

KINDS = ("open", "position", "blind", "seated", "chase")
FORMATS = ("text", "json")
# The least sessions of each kind in each format.
ROUNDS = 12 * int(os.environ.get("STRATEGO_EFFORT", "1"))

# What the scripts must reach, beside every command.
ERRORS = """unknown-command syntax bad-option bad-rules bad-setup bad-position not-started already-started game-over
    nothing-to-undo forbidden io bad-record ranks-needed contradiction unknown-ranks
    nothing-to-redo no-table"""
REASONS = """no-pass no-piece wrong-side immobile not-straight too-far lake blocked own-piece scout-strike
    two-square chase"""
ENDINGS = "flag-captured no-moves flag-undefended quiet-limit move-limit"
# These need a table, or give the player's judgement, so the release's transcripts hold them.
LEFT_TO_TRANSCRIPTS = "table offer accept decline analyse analyze beliefs deal"
DEEP_PLIES = {"open": 300, "blind": 300, "seated": 100}


def play(folder: Path, seed: str, seen: Counter[str], today: Callable[[str, Path], Engine] = Engine) -> int:
    """Sends a random session to both engines, and returns the ply that it reached. A seed is `KIND FORMAT N`."""
    kind, form, _ = seed.split()
    folder.mkdir()
    with closing(Pair(folder, seen, today)) as pair, closing(Engine(RELEASE, folder / "guide")) as guide:
        script = Script(pair, guide, Random(seed))
        script.run(form == "json", kind)
    return script.deepest


def unreached(seen: Counter[str]) -> list[str]:
    commands = [line.split()[1] for line in run(RELEASE, input="help").splitlines()[:-1]]
    commands = [it for it in commands if it not in LEFT_TO_TRANSCRIPTS.split()]
    reasons = [f"illegal-move {reason}" for reason in REASONS.split()]
    in_each_format = [*commands, *ERRORS.split(), *reasons, *(f"deep {kind}" for kind in DEEP_PLIES)]
    wanted = [f"{form} {it}" for form in FORMATS for it in in_each_format]
    wanted += [f"ending {reason}" for reason in ENDINGS.split()]
    return [it for it in wanted if not seen[it]]


class Release(Case):
    def test_its_check_passes(self) -> None:
        wait = str(PATIENCE * 1000)
        self.assertIn("ok    basic-game", run(RELEASE, "check", "--timeout", wait, shlex.quote(TODAY)))
        run(RELEASE, "check", "--bot", "--timeout", wait, "--grace", wait, shlex.quote(TODAY))

    def test_random_scripts_get_the_same_replies_and_leave_the_same_records(self) -> None:
        seen: Counter[str] = Counter()
        samples, several_games = RELEASE_FOLDER / "tests" / "records", shutil.ignore_patterns("*.jsonl")
        records = shutil.copytree(samples, self.folder / "records", ignore=several_games)
        # Where a script goes depends on the player's choices, so it may take more rounds to reach everything.
        for number in range(5 * ROUNDS):
            for kind, form in product(KINDS, FORMATS):
                seed = f"{kind} {form} {number}"
                seen[f"{form} deep {kind}"] += play(self.folder / seed, seed, seen) > DEEP_PLIES.get(kind, 0)
            if number + 1 >= ROUNDS and not unreached(seen):
                break
        self.assertEqual(unreached(seen), [], "the scripts never reached these")

        for old in self.folder.glob("*/old/game"):
            session = old.parents[1]
            self.assertEqual((session / "new" / "game").read_bytes(), old.read_bytes(), session.name)
            shutil.copy(old, records / session.name)
        self.assert_same_games(records)

    def assert_same_games(self, records: Path) -> None:
        """Each of the release's files loads to the same game in both engines."""
        files = sorted(records.iterdir())
        self.assertGreater(len(files), len(FORMATS) * ROUNDS)
        with closing(Pair(self.folder, Counter())) as pair:
            for file in files:
                self.assertIsNone(pair.ask(f'load "{file}"').error)
                for query in ("rules", "record", "status", "events", "position", "captured"):
                    pair.ask(query)
        self.assertEqual(run(TODAY, "replay", records), run(RELEASE, "replay", records))

        old, new = (run(program, "convert", records, "--to", "jsonl") for program in (RELEASE, TODAY))
        for old_line, new_line in zip(old.splitlines(), new.splitlines(), strict=True):
            self.assertTrue(has_grown(json.loads(old_line), json.loads(new_line)), f"{old_line}\n{new_line}")
        read_back = run(TODAY, "convert", "-", "--to", "jsonl", input=old)
        self.assertEqual(list(map(json.loads, read_back.splitlines())), list(map(json.loads, new.splitlines())))

    def test_a_changed_engine_is_caught(self) -> None:
        for kind, before, after in [
            ("open text", "\nreveal ", "\nrevealed "),
            ("open json", '"attacker"', '"assailant"'),
            ("position text", "error illegal-move wrong-side", "error illegal-move no-piece"),
            ("blind json", "unknown-ranks", "forbidden"),
            ("seated text", "?", "F"),
            ("seated json", '"type":"play"', '"type":"move"'),
        ]:
            with self.subTest(before), self.assertRaises(Break):
                # One session may end before it gets the reply that was changed.
                for number in range(ROUNDS):
                    seed = f"{kind} {number}"
                    play(self.folder / seed, seed, Counter(), changed_engine(before, after))

    def test_only_growth_is_allowed(self) -> None:
        for command, old, new, is_allowed in [
            ("status", "ply 1|turn red|ok", "ply 1|weather fine|turn red soon|ok", True),
            ("status", "ply 1|turn red|ok", "turn red|ply 1|ok", False),
            ("status", "ply 1|turn red|ok", "ply 1|turn red|turn blue|ok", False),
            ("legal", "legal a1a2|ok", "legal a1a2 a1b1|ok", False),
            ("rules", "rule tie both|ok", "rule tie both|rule fog on|ok", True),
            ("rules", "rule tie both|ok", "rule tie attacker|ok", False),
            ("help", "help go finds|help undo|ok", "help go looks for|help hint|ok", False),
            ("pass", "error illegal-move no-pass never", "error illegal-move no-pass not here", True),
            ("pass", "error syntax never", "ok", False),
            ("status", '{"ok":true,"type":"status","ply":1}', '{"ply":1,"clock":2,"type":"status","ok":true}', True),
            ("status", '{"ok":true,"type":"status","ply":1}', '{"ok":true,"type":"status","ply":true}', False),
            ("legal", '{"ok":true,"type":"legal","moves":[]}', '{"ok":true,"type":"legal","moves":["pass"]}', False),
        ]:
            replies = (Reply(tuple(reply.split("|"))) for reply in (old, new))
            self.assertEqual(agree(command, *replies), is_allowed, new)


def changed_engine(before: str, after: str) -> type[Engine]:
    """Today's engine, with one text replaced by another in its replies."""

    class Changed(Engine):
        def ask(self, command: str) -> Reply:
            text = "\n".join(super().ask(command).lines)
            return Reply(tuple(text.replace(before, after).split("\n")))

    return Changed
