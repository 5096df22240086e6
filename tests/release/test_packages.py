"""The release's own tests and examples of each package, with today's package in its place."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
from pathlib import Path

from engines import BUILD, RELEASE, RELEASE_FOLDER, ROOT, Case, run, with_today
from transcripts import WAIT

RELEASED = RELEASE_FOLDER / "bindings"


def piece(pattern: str) -> Path:
    """One of the files that `scripts/release` has built."""
    [path] = Path(os.environ["STRATEGO_PACKAGES"]).glob(pattern)
    return path


def assert_keeps_the_contract(*engine: str | Path) -> None:
    assert "ok    basic-game" in run(RELEASE, "check", *WAIT, shlex.join(map(str, engine)))


class C(Case):
    def test_its_programs_link_with_its_header_and_compile_with_today_s(self) -> None:
        run("tar", "-x", "-f", piece("stratego-c-*.tar.gz"), "--strip-components", "1", cwd=self.folder)
        built = self.folder / "lib"
        library = ["-L", str(built), "-lstratego", f"-Wl,-rpath,{built}", "-pthread"]
        for headers in (RELEASED / "c" / "include", self.folder / "include"):
            for source in (RELEASED / "c" / it for it in ("examples/play.c", "tests/calls.c", "tests/engine.c")):
                run("cc", "-std=c11", "-Werror", "-I", headers, source, *library, "-o", self.folder / source.stem)
            self.assertIn("turn blue\n", run(self.folder / "play"))
            run(self.folder / "calls")
            assert_keeps_the_contract(self.folder / "engine")


class Python(Case):
    def test_its_tests_and_the_examples_of_its_manual_pass(self) -> None:
        site, pip = self.folder / "site", [sys.executable, "-m", "pip"]
        run(*pip, "install", "--no-deps", "--target", site, piece("*.whl"))
        # As CHANGELOG.md says, the package's own engine is now the program, and no longer a second Python.
        programs = RELEASED / "python" / "tests" / "test_programs.py"
        programs.write_text(programs.read_text().replace("assert sys.executable in str(", f"assert '{site}' in str("))
        # That test wants the package's client to be the release's, byte for byte.
        chosen = "not test_the_package_has_the_client_and_all_its_names"
        tests = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "-k", chosen]
        run(*tests, cwd=RELEASED / "python", env=with_today(PYTHONPATH=str(site)))


class JavaScript(Case):
    def setUp(self) -> None:
        super().setUp()
        self.variables = with_today()
        if toolchain := os.environ.get("CROSS_TOOLCHAIN"):
            self.variables["PATH"] = f"{toolchain}/bin{os.pathsep}{self.variables['PATH']}"

    def test_its_tests_pass_and_its_example_keeps_its_types(self) -> None:
        source, package = ROOT / "bindings" / "js", self.folder / "package"
        run("tar", "-x", "-f", piece("*.tgz"), cwd=self.folder)
        shutil.copytree(RELEASED / "js" / "tests", package / "tests")
        shutil.copy(RELEASED / "js" / "examples" / "play.js", package / "play.ts")
        (package / "node_modules").symlink_to(source / "node_modules")

        run("node", "--test", "tests/package.test.js", cwd=package)
        assert_keeps_the_contract("node", package / "tests" / "engine.js")
        run("node_modules/.bin/tsc", "--strict", "--module", "nodenext", "--target", "es2022", "play.ts", cwd=package)
        self.assertIn("turn blue\n", run("node", "play.js", cwd=package))

    def test_its_host_for_webassembly_compiles_against_today_s_library(self) -> None:
        """The manual gives it as the example of `Host` and `set_host`, which no other target has."""
        crate = shutil.copytree(RELEASED / "js", self.folder / "host")
        manifest = (crate / "Cargo.toml").read_text().replace('"../.."', f"'{ROOT}'")
        (crate / "Cargo.toml").write_text(f"{manifest}\n[workspace]\n")
        shutil.copy(ROOT / "Cargo.lock", crate)
        flags = ["--release", "--target", "wasm32-unknown-unknown", "--target-dir", str(BUILD / "wasm")]
        run("cargo", "check", *flags, cwd=crate, env=self.variables)
