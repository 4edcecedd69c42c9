#!/usr/bin/env python3
"""Runs benchmark programs in turn, and prints the median of each figure.

example: compare.py 5 "swarm 4000,crowd 4000" b3=build/bin/bench-box2d3 \\
             "grid=build/bin/swivel-bench grid"

`speed` is how many times as fast as the first program each one is. Every raw line goes to standard
error, and one line for each scene and program to standard output.
"""
import argparse
import shlex
import statistics
import subprocess
import sys

Figures = dict[str, str]

TIMES = ("step_ms", "batch_ms", "cycle_ms")
NAMES = ("engine", "scene", "checksum")


def labelled_command(text: str) -> tuple[str, list[str]]:
    label, _, command = text.partition("=")
    if not command.strip():
        raise argparse.ArgumentTypeError(f'"{text}" is not LABEL="PROGRAM [ARGUMENT...]"')
    return label, shlex.split(command)


def run_once(label: str, command: list[str], scene: str) -> Figures:
    words = [command[0], *scene.split(), *command[1:]]
    try:
        line = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compare.py: {label}: {error}")
    print(f"label={label} {line}", end="", file=sys.stderr, flush=True)
    return {key: value for key, _, value in (word.partition("=") for word in line.split())}


def times_of(runs: list[Figures]) -> list[float]:
    key = next(key for key in TIMES if key in runs[0])
    return [float(run[key]) for run in runs]


def summarize(label: str, runs: list[Figures], baseline: list[Figures]) -> str:
    times = times_of(runs)
    speed = statistics.median(times_of(baseline)) / max(statistics.median(times), 1e-9)
    words = [f"label={label}", f"scene={runs[0]['scene']}", f"runs={len(runs)}"]
    words += [f"speed={speed:.3g}", f"range_ms={min(times):g}..{max(times):g}"]
    for key in runs[0]:
        if key not in NAMES:
            words.append(f"{key}={statistics.median(float(run[key]) for run in runs):g}")
    if "checksum" in runs[0]:
        words.append("checksum=" + ",".join(sorted({run["checksum"] for run in runs})))
    return " ".join(words)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rounds", type=int)
    parser.add_argument("scenes", help='such as "swarm 4000,pile 1000"')
    parser.add_argument("programs", nargs="+", type=labelled_command, metavar="LABEL=PROGRAM")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("rounds must be at least 1")

    for scene in arguments.scenes.split(","):
        runs: list[list[Figures]] = [[] for _ in arguments.programs]
        for _ in range(arguments.rounds):
            for own, (label, command) in zip(runs, arguments.programs):
                own.append(run_once(label, command, scene))
        for own, (label, _) in zip(runs, arguments.programs):
            print(summarize(label, own, runs[0]), flush=True)


if __name__ == "__main__":
    main()
