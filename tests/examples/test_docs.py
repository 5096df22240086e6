"""The code in the docs runs as it is written."""

import json
import os
import re
import shutil
import sys

from support import PATIENCE, ROOT, SCRIPTS, Case

# Stands in for ssh: each host is a folder on this machine. Like sshd it sets SHELL, which parallel needs there.
SSH = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
mkdir -p "$HOSTS/$1" && cd "$HOSTS/$1" && shift
[ "$1" != -- ] || shift
exec env SHELL=/bin/sh sh -c "$*"
"""


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


class Frontends(Case):
    def test_each_program_prints_what_follows_it_and_each_excerpt_is_from_the_gui(self):
        found = blocks("frontends.md")
        address = self.serve()
        programs = excerpts = 0
        for index, (language, code) in enumerate(found):
            if language == "python" and code.startswith(" "):
                self.assertIn(code, (SCRIPTS / "gui.py").read_text())
                excerpts += 1
            elif language == "python":
                self.assertEqual(("text", self.output(sys.executable, "-c", code, address)), found[index + 1])
                programs += 1
        self.assertEqual((programs, excerpts, len(found)), (4, 7, 15))


class Transcripts(Case):
    def test_the_test_of_the_gui_is_shown_as_it_is_and_its_recording_fits_the_engine(self):
        (code,) = (code for language, code in blocks("transcripts.md") if language == "python")
        examples = ROOT / "tests" / "examples"
        self.assertIn(code, (examples / "test_gui.py").read_text())
        self.output("stratego", "test", "--timeout", str(PATIENCE * 1000), examples / "gui.transcript")


class Matches(Case):
    def setUp(self):
        super().setUp()
        self.commands = [code for language, code in blocks("matches.md") if language == "sh"]

    def test_the_commands_run(self):
        commands = [code for code in self.commands if "parallel" not in code]
        self.assertEqual(len(commands), 4)
        for code in commands:
            self.output("sh", "-ec", code)

    def test_shards_under_gnu_parallel_make_the_whole_match(self):
        for tool in ["parallel", "rsync"]:
            self.assertTrue(shutil.which(tool), f"this test needs {tool}")
        ssh = self.folder / "ssh"
        ssh.write_text(SSH)
        ssh.chmod(0o755)
        hosts = self.folder / "hosts"
        # The stand-in is also first on the PATH, so that nothing can reach a real ssh.
        variables = {"PARALLEL_SSH": str(ssh), "PATH": f"{self.folder}:{os.environ['PATH']}", "HOSTS": str(hosts)}
        (remote,) = (code for code in self.commands if "parallel" in code)
        # As the page says to for one machine.
        local = re.sub(r"--(sshlogin|return) \S+ ", "", remote).replace("shard-", "local-")
        for code, prefix in [(local, "local"), (remote, "shard")]:
            self.assertIn("8 of 8 games", self.output("sh", "-ec", code, PARALLEL_HOME=str(self.folder), **variables))
            games = sorted(path.name for path in self.folder.glob(f"{prefix}-*/game-*"))
            self.assertEqual(games, [f"game-000{number}.stratego" for number in range(1, 9)])
            table = json.loads(self.output("stratego", "standings", "--json", *self.folder.glob(f"{prefix}-*")))
            self.assertEqual([row["games"] for row in table["players"]], [8, 8])
        self.assertEqual({path.parent.name for path in hosts.glob("*/shard-*")}, {"alpha", "beta"})
