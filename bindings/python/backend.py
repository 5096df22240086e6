"""The build backend: maturin's, with the `stratego` program added to the wheel.

maturin builds an extension module or a program, but not both. It does pack the scripts in a data folder, and pip
installs those beside Python. STRATEGO_PROGRAM may name a program that is built already.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist as build_sdist
from maturin import get_requires_for_build_editable as get_requires_for_build_editable
from maturin import get_requires_for_build_sdist as get_requires_for_build_sdist
from maturin import get_requires_for_build_wheel as get_requires_for_build_wheel

Settings = Mapping[str, Any] | None

# maturin looks for a folder that is named after the module.
DATA = Path("stratego._native.data")

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_program(settings: Settings) -> str:
    """Builds the program with the profile and target that maturin is given, and returns its path."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    chosen, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))

    command = ["cargo", "build", "--locked", "--package", "stratego", "--profile", chosen.profile]
    command += ["--target", chosen.target] if chosen.target else []
    report = subprocess.check_output([*command, "--message-format", "json-render-diagnostics"])
    [program] = filter(None, (json.loads(line).get("executable") for line in report.splitlines()))
    return str(program)


@contextmanager
def program_in_data(settings: Settings) -> Iterator[None]:
    program = os.environ.get("STRATEGO_PROGRAM") or build_program(settings)
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(program, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    with program_in_data(config_settings):
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with program_in_data(config_settings):
        return maturin.build_editable(wheel_directory, config_settings, metadata_directory)
