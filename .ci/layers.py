#!/usr/bin/env python3
"""Checks that the source depends one way, in the order that docs/architecture.md gives.

A file depends on the headers that it includes, and on the files that define the functions and
tables that it uses. Three things fail:
  - a dependency on a folder that is not higher in the table of "The source";
  - a circle of dependencies among files;
  - a use of a header, or of a member of sw_world, outside the place that it is "Private to".

usage: layers.py [ROOT]
"""

import os
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE_FOLDERS = ("include", "core", "plugins", "providers", "tools", "examples")
INCLUDE_ROOTS = ("include", "core", "plugins", "providers")

# What is built apart from libswivel.
OUTSIDERS = ("providers", "plugins/conformance", "plugins/template", "tools", "examples")
# These use a world through the public API, and include nothing of it but what is listed below.
API_USERS = (*OUTSIDERS, "core/ecs", "core/systems", "core/assets")
OPEN_TO_API_USERS = ("include/swivel", "core/base", "core/geometry", "core/schema",
                     "core/forest/forest.h", "core/api/managed.h")
# Users copy these, so they use only what is installed, or is copied with them.
STANDALONE = {"plugins/template": (), "examples": ("tools/window",)}

COMMENT_OR_TEXT = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.S)
INCLUDE = re.compile(r'^#include [<"](.+)[>"]', re.M)
DEFINITION = re.compile(r"^(?!static|typedef|extern)\w[\w *]*?\b(\w+)(?:\([^;{]*\)\n\{|(?:\[\w*\])? =)",
                        re.M)
STATIC = re.compile(r"^static [\w *]*?(\w+)(?:[(\[]| =)", re.M)
TYPE = re.compile(r"^\} (\w+);", re.M)
OWNED_HEADER = re.compile(r"// Private to `(\S+)`")
OWNED_MEMBER = re.compile(r"(\w+);\s*///< Private to `(\S+)`")

Graph = dict[Path, set[Path]]


def read_layers(root: Path) -> list[str]:
    """The folders, lowest first."""
    section = (root / "docs/architecture.md").read_text().split("## The source")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.M)
    return [folder for cell in cells for folder in re.findall(r"`(.+?)`", cell)]


def folder_of(file: Path, layers: list[str]) -> str | None:
    holders = sorted(layer for layer in layers if file.is_relative_to(layer))
    return holders[-1] if holders else None


def program_of(file: Path) -> tuple[str, ...]:
    """Names need be unique only within one of these."""
    return ("core",) if not str(file).startswith(OUTSIDERS) else file.parts[:2]


def find_dependencies(texts: dict[Path, str], code: dict[Path, str]) -> Graph:
    homes = {(program_of(file), name): file for file in code if file.suffix != ".h"
             for name in DEFINITION.findall(code[file])}
    in_headers = {name for file in code if file.suffix == ".h"
                  for name in STATIC.findall(code[file]) + TYPE.findall(code[file])}
    graph: Graph = {}
    for file, text in texts.items():
        graph[file] = {header for name in INCLUDE.findall(text)
                       for base in (*file.parents, *map(Path, INCLUDE_ROOTS))
                       if (header := Path(os.path.normpath(base / name))) in texts}
        if file.suffix != ".h":
            own = {*STATIC.findall(code[file]), *DEFINITION.findall(code[file]), *in_headers}
            used = set(re.findall(r"(?<![\w.>])\w+", code[file])) - own
            graph[file] |= {homes[key] for name in used if (key := (program_of(file), name)) in homes}
    return graph


def may_see(file: Path, folder: str, need: Path) -> bool:
    """The rules beside the order of folders."""
    if folder in STANDALONE:
        return str(need).startswith(("include/swivel", folder, *STANDALONE[folder]))
    if file.parts[0] == need.parts[0] == "providers":
        return need.parts[1] in (file.parts[1], "common")
    if not folder.startswith(API_USERS) or need.suffix != ".h":
        return True
    return need.parts[0] != "providers" and str(need).startswith(API_USERS + OPEN_TO_API_USERS)


def check_order(graph: Graph, layers: list[str]) -> list[str]:
    problems = []
    for file, needs in graph.items():
        folder = folder_of(file, layers)
        if folder is None:
            problems.append(f"{file}: its folder is not in docs/architecture.md")
            continue
        allowed = layers[:layers.index(folder) + 1]
        for need in sorted(needs):
            if folder_of(need, layers) not in allowed or not may_see(file, folder, need):
                problems.append(f"{file}: {folder} may not depend on {need}")
    return problems


def check_circles(graph: Graph) -> list[str]:
    remaining = {file: set(needs) for file, needs in graph.items()}
    problems: list[str] = []
    while True:
        try:
            TopologicalSorter(remaining).prepare()
            return problems
        except CycleError as error:
            circle = error.args[1][::-1]
            problems.append("a circle: " + " -> ".join(map(str, circle)))
            remaining[circle[0]].discard(circle[1])


def check_private_headers(graph: Graph, texts: dict[Path, str]) -> list[str]:
    return [f"{file}: {need} is private to {owner[1]}" for file, needs in graph.items()
            for need in sorted(needs)
            if (owner := OWNED_HEADER.match(texts[need]))
            # A header that others may include would pass it on to them.
            and (not file.is_relative_to(owner[1])
                 or file.suffix == ".h" and not OWNED_HEADER.match(texts[file]))]


def check_private_members(texts: dict[Path, str], code: dict[Path, str]) -> list[str]:
    return [f"{file}: `{member}` of sw_world is private to {owner}; use that module's functions"
            for member, owner in OWNED_MEMBER.findall(texts[Path("core/world/world.h")])
            for file in code
            if not str(file).startswith((owner, *API_USERS))
            and re.search(rf"(?:world|spare)\)?->{member}\b", code[file])]


def main(root: str = str(Path(__file__).resolve().parent.parent)) -> int:
    texts = {path.relative_to(root): path.read_text() for folder in SOURCE_FOLDERS
             for path in sorted(Path(root, folder).rglob("*")) if path.suffix in (".c", ".cpp", ".h")}
    code = {file: COMMENT_OR_TEXT.sub("", text) for file, text in texts.items()}
    graph = find_dependencies(texts, code)
    problems = (check_order(graph, read_layers(Path(root))) + check_circles(graph) +
                check_private_headers(graph, texts) + check_private_members(texts, code))
    print(*problems, f"layers: {len(texts)} files, {len(problems)} problems", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
