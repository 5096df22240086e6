"""A random session in the released protocol: one game, played deep, with queries and mistakes among its moves."""

from __future__ import annotations

import base64
from random import Random

from engines import Engine, Reply
from pair import QUERIES, Pair

SIDES = ("red", "blue")
COLUMNS = "abcdefghij"
SQUARES = [f"{column}{row}" for row in range(1, 11) for column in COLUMNS]
GLYPHS = "123456789SBF"
RULESETS = ("basic", "basic40", "classic", "classic", "barrage", "duel", "ucc2012")
ARMIES = ("19F", "SBF", "129SBF", "88999SBBF", "1234567BF", "11299999SF")
KEYS = {
    "homerows": ("1", "2", "3", "4"),
    "lakes": ("on", "off"),
    "passing": ("on", "off"),
    "defuser": ("miner", "spy"),
    "scoutstrike": ("on", "off"),
    "tie": ("both", "attacker"),
    "defenderadvances": ("on", "off"),
    "twosquare": ("0", "2", "3", "5"),
    "chase": ("on", "off"),
    "flagmate": ("on", "off"),
    "maxquiet": ("0", "12", "60"),
    "maxplies": ("30", "150", "100000"),
    "first": SIDES,
    "bombs": ("stay", "once"),
}
# A seat under a smaller one gets a warning.
SEED = 2**63 + 1
MOST_STEPS = 600
CHASE_STEPS = 120

# Lines that change nothing, and lines that are mostly refused. `{side}` and the like are filled in at random.
QUESTIONS = (
    *("status", "legal", "legal {square}", "legal {piece}", "captured", "history", "events {ply}", "rules"),
    *("board", "board {view}", "position", "position {view}", "show {view}", "record", "record {view}"),
    *("odds {piece}", "odds {piece}", "odds {square}", "perft {depth}", "hello", "help", "help undo", "isready"),
    *("stop", "go nodes 30", "go movetime 1", "go nodes 30 rtime 900 btime 900 rinc 1 binc 1", "STATUS # a remark"),
    *("go nodes 30 {clock}time 900", "go nodes 30 rtime -5 btime 900", "battles", "comments", "clock", "wait 0"),
    *("at {ply} position {view}", "at {ply} legal", "at {ply} record", "at {ply} odds {piece}", "at {ply} captured"),
    *("checksetup {side} {square}={glyph}", "checksetup {side} a1=F a2=9 j10=B"),
)
MISTAKES = (
    *("move {square}{square}", "move {piece}{square}", "move {piece}{near}", "move {piece}{near}"),
    *("move {piece}{in_line}", "move {piece}{in_line}", "move {piece}{in_line}", "move {piece}", "move k1k2"),
    *("move {piece}{near} {glyph} {glyph}", "undo 100000", "undo x", "frobnicate", "status now", "help frobnicate"),
    *("board green", "odds", "events x", "perft", "go nodes", "go nodes 1 nodes 1", "resign", "adjudicate red"),
    *("setoption Level 9", "setoption Colour red", "setoption Threads 0", "tag", 'tag Red "open', "seat green"),
    *("newgame chess", "newgame classic army=11", "newgame homerows=0", "newgame lakes=maybe", "newgame colour=red"),
    *("setup {side} 1/2/3", "setup {side} {square}=F", "setposition red a1=r1 a1=b1", "setposition red a1=r? j10=bF"),
    *("load missing", "save missing/game", "import AAAA", "import !", "pass", "redo 100000"),
    *("at 0 undo", "at x status", "comment", "clock 0", "table open red", "offer draw", "accept", "decline"),
)
# Lines that may change the game or its tags.
DETOURS = (
    *("undo", "undo 2", "undo 7", "pass", 'tag Red "Zo\\u{{eb}} \\"Z\\""', "tag event {square}", "tag Event two"),
    *("setoption Level {level}", "setoption name Threads value 1", f"setoption Seed {SEED}", "play nodes 30"),
    *("redo", "redo 2", 'comment "{square} is \\"weak\\""', "comment {ply} {glyph}", 'comment ""'),
)
ENDINGS = ("resign {side}", "draw", "adjudicate {side} Timeout", "adjudicate draw fire.alarm")


