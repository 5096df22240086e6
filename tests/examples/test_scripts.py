import contextlib
import json
import os
import pty
import shlex
import subprocess
import termios

from support import SCRIPTS, Case

BOT = shlex.quote(str(SCRIPTS / "bot.py"))
PATIENT = ["--grace", "120000", "--timeout", "120000"]


class Scripts(Case):
    def test_the_shell_example_tells_its_game(self):
        told = [
            "red scout on a4 attacks scout on a7: tie",
            "red scout on j4 attacks flag on j7: win",
            "result: red, by flag-captured",
        ]
        self.assertEqual(self.output(SCRIPTS / "pipe-game.sh").splitlines(), told)

    def test_the_bot_passes_the_check(self):
        self.assertIn("4 passed, 0 failed", self.output("stratego", "check", "--bot", BOT, *PATIENT))

    def test_the_bot_plays_whole_games_and_repeats_them_from_a_seed(self):
        for out in "ab":
            flags = ["--rules", "barrage maxplies=600", "--games", "2", "--seed", "1", "--out", out, "--json"]
            table = json.loads(self.output("stratego", "match", *flags, *PATIENT, BOT, BOT))
            self.assertEqual([(row["games"], row["faults"]) for row in table["players"]], [(2, 0), (2, 0)])
            self.assertNotIn("resignation", table["endings"])
        self.assertEqual(*[(self.folder / out / "game-0002.stratego").read_text() for out in "ab"])

    def test_a_match_shows_its_progress_on_a_terminal_only(self):
        command = ["stratego", "match", "--rules", "duel maxplies=2", "--games", "2", *PATIENT, "stratego", "stratego"]
        self.assertEqual(subprocess.run(command, capture_output=True, check=True).stderr, b"")
        screen, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        environment = {**os.environ, "TERM": "xterm"}
        environment.pop("NO_COLOR", None)
        shown = b""
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment):
            os.close(terminal)
            with contextlib.suppress(OSError):
                while more := os.read(screen, 4096):
                    shown += more
        os.close(screen)
        self.assertIn(b"0/2 games", shown)
