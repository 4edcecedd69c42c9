"""Runs every file in cases/ through `swivel run` on one provider, and judges the output.

A case is one promise: `about` says where its values come from, `scene` is a scene, and each of
`expect` has a subject and a test.

  body    `value` at the end, after `step`, or after each of `steps` [first, last]. `peak`
          ("highest" or "lowest") tests only that extreme, and `minus` subtracts another body's.
  event   `count` of that kind between the names in `of`, within `steps`. With `value` each is
          tested too, its normal turned away from the first name.
  query   `value` of its answer.

A value is a key of the output; a vector also has `.x`, `.y` and `.length`. A test is `is`, or `near`
with `within`, or `min` and `max`. A provider with snapshots must also give the very same output
under --rollback.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Json = Any


class Failure(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def output_of(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    require(done.returncode == 0, f"exit status {done.returncode}: {done.stderr}")
    return done.stdout


def pick(record: Json, path: str) -> Json:
    key, _, part = path.partition(".")
    if not part:
        return record[key]
    x, y = record[key]
    return {"x": x, "y": y, "length": math.hypot(x, y)}[part]


def judge(want: Json, got: Json, step: int | None = None) -> None:
    if "is" in want:
        good = got == want["is"]
    elif isinstance(want.get("near"), list):
        good = math.dist(got, want["near"]) <= want["within"]
    elif "near" in want:
        good = abs(got - want["near"]) <= want["within"]
    else:
        require("min" in want or "max" in want, "there is no test")
        good = want.get("min", -math.inf) <= got <= want.get("max", math.inf)
    require(good, f"got {got}" + (f" at step {step}" if step else ""))


def check_body(want: Json, result: Json) -> None:
    def state(name: str, step: int | None) -> Json:
        return result["trace"][name][step - 1] if step else result["bodies"][name]

    def value(step: int | None) -> Json:
        record = state(want["body"], step)
        if "minus" in want:
            key = want["value"].partition(".")[0]
            record = {key: [a - b for a, b in zip(record[key], state(want["minus"], step)[key])]}
        return pick(record, want["value"])

    steps: list[int | None] = [want.get("step")]
    if "steps" in want:
        steps = list(range(want["steps"][0], want["steps"][1] + 1))
    if "peak" in want:
        steps = [{"highest": max, "lowest": min}[want["peak"]](steps, key=value)]
    for step in steps:
        judge(want, value(step), step)


def check_event(want: Json, result: Json) -> None:
    first, last = want.get("steps", [1, result["steps"]])
    found = [event for event in result["events"]
             if event["kind"] == want["event"] and first <= event["step"] <= last
             and set(want["of"]) <= {event["a"], event.get("b")}]
    require(len(found) == want["count"], f"got steps {[event['step'] for event in found]}")
    for event in found if "value" in want else []:
        if event["a"] != want["of"][0] and "normal" in event:
            event = {**event, "normal": [-part for part in event["normal"]]}
        judge(want, pick(event, want["value"]), event["step"])


def check_query(want: Json, result: Json) -> None:
    got = pick(result["queries"][want["query"]], want["value"])
    if want["value"] == "bodies":
        want, got = {**want, "is": sorted(want["is"])}, sorted(got)
    judge(want, got)


def run_case(case: Json, command: list[str], rolls_back: bool) -> None:
    text = output_of(*command)
    result = json.loads(text)
    for want in case["expect"]:
        check = check_event if "event" in want else check_query if "query" in want else check_body
        try:
            check(want, result)
        except (Failure, LookupError, TypeError) as problem:
            raise Failure(f"wanted {json.dumps(want)}: {problem!r}") from None
    if rolls_back:
        require(output_of(*command, "--rollback", "7") == text, "--rollback changes the output")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swivel")
    parser.add_argument("provider")
    args = parser.parse_args()
    providers = {it["name"]: it for it in json.loads(output_of(args.swivel, "providers", "--json"))}
    rolls_back = "snapshot" in providers[args.provider]["capabilities"]

    paths = sorted((Path(__file__).parent / "cases").rglob("*.json"))
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "scene.json")
        command = [args.swivel, "run", str(scene), "--provider", args.provider, "--json", "--trace"]
        for path in paths:
            case = json.loads(path.read_text(encoding="utf-8"))
            scene.write_text(json.dumps(case["scene"]), encoding="utf-8")
            try:
                run_case(case, command, rolls_back)
            except Failure as failure:
                failed += 1
                print(f"FAIL {path.parent.name}/{path.name}: {failure}")
    print(f"{len(paths) - failed} passed{', with rollback too' if rolls_back else ''}; {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
