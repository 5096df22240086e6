"""The release and today's engine, kept in step: each command goes to both, and their replies must agree."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from allowed import agree, is_lifted
from engines import RELEASE, TODAY, Engine, Reply

# The commands that have no effect on a later reply.
QUERIES = frozenset(
    """at battles board captured checksetup clock comments events go hello help history isready legal odds perft
    position record rules show status stop wait""".split()  # noqa: SIM905
)


class Break(AssertionError):
    """Today's engine answered in a way that the release does not allow."""


class Pair:
    def __init__(self, folder: Path, seen: Counter[str], today: Callable[[str, Path], Engine] = Engine) -> None:
        """`seen` counts the accepted commands and the errors, to show what the scripts have reached."""
        self.folder, self.seen = folder, seen
        self.old = Engine(RELEASE, folder / "old")
        self.new = today(TODAY, folder / "new")
        self.sent: list[str] = []
        # The accepted commands that lead to the present game, with the player's choices written out.
        self.changes: list[str] = []
        self.seat: str | None = None

    def close(self) -> None:
        self.old.close()
        self.new.close()

    def ask(self, command: str) -> Reply:
        """Today's reply, once it has been found to agree with the release's."""
        self.sent.append(command)
        old, new = self.old.ask(command), self.new.ask(command)
        name = command.split()[0].lower()
        lifted = is_lifted(command, old)
        is_choice = name in ("go", "play") or (name == "setup" and (command.endswith("auto") or lifted))
        is_unseen = self.seat is not None and name == "setup" and command.split()[1:2] != self.seat.split()[1:]
        if is_choice and not is_unseen and not new.error and (lifted or not old.error):
            self.follow(name, command, old, new)
        elif not lifted:
            self.require(agree(command, old, new), old, new)
            if name == "seat" and not new.error:
                self.seat = command
            elif name not in QUERIES and not new.error:
                self.changes.append(command)
        self.seen[f"{'json' if new.json else 'text'} {new.error or name}"] += 1
        return new

    def follow(self, name: str, command: str, old: Reply, new: Reply) -> None:
        """The player may choose as it likes. So the release is told today's choice, and must then answer alike."""
        fields = new.json
        if name == "setup":
            choice = fields["rows"] if fields else new.words("setup")[1]
            change = f"setup {command.split()[1]} {choice}"
        else:
            choice = fields["bestmove"] if fields else new.words("bestmove")[0]
            change = f"move {choice}"
        if name == "go":
            old = self.advised(choice, new)
        elif agree(command, old, new):
            # The release chose the same, and needs no telling.
            self.changes.append(change)
        else:
            old = self.played(choice) if name == "play" else self.restart(change)
        self.require(agree(command, old, new), old, new)

    def played(self, best: str) -> Reply:
        """The release's reply to `play`, had it chosen this move."""
        moved = self.restart(f"move {best}")
        fields = moved.json
        if moved.error:
            return moved
        if fields is None:
            return Reply((f"bestmove {best}", *moved.lines))
        del fields["move"]
        return Reply((json.dumps({**fields, "type": "play", "bestmove": best}),))

    def advised(self, best: str, new: Reply) -> Reply:
        """The release's reply to `go`, had it chosen this move, which must be legal."""
        legal = self.old.ask("legal")
        fields = legal.json
        moves = fields["moves"] if fields else legal.words("legal")
        self.require(best in (moves or ["resign"]), legal, new)
        if fields is None:
            return Reply((f"bestmove {best}", "ok"))
        return Reply((json.dumps({"ok": True, "type": "go", "bestmove": best}),))

    def restart(self, change: str) -> Reply:
        """Starts the release again, since a seat allows no `undo`, and gives its reply to one more change."""
        self.old.close()
        self.old = Engine(RELEASE, self.folder / "old")
        for command in self.changes:
            self.old.ask(command)
        reply = self.old.ask(change)
        self.changes.append(change)
        if self.seat:
            self.old.ask(self.seat)
        return reply

    def require(self, holds: bool, old: Reply, new: Reply) -> None:
        if not holds:
            script, release, today = ("\n".join(lines) for lines in (self.sent, old.lines, new.lines))
            raise Break(f"after this script:\n{script}\n--- the release:\n{release}\n--- today:\n{today}")
