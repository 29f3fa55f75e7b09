"""Runs clang-tidy on each file, unless it has passed before with the same content, headers and settings."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from layers import includes_of

INCLUDE_ROOTS = [Path("src"), Path("tests"), Path("tests/unit")]


def clang_flags(command: str) -> list[str]:
    """GCC's command line without its precompiled header and warnings, but with its standard library."""
    compiler, *words = shlex.split(command)
    toolchain = Path(compiler).parents[1]
    flags = [f"--gcc-toolchain={toolchain}", f"--sysroot={toolchain}/x86_64-conda-linux-gnu/sysroot"]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word.startswith(("-D", "-I", "-std=")):
            flags.append(word)
        elif word == "-isystem":
            flags += [word, following]
    return [*flags, "--target=x86_64-conda-linux-gnu"]


@cache
def content_hash(file: Path) -> str:
    """Covers the project's headers that the file includes, at any depth."""
    headers = [root / name for name in includes_of(file) for root in INCLUDE_ROOTS if (root / name).exists()]
    return hashlib.sha256(file.read_bytes() + "".join(map(content_hash, headers)).encode()).hexdigest()


def check(file: Path, flags: list[str]) -> bool:
    settings = f"{shutil.which('clang-tidy')} {flags} {Path('.clang-tidy').read_text()}".replace(str(Path.cwd()), "")
    passed = Path(os.environ["FIRN_LINT_CACHE"], hashlib.sha256((settings + content_hash(file)).encode()).hexdigest())
    if passed.exists():
        return True
    done = subprocess.run(["clang-tidy", "--quiet", file, "--", *flags], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    passed.parent.mkdir(parents=True, exist_ok=True)
    passed.touch()
    return True


def run_clang_tidy(only: list[Path]) -> bool:
    commands = {
        Path(entry["file"]): entry["command"] for entry in json.loads(Path("build/compile_commands.json").read_text())
    }
    files = [file for file in only if file.suffix == ".cc"]
    with ThreadPoolExecutor(int(os.environ.get("FIRN_JOBS", os.cpu_count() or 1))) as pool:
        results = list(pool.map(lambda file: check(file, clang_flags(commands[file.resolve()])), files))
    return all(results)
