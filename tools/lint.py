"""Every formatter, linter and type checker. Run through `./dev lint`, which installs them."""

import argparse
import subprocess
import sys
from pathlib import Path

from layers import documented_path_problems, include_problems
from tidy import run_clang_tidy


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command).returncode == 0


def in_console(program: str, *arguments: str) -> bool:
    return subprocess.run([f"node_modules/.bin/{program}", *arguments], cwd="console").returncode == 0


def structure_is_sound() -> bool:
    problems = [*include_problems(), *documented_path_problems()]
    for problem in problems:
        print(problem)
    return not problems


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="reformat files instead of reporting them")
    parser.add_argument(
        "paths", nargs="*", type=Path, default=[Path("src"), Path("tests"), Path("bench")], help="C++ files or folders"
    )
    arguments = parser.parse_args()
    found = [file for path in arguments.paths for file in [path, *path.rglob("*")]]
    cpp = sorted(file for file in found if file.suffix in (".cc", ".h"))

    results = {
        "clang-format": succeeds("clang-format", *(["-i"] if arguments.fix else ["--dry-run", "--Werror"]), *cpp),
        "ruff format": succeeds("ruff", "format", "--quiet", *([] if arguments.fix else ["--diff"])),
        "ruff check": succeeds("ruff", "check", "--quiet", *(["--fix"] if arguments.fix else [])),
        "mypy": succeeds("mypy", "--no-error-summary"),
        "shellcheck": succeeds(
            "shellcheck",
            "--external-sources",
            "dev",
            ".ci/run",
            "tools/environments.sh",
            *Path("examples").glob("*.sh"),
        ),
        "prettier": in_console("prettier", "--log-level=warn", "--write" if arguments.fix else "--check", "."),
        "eslint": in_console("eslint", "--max-warnings=0"),
        "tsc": in_console("tsc"),
        "structure": structure_is_sound(),
        "clang-tidy": run_clang_tidy(cpp),
    }
    failed = [name for name, passed in results.items() if not passed]
    print(f"lint failed: {', '.join(failed)}" if failed else f"lint passed: {', '.join(results)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
