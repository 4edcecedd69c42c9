#!/usr/bin/env python3
"""Runs benchmark programs in turn on each scene, and prints a Markdown table of medians.

example: compare.py 3 "heavy 1,swarm 4000" dev=build/bin/bench-box2d-dev \\
             b3=build/bin/bench-box2d3 "grid=build/bin/swivel-bench grid"

The last program is the one on trial: the table says how many times as fast it is as each of the
others, and ends with the geometric means. The name of a set stands for all of its scenes. Every raw
line goes to standard error.
"""
import argparse
import shlex
import statistics
import subprocess
import sys
from typing import NamedTuple

Figures = dict[str, str]

TIMES = ("step_ms", "batch_ms", "cycle_ms")
ERRORS = ("sink_mm,gap_mm,gap_mean_mm,gap_max_mm,drift_mm,height_percent,distance_percent,"
          "spin_percent,speed_percent,caught,pen_mean_mm,pen_max_mm,escaped")


class Program(NamedTuple):
    label: str
    command: list[str]

    def output(self, *words: str) -> str:
        try:
            return subprocess.check_output([self.command[0], *words], text=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"compare.py: {self.label}: {error}")

    def run(self, scene: str) -> Figures:
        line = self.output(*scene.split(), *self.command[1:])
        print(f"label={self.label} {line}", end="", file=sys.stderr, flush=True)
        return {key: value for key, _, value in (word.partition("=") for word in line.split())}


def labelled_program(text: str) -> Program:
    label, _, command = text.partition("=")
    if not command.strip():
        raise argparse.ArgumentTypeError(f'"{text}" is not LABEL="PROGRAM [ARGUMENT...]"')
    return Program(label, shlex.split(command))


def expand_sets(scenes: str, program: Program) -> list[str]:
    sets = {name: members for name, *members in map(str.split, program.output("--list").splitlines())}
    parts = (scene.strip().partition(" ") for scene in scenes.split(","))
    return [f"{member} {amount}" for name, _, amount in parts for member in sets.get(name, [name])]


def time_of(run: Figures) -> float:
    return max(next(float(run[key]) for key in TIMES if key in run), 1e-9)


def rounded(value: float) -> str:
    """To three digits, but a large count in full."""
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def speedups(runs: list[list[Figures]]) -> list[float]:
    """Ratios are taken within a round, whose runs met much the same load."""
    return [statistics.median(time_of(other) / time_of(tried) for other, tried in zip(own, runs[-1]))
            for own in runs[:-1]]


def figures_cell(runs: list[list[Figures]], keys: list[str]) -> str:
    def median(own: list[Figures], key: str) -> str:
        if key not in own[0]:
            return "-"
        if key == "checksum":
            return " or ".join(sorted({run[key] for run in own}))
        return rounded(statistics.median(float(run[key]) for run in own))

    return "; ".join(f"`{key}` " + " / ".join(median(own, key) for own in runs)
                     for key in keys if any(key in own[0] for own in runs))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--show", default=ERRORS, metavar="KEY,...",
                        help="the figures of the last column; by default, the errors")
    parser.add_argument("rounds", type=int)
    parser.add_argument("scenes", help='such as "swarm 4000,net 0.6,hard 1"')
    parser.add_argument("programs", nargs="+", type=labelled_program, metavar="LABEL=PROGRAM")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("rounds must be at least 1")
    programs = arguments.programs
    scenes = expand_sets(arguments.scenes, programs[-1])

    labels = [program.label for program in programs]
    print_row("Scene", *(f"{label}, ms" for label in labels),
              *(f"{labels[-1]} against {label}" for label in labels[:-1]), " / ".join(labels))
    print("|---|" + "--:|" * (2 * len(labels) - 1) + "---|")
    ratios = []
    for scene in scenes:
        rounds = [[program.run(scene) for program in programs] for _ in range(arguments.rounds)]
        runs = [list(own) for own in zip(*rounds)]
        ratios.append(speedups(runs))
        print_row(f"`{scene}`", *(rounded(statistics.median(map(time_of, own))) for own in runs),
                  *(f"{ratio:.2f}" for ratio in ratios[-1]),
                  figures_cell(runs, arguments.show.split(",")))
    if len(scenes) > 1 and len(programs) > 1:
        print_row("geometric mean", *[""] * len(labels),
                  *(f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios)), "")


if __name__ == "__main__":
    main()
