"""What the release's manual shows, and what its own golden files and examples do, with today's program."""

from __future__ import annotations

import shlex
import shutil
import sys
from pathlib import Path

from engines import RELEASE, RELEASE_FOLDER, ROOT, TODAY, Case, run, with_today
from transcripts import WAIT, breaks, gather


class Transcripts(Case):
    def setUp(self) -> None:
        super().setUp()
        self.transcripts = gather(self.folder / "transcripts")

    def script(self, text: str) -> tuple[str, Path]:
        """An engine that is a shell script."""
        path = self.folder / "engine.sh"
        path.write_text(text)
        return "sh", path

    def test_today_s_program_gives_their_replies(self) -> None:
        self.assertEqual(breaks(self.transcripts, TODAY), [])

    def test_the_release_s_connect_plays_at_today_s_tables(self) -> None:
        today, release = shlex.quote(TODAY), shlex.quote(RELEASE)
        engine = self.script(f'if [ "$1" = web ]; then exec {today} "$@"; else exec {release} "$@"; fi')
        self.assertEqual(breaks(self.transcripts / "tables", *engine), [])

    def test_today_s_runner_reads_them_as_the_release_did(self) -> None:
        run(TODAY, "test", *WAIT, "--engine", shlex.quote(RELEASE), self.transcripts)

    def test_a_changed_table_is_caught(self) -> None:
        today, change = shlex.quote(TODAY), "sed -u -e 's/^declined /refused /' -e 's/^error forbidden .*/& today/'"
        engine = self.script(f'if [ "$1" = web ]; then exec {today} "$@"; else {today} "$@" | {change}; fi')
        only = self.folder / "offers"
        only.mkdir()
        shutil.copy(self.transcripts / "tables" / "offers.txt", only)
        found = breaks(only, *engine)
        self.assertTrue(found and all("\ndeclined " in it for it in found), found)


class Examples(Case):
    def run_tests(self, tree: Path, *names: str) -> None:
        command = ["xvfb-run", "--auto-servernum", sys.executable, "-B", "-m", "unittest", *names]
        run(*command, cwd=tree / "tests" / "examples", env=with_today())

    def copy(self) -> Path:
        """The release's examples and their tests, but for the test that a new command would fail."""
        for part in ("docs", "scripts", "tests/examples"):
            shutil.copytree(RELEASE_FOLDER / part, self.folder / part)
        with (self.folder / "tests" / "examples" / "test_commands.py").open("a") as tests:
            print("del Commands.test_every_command_in_help_has_a_method", file=tests)
        return self.folder

    def test_its_client_scripts_gui_and_commands_work(self) -> None:
        self.run_tests(self.copy(), "discover")

    def test_programs_for_its_client_work_with_today_s_client(self) -> None:
        tree = self.copy()
        shutil.copy(ROOT / "scripts" / "stratego.py", tree / "scripts")
        self.run_tests(tree, "test_client", "test_commands", "test_gui", "test_docs.Frontends")

    def test_its_guide_to_scripting_can_be_followed(self) -> None:
        page = (RELEASE_FOLDER / "docs" / "scripting.md").read_text("utf-8")
        scripts = [block[3:] for block in page.split("\n```")[1::2] if block.startswith("sh\n")]
        self.assertGreater(len(scripts), 5)
        for script in scripts:
            run("sh", "-c", script, cwd=self.folder, env=with_today(), input="")
