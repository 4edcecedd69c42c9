#!/usr/bin/env python3
"""Runs clang-tidy once on each of the project's files that a build compiles.

usage: tidy.py BUILD JOBS [PATH_PREFIX...]
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def tracked_sources(prefixes: list[str]) -> set[Path]:
    listing = subprocess.check_output(["git", "ls-files", *prefixes], cwd=ROOT, text=True)
    return {ROOT / name for name in listing.splitlines()
            if name.endswith((".c", ".cpp")) and not name.startswith("tests/compatibility/v1/")}


def check(database: str, source: Path) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", "-p", database, str(source)],
                          capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(build: str, jobs: str, *prefixes: str) -> int:
    wanted = tracked_sources(list(prefixes))
    # A file that several targets compile would otherwise be checked once for each.
    commands = {Path(entry["file"]).resolve(): entry
                for entry in json.loads(Path(build, "compile_commands.json").read_text())}
    for source in sorted(wanted - set(commands)):
        print(f"skipped: {source.relative_to(ROOT)}, which this build does not compile")
    sources = sorted(wanted & set(commands))
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(int(jobs)) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        results = list(pool.map(lambda source: check(database, source), sources))
    print(f"clang-tidy: {results.count(True)} files clean, {results.count(False)} not")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