class Script:
    """Sends a session to a pair of engines. A third engine, the guide, knows every rank and finds the moves."""

    def __init__(self, pair: Pair, guide: Engine, random: Random) -> None:
        self.pair, self.guide, self.random = pair, guide, random
        self.hidden: tuple[str, ...] = ()
        self.seat: str | None = None
        self.deepest = 0

    def run(self, is_json: bool, kind: str) -> None:
        """`kind` is `open`, `position`, `blind`, `seated` or `chase`."""
        self.send(f"setoption Seed {SEED}")
        if is_json:
            self.pair.ask("setoption Format json")
        if kind == "chase":
            self.chase()
        else:
            self.play(kind)
        self.finish()

    def play(self, kind: str) -> None:
        self.new_game()
        self.ask_around(5)
        if kind == "blind":
            self.hidden = self.random.choice([("red",), ("blue",), SIDES])
        if kind == "position" or (kind == "seated" and self.chance(0.3)):
            self.set_position()
        else:
            self.set_up()
        seat_at = self.random.choice([0, 0, 40]) if kind == "seated" else None
        for step in range(self.random.choice([20, 150, MOST_STEPS, MOST_STEPS])):
            if step == seat_at:
                self.take_seat()
            if not self.step():
                break

    def chase(self) -> None:
        """Red's marshal keeps beside blue's scout whenever the rules let it, and the scout steps away."""
        limit = self.random.choice(["maxquiet=90", "maxplies=90", "twosquare=0", "twosquare=5"])
        self.send(f"newgame classic scoutstrike=off passing=on {limit}")
        for command in ("setposition blue a1=rF e4=r1 e6=b9 j10=bF", "move e6e4", "move e6e3", "pass", "move e4e5"):
            self.send(command)
        for step in range(CHASE_STEPS):
            movers = {piece[1]: square for square, piece in self.pieces().items()}
            own, enemy = (movers["1"], movers["9"]) if step % 2 else (movers["9"], movers["1"])
            targets = [square for square in SQUARES if distance(square, own) == 1 and square != enemy]
            self.random.shuffle(targets)
            if step % 2:
                targets.sort(key=lambda square: distance(square, enemy))
            is_stuck = all(self.send(f"move {own}{target}").error for target in targets)
            if is_stuck or not self.guide.ask("status").words("turn"):
                return

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def send(self, command: str, truth: str | None = None) -> Reply:
        """Sends a command. If it changes the game, the guide gets it too, or the `truth` that it keeps hidden."""
        reply = self.pair.ask(command)
        if not reply.error and command.split()[0].lower() not in QUERIES:
            self.guide.ask(truth or self.pair.changes[-1])
        return reply

    def pieces(self) -> dict[str, str]:
        return dict(word.split("=") for word in self.guide.ask("position").words("position")[1:])

    def fill(self, template: str) -> str:
        choice = self.random.choice
        piece = choice(list(self.pieces()) or SQUARES)
        return template.format(
            side=choice(SIDES),
            view=choice([*SIDES, "public", "all"]),
            square=choice(SQUARES),
            piece=piece,
            near=choice([square for square in SQUARES if distance(square, piece) == 1]),
            in_line=choice([square for square in SQUARES if square[0] == piece[0] or square[1:] == piece[1:]]),
            glyph=choice(GLYPHS),
            ply=choice([0, self.deepest // 2, self.deepest, self.deepest + 1]),
            depth=choice([0, 1, 2]),
            level=choice([1, 3, 5]),
            clock=choice("rb"),
        )

    def ask_around(self, times: int) -> None:
        for _ in range(times):
            command = self.fill(self.random.choice(QUESTIONS if self.chance(0.6) else MISTAKES))
            was_played = not self.send(command).error and command.startswith("move")
            # A blind game takes a move that only might be true, and the guide cannot follow it.
            if was_played and self.hidden and not self.is_guide_in_step():
                self.pair.ask("undo")

    def is_guide_in_step(self) -> bool:
        played = self.pair.changes[-1].split()
        return len(played) == 2 and self.guide.ask("history").words("history")[-1:] == played[1:]

    def new_game(self) -> None:
        while True:
            keys = [f"{key}={self.random.choice(values)}" for key, values in KEYS.items() if self.chance(0.2)]
            if self.chance(0.3):
                keys.append(f"army={self.random.choice(ARMIES)}")
            if not self.send(" ".join(["newgame", self.random.choice(RULESETS), *keys])).error:
                return

    def rule(self, key: str) -> str:
        return next(line.split()[2] for line in self.guide.ask("rules").lines if line.startswith(f"rule {key} "))

    def set_up(self) -> None:
        for side in self.random.sample(SIDES, 2):
            cells = list(self.rule("army").ljust(10 * int(self.rule("homerows")), "."))
            self.random.shuffle(cells)
            rows = ["".join(cells[start : start + 10]) for start in range(0, len(cells), 10)]
            truth = f"setup {side} {'/'.join(rows)}"
            if side in self.hidden:
                outline = "/".join(rows).translate(str.maketrans(GLYPHS, "?" * len(GLYPHS)))
                self.send(f"setup {side} hidden {outline}", truth)
                continue
            corner = "a1" if side == "red" else "j10"
            pasted = f"setup {side} {self.random.choice(['', ' ', ',']).join(rows)}"
            forms = [truth, truth.lower(), pasted, f"setup {side} auto", f"setup {side} {corner}=F auto"]
            if self.send(self.random.choice(forms)).error:
                self.send(truth)
            self.ask_around(2)

    def set_position(self) -> None:
        """A few pieces, close enough together to chase one another."""
        lakes = self.guide.ask("rules").words("lakes")
        centre = self.random.choice(SQUARES)
        free = [square for square in SQUARES if square not in lakes and distance(square, centre) <= 5]
        self.random.shuffle(free)
        others = self.rule("army").replace("F", "")
        words = []
        for side in "rb":
            for glyph in ["F", *self.random.sample(others, min(len(others), self.random.randint(1, 5)))]:
                marks = self.random.choice(["", "*"] if glyph in "BF" else ["", "+", "*", "+*"])
                words.append(f"{free.pop()}={side}{glyph}{marks}")
        self.send(" ".join(["setposition", self.random.choice(SIDES), *words]))

    def take_seat(self) -> None:
        self.seat = self.random.choice(SIDES)
        self.pair.ask(f"seat {self.seat}")

    def step(self) -> bool:
        """Plays a ply, or strays. Returns whether the game goes on."""
        status = self.guide.ask("status")
        self.deepest = max(self.deepest, int(status.words("ply")[0]))
        if not (turn := status.words("turn")):
            self.pair.seen[f"ending {status.words('result')[-1]}"] += 1
            return False
        if self.chance(0.3):
            self.ask_around(2)
        elif self.chance(0.03):
            self.send(self.fill(self.random.choice(DETOURS)))
        elif self.seat and turn != [self.seat]:
            self.send("play nodes 1")
        else:
            self.move(turn[0])
        return True

    def move(self, side: str) -> None:
        history = self.guide.ask("history").words("history")
        # Going back where it came from is what the repetition rules refuse.
        if len(history) > 1 and history[-2] != "pass" and not self.hidden and self.chance(0.25):
            origin, target = ends(history[-2])
            self.send(f"move {target}{origin}")
            return
        pieces = self.pieces()
        moves = [ends(move) for move in self.guide.ask("legal").words("legal") if move != "pass"]
        enemies = [square for square, piece in pieces.items() if piece[0] != side[0]]
        # The move that comes nearest the enemy, of a few, makes for battles.
        few = self.random.sample(moves, min(len(moves), self.random.choice([1, 4])))
        origin, target = min(few, key=lambda move: min(distance(move[1], enemy) for enemy in enemies))
        command = f"move {origin}{self.random.choice(['', '', '-', 'x', ' '])}{target}"
        if self.send(command).error == "ranks-needed":
            self.send(f"{command} {pieces[origin][1]} {pieces[target][1]}")

    def finish(self) -> None:
        self.send(self.fill(self.random.choice(ENDINGS)))
        self.ask_around(12)
        for command in (
            "record",
            "save game",
            "newgame duel",
            "load game",
            "record",
            "events",
            "undo",
            "position",
            "redo",
        ):
            self.pair.ask(command)
        record = "".join(line.removeprefix("record ") + "\n" for line in self.guide.ask("record").lines[:-1])
        self.pair.ask(f"import {base64.b64encode(record.encode()).decode()}")
        self.pair.ask("status")
        if self.seat:
            other = SIDES[1 - SIDES.index(self.seat)]
            for command in ("newgame duel", f"setup {other} auto", f"setup {other} auto", "status", "captured"):
                self.pair.ask(command)
        self.pair.ask("quit")


def ends(move: str) -> tuple[str, str]:
    middle = 3 if move[2].isdigit() else 2
    return move[:middle], move[middle:]


def distance(one: str, other: str) -> int:
    return abs(ord(one[0]) - ord(other[0])) + abs(int(one[1:]) - int(other[1:]))
