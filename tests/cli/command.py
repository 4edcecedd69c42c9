"""Tests `swivel providers`, `run`, `diff` and `compare` from outside. The environment gives the paths."""

import base64
import csv
import json
import os
import pty
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

Json = Any

SWIVEL = os.environ["SWIVEL"]
FAULTY = os.environ["FAULTY"]
MARKING = os.environ["MARKING"]
BUNDLED = sorted(path.stem for path in (Path(__file__).parents[2] / "scenes").glob("*.json"))
METRES = {"unitsPerMeter": 1, "gravity": [0, -10]}
FLOOR: Json = {"name": "floor", "position": [0, -0.5], "shapes": [{"box": [40, 1]}]}
CRATE: Json = {"name": "crate", "type": "dynamic", "position": [0, 1], "fixedRotation": True,
         "shapes": [{"box": [1, 1]}]}
DROP: Json = {"steps": 90, "physics": METRES, "bodies": [FLOOR, CRATE]}


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name: str, content: Json) -> str:
        (self.folder / name).write_text(json.dumps(content), encoding="utf-8")
        return name

    def swivel(self, *words: str, status: int = 0, **env: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([SWIVEL, *words], cwd=self.folder, env=os.environ | env, check=False,
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=300)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json_of(self, *words: str, status: int = 0, **env: str) -> Json:
        return json.loads(self.swivel(*words, status=status, **env).stdout)

    def assert_refused(self, words: list[str], message: str, status: int = 2) -> None:
        done = self.swivel(*words, status=status)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")

    def provider_names(self) -> list[str]:
        return [it["name"] for it in self.json_of("providers", "--json")]


class Usage(CommandTest):
    def test_help_is_a_result(self) -> None:
        self.assertIn("compare", self.swivel("--help").stdout)
        self.assertIn("--rollback", self.swivel("run", "--help").stdout)
        self.assertRegex(self.swivel("--version").stdout, r"^swivel \d+\.\d+\.\d+\n$")

    def test_mistakes_exit_2_and_print_no_result(self) -> None:
        drop = self.write("drop.json", DROP)
        typo = self.write("typo.json", {"bodies": [{"postion": [0, 0]}]})
        mistakes: list[tuple[list[str], str]] = [
            ([], "Usage"),
            (["walk"], "unknown command"),
            (["run"], "needs SCENE"),
            (["run", drop, drop], "unexpected argument"),
            (["run", drop, "--step", "3"], "did you mean --steps?"),
            (["run", drop, "--steps"], "needs a value"),
            (["run", drop, "--steps", "-1"], "whole number"),
            (["run", drop, "--rollback=0"], "from 1 to"),
            (["run", drop, "--provider", "gird"], "grid"),
            (["run", drop, "--switch", "grid"], "as in 60:grid"),
            (["run", drop, "--switch", "91:grid"], "past the end"),
            (["run", "absent.json"], "absent.json"),
            (["run", "piramid"], "pyramid"),
            (["run", typo], 'typo.json:1: bodies[0].postion: unknown key "postion"; did you mean'),
            (["compare", drop, typo], "typo.json:1:"),
            (["compare", drop, "--providers", "grid,"], "empty name"),
            (["compare", drop, "--providers", "grid:none=1"], "none"),
            (["compare", drop, "--html", "absent/report.html"], "cannot be written"),
            (["compare", drop, "--json", f"./{drop}"], "named twice"),
        ]
        for words, message in mistakes:
            with self.subTest(words=words):
                self.assert_refused(words, message)

    def test_a_refused_file_is_explained_and_the_rest_are_listed(self) -> None:
        (self.folder / "torn.so").write_bytes(Path(FAULTY).read_bytes()[:3000])
        place = str(self.folder)
        self.assertIn("torn.so", self.swivel("providers", SWIVEL_PLUGIN_PATH=place).stdout)
        listed = self.json_of("providers", "--json", SWIVEL_PLUGIN_PATH=place)
        self.assertEqual([it["name"] for it in listed], self.provider_names())
        self.assertIn("deterministic", next(it for it in listed if it["name"] == "grid")["capabilities"])


class Run(CommandTest):
    def test_settings_come_from_beside_the_scene_or_from_the_flag(self) -> None:
        (self.folder / "level").mkdir()
        scene = self.write("level/fall.json", {"steps": 60, "bodies": [CRATE]})

        def speed(*words: str) -> float:
            return float(self.json_of("run", scene, "--json", *words)["bodies"]["crate"]["velocity"][1])

        self.write("physics.json", {"gravity": [0, 500]})
        self.assertAlmostEqual(speed(), 980, delta=0.1)
        self.write("level/physics.json", {"gravity": [0, -20]})
        self.assertAlmostEqual(speed(), -20, delta=0.01)
        self.assertAlmostEqual(speed("--physics", "physics.json"), 500, delta=0.01)

    def test_the_output_follows_bodies_while_they_exist(self) -> None:
        odd = {**CRATE, "name": 'caf\u00e9 "\\<\n'}
        actions = [{"step": 50, "do": "destroy", "body": odd["name"]}]
        unnamed = {key: value for key, value in FLOOR.items() if key != "name"}
        scene = self.write("a.json", {**DROP, "bodies": [unnamed, odd], "actions": actions})
        result = self.json_of("run", scene, "--json", "--trace", "--steps", "55")
        self.assertEqual((result["steps"], result["bodies"]), (55, {}))
        self.assertEqual({name: len(it) for name, it in result["trace"].items()}, {odd["name"]: 49})
        last = result["events"][-1]
        self.assertEqual((last["kind"], last["step"]), ("collisionExit", 50))
        self.assertEqual({last["a"], last["b"]}, {"bodies[0]", odd["name"]})
        self.assertIn("1 collisionExit", self.swivel("run", scene).stdout)

    def test_the_hash_covers_earlier_steps(self) -> None:
        def hash_with(detour: float) -> str:
            actions = [{"step": step, "do": "teleport", "body": "floor", "position": [x, 0]}
                       for step, x in [(1, detour), (2, 0)]]
            scene = self.write("a.json", {"steps": 3, "bodies": [FLOOR], "actions": actions})
            return str(self.json_of("run", scene, "--json")["hash"])

        self.assertEqual(hash_with(1), hash_with(1))
        self.assertNotEqual(hash_with(1), hash_with(2))

    def test_bundled_scenes_repeat_under_rollback_and_threads(self) -> None:
        for name in BUNDLED:
            with self.subTest(scene=name):
                words = ["run", name, "--json", "--steps", "12"]
                self.assertEqual(self.swivel(*words).stdout,
                                 self.swivel(*words, "--rollback", "5", "--threads", "2").stdout)

    def test_a_switch_raises_no_second_enter(self) -> None:
        drop = self.write("drop.json", DROP)
        names = self.provider_names()
        switches = [f"--switch={40 + 5 * i}:{name}" for i, name in enumerate(names)]
        result = self.json_of("run", drop, "--json", "--provider", names[-1], *switches[::-1])
        kinds = [it["kind"] for it in result["events"] if it["kind"].startswith("collision")]
        self.assertEqual((kinds, result["provider"]), (["collisionEnter"], names[-1]))
        self.assertEqual(self.json_of("run", drop, "--json", f"--switch=40:{FAULTY}")["provider"], "faulty")
        self.assertEqual(self.swivel("run", drop, "--switch=40:grid").stdout,
                         self.swivel("run", drop, "--switch=40:grid", "--rollback=7").stdout)

    def test_a_map_needs_one_way_shapes_only_if_it_uses_them(self) -> None:
        def level(value: str) -> str:
            return self.write("level.json", {
                "steps": 2, "tilemaps": [{"name": "map", "cellSize": [32, 32], "rows": ["#."]}],
                "actions": [{"step": 1, "do": "setCell", "map": "map", "cell": [1, 0], "value": value}]})

        self.swivel("run", level("#"), "--provider", FAULTY)
        self.swivel("run", level("-"), "--provider", "grid")
        self.assert_refused(["run", level("-"), "--provider", FAULTY], "one-way", 1)

    def test_a_missing_capability_exits_1(self) -> None:
        self.assert_refused(["run", "boxes", "--provider", FAULTY, "--rollback", "3"], "snapshot", 1)
        self.assert_refused(["run", "pile", "--switch", f"2:{FAULTY}"], "lacks: rotation", 1)

    def test_a_recording_replays_and_says_when_it_is_cut(self) -> None:
        live = self.json_of("run", self.write("drop.json", DROP), "--json", SWIVEL_RECORD="game.rec")
        replay = self.json_of("run", "game.rec", "--json", "--trace")
        self.assertEqual((replay["hash"], replay["recording"]["divergedAt"]), (live["hash"], 0))
        self.assertEqual(list(replay["bodies"].values()), list(live["bodies"].values()))

        whole = (self.folder / "game.rec").read_bytes()
        text = self.swivel("compare", "game.rec", "--rounds", "1", SWIVEL_RECORD="game.rec").stdout
        self.assertIn("without game logic", text)
        self.swivel("run", "game.rec", status=2, SWIVEL_RECORD="game.rec")
        self.assertEqual((self.folder / "game.rec").read_bytes(), whole)
        (self.folder / "cut.rec").write_bytes(whole[:-200])
        done = self.swivel("run", "cut.rec", "--json")
        self.assertIn("cut short", done.stderr)
        self.assertIn(json.loads(done.stdout)["steps"], range(1, 90))

    def test_a_damaged_recording_plays_up_to_the_damage_and_says_where(self) -> None:
        drop = self.write("drop.json", DROP)
        self.swivel("run", drop, SWIVEL_RECORD="game.rec")
        damaged = bytearray((self.folder / "game.rec").read_bytes())
        step_41 = [found.start() for found in re.finditer(b"SWVLTAPE", damaged)][41]
        damaged[step_41 + 25] ^= 4
        (self.folder / "game.rec").write_bytes(damaged)
        done = self.swivel("run", "game.rec", "--json")
        self.assertIn(f"damaged from byte {step_41}; it holds 40 whole steps", done.stderr)
        replay = json.loads(done.stdout)
        self.assertEqual(replay["hash"], self.json_of("run", drop, "--steps=40", "--json")["hash"])
        self.assertEqual(replay["recording"]["damagedAtByte"], step_41)
        text = self.swivel("compare", "game.rec", "--rounds", "1", "--providers", "grid").stdout
        self.assertIn(f"from byte {step_41}, and plays up to step 40", " ".join(text.split()))

    def test_a_recording_of_an_earlier_release_is_older_and_has_not_diverged(self) -> None:
        for name in "v1/game.swrec", "revision2/drift.swrec":
            done = self.swivel("run", str(Path(__file__).parents[1] / "compatibility" / name), "--json")
            self.assertIn("older revision", done.stderr)
            self.assertNotIn("parts from", done.stderr)
            recording = json.loads(done.stdout)["recording"]
            self.assertEqual((recording["revision"], recording["divergedAt"]), ("older", 0))

    def test_compare_says_that_a_recording_is_older_wherever_its_provider_comes(self) -> None:
        old = str(Path(__file__).parents[1] / "compatibility/revision2/drift.swrec")
        others = [each["name"] for each in self.json_of("providers", "--json") if each["name"] != "grid"]
        text = self.swivel("compare", old, "--rounds", "1", "--providers", ",".join([*others, "grid"])).stdout
        self.assertIn("from an older revision", " ".join(text.split()))


class Trust(CommandTest):
    """Each scene names a plugin that makes the file "code-ran" as it is loaded."""

    def setUp(self) -> None:
        super().setUp()
        for folder in ("own", "beside"):
            (self.folder / folder).mkdir()
            shutil.copy(MARKING, self.folder / folder / "art.png")
        shutil.copy(MARKING, self.folder / "art.so")
        self.write("own/level.json", {**DROP, "physics": {**METRES, "provider": "./art.png"}})
        self.write("beside/level.json", DROP)
        self.write("beside/physics.json", {"provider": "./art.png"})
        self.write("bare.json", {**DROP, "physics": {**METRES, "provider": "art.so"}})
        self.swivel("run", "boxes", "--steps=2", SWIVEL_RECORD="game.rec")
        # The arguments, and the file that names the plugin.
        self.routes = [(["own/level.json"], "own/level.json"), (["bare.json"], "bare.json"),
                       (["beside/level.json"], "beside/physics.json"),
                       (["game.rec", "--physics", "beside/physics.json"], "beside/physics.json")]

    def code_ran(self) -> bool:
        mark = self.folder / "code-ran"
        ran = mark.exists()
        mark.unlink(missing_ok=True)
        return ran

    def on_terminal(self, words: list[str], typed: bytes) -> tuple[int, str]:
        ours, theirs = pty.openpty()
        os.write(ours, typed)
        done = subprocess.run([SWIVEL, "run", *words], cwd=self.folder, stdin=theirs, stderr=theirs,
                              stdout=subprocess.DEVNULL, check=False, timeout=300)
        os.write(theirs, b"<end>")
        shown = b""
        while b"<end>" not in shown:
            shown += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return done.returncode, shown.decode()

    def test_a_script_goes_on_with_a_warning_that_names_the_file(self) -> None:
        for words, file in self.routes:
            self.assertIn(f"warning: {file} names the plugin", self.swivel("run", *words).stderr)
            self.assertTrue(self.code_ran())

    def test_a_terminal_is_asked_and_only_yes_loads_it(self) -> None:
        for words, file in self.routes:
            for typed, status in [(b"y\n", 0), (b"YES\n", 0), (b"\n", 2), (b"yoho\n", 2), (b"\x04", 2)]:
                ended, shown = self.on_terminal(words, typed)
                self.assertIn(f"{file} names the plugin", shown)
                self.assertEqual((ended, self.code_ran()), (status, status == 0))

    def test_a_name_cannot_redraw_the_question(self) -> None:
        scene = self.write("odd.json", {"physics": {"provider": "\x1b[2K\r\x9bart.so"}})
        self.assertIn(r'"\x1B[2K\x0D\xC2\x9Bart.so"', self.on_terminal([scene], b"n\n")[1])

    def test_untrusted_refuses(self) -> None:
        for words, file in self.routes:
            for command in ("run", "compare"):
                self.assert_refused([command, *words, "--untrusted"], f"{file}:1: ")
                self.assertFalse(self.code_ran())
        self.swivel("run", self.write("drop.json", DROP), "--untrusted", "--provider", "./art.so")
        self.assertTrue(self.code_ran())

    def test_a_provider_that_the_user_chose_leaves_the_plugin_alone(self) -> None:
        for words, _ in self.routes:
            self.assertEqual(self.swivel("run", *words, "--provider", "grid").stderr, "")
            self.swivel("compare", *words, "--rounds=1", "--steps=2")
            self.assertFalse(self.code_ran())

    def test_a_key_of_options_is_never_loaded(self) -> None:
        # The plugin in use is "picasso", so this key would be looked up as a misspelling.
        shutil.copy(FAULTY, self.folder / "picas.so")
        scene = self.write("key.json", {"physics": {"options": {"picas.so": {"iterations": 1}}}})
        done = self.swivel("run", scene, "--provider", "./art.so", status=2, FAULT="crash-on-load")
        self.assertIn('did you mean "picasso"?', done.stderr)


class Diff(CommandTest):
    def record(self, name: str, scene: Json) -> str:
        self.swivel("run", self.write("scene.json", scene), SWIVEL_RECORD=name)
        return name

    def test_it_names_the_step_call_and_field_and_exits_as_diff_does(self) -> None:
        def pushed(impulse: float) -> Json:
            return {**DROP, "actions": [{"step": 70, "do": "impulse", "body": "crate", "value": [impulse, 0]}]}

        one, same, other = (self.record(name, pushed(it)) for name, it in [("a", 1), ("b", 1), ("c", 2)])
        self.assertEqual(self.swivel("diff", one, same).stdout, "The recordings agree for 90 steps.\n")
        self.assertEqual(self.json_of("diff", one, same, "--json")["kind"], "none")
        self.assertIn("differ in step 70", self.swivel("diff", one, other, status=1).stdout)
        found = self.json_of("diff", "--json", one, other, status=1)
        self.assertEqual([found[key] for key in ("kind", "step", "object", "field")],
                         ["calls", 70, "body 1", "velocity"])
        self.assertEqual([value[:3] for value in found["values"]], ["(1,", "(2,"])
        self.assertEqual(found["calls"], ["sw_body_apply_impulse on body 1"] * 2)

    def test_trouble_exits_2(self) -> None:
        tape = self.record("tape", DROP)
        (self.folder / "cut").write_bytes((self.folder / tape).read_bytes()[:-200])
        (self.folder / "empty").touch()
        for words, message in [([tape], "needs A B"), ([tape] * 3, "unexpected argument"),
                               ([tape, "lost"], "lost: cannot be read"), ([".", tape], "cannot be read"),
                               ([tape, "scene.json"], "B: this is not a snapshot"),
                               (["empty", tape], "A: it is empty"), ([tape, "cut"], "B is cut short")]:
            with self.subTest(words=words):
                self.assert_refused(["diff", *words], message)


class Compare(CommandTest):
    def rows(self, scene: Json, providers: str, *words: str, status: int = 0, **env: str) -> Json:
        report = self.json_of("compare", self.write("scene.json", scene), "--providers", providers,
                              "--rounds", "1", "--json", "-", *words, status=status, **env)
        return report["scenes"][0]["results"]

    def test_with_no_file_it_runs_every_bundled_scene(self) -> None:
        report = self.json_of("compare", "--providers", "grid", "--steps", "2", "--rounds", "1", "--json", "-")
        self.assertEqual(sorted(it["name"] for it in report["scenes"]), BUNDLED)

    def test_a_crate_comes_to_rest_on_every_provider(self) -> None:
        for row in self.rows(DROP, ",".join(self.provider_names())):
            with self.subTest(provider=row["provider"]):
                self.assertEqual((row["status"], row["repeats"], row["tunnelled"]), ("ok", True, 0))
                self.assertEqual(row["events"]["collisionEnter"], 1)
                self.assertLess(row["finalPenetrationMm"], 10)
                self.assertLess(row["jitterMmPerS"], 10)
                self.assertGreater(row["providerMedianMs"], 0)
                self.assertIsNone(row["jointErrorMm"])

    def test_equal_runs_never_part_and_neither_is_steadier(self) -> None:
        report = self.json_of("compare", self.write("drop.json", DROP), "--rounds", "1", "--json", "-",
                              "--providers", "grid,grid:vector=0,grid")
        rows = report["scenes"][0]["results"]
        self.assertEqual([it["provider"] for it in rows], ["grid", "grid:vector=0", "grid (2)"])
        self.assertEqual([(it["partsAtStep"], it["best"]) for it in rows], [(0, [])] * 3)
        self.assertAlmostEqual(rows[0]["nudgedDivergenceMeters"]["values"][1], 1e-4, delta=1e-5)
        self.assertNotIn(" was fastest", " ".join(report["summary"]))
        self.assertIn("None was clearly steadiest", " ".join(report["summary"]))

    def test_runs_part_when_their_bodies_do(self) -> None:
        slide = {**DROP, "bodies": [FLOOR, {**CRATE, "position": [0, 0.5], "velocity": [5, 0]}]}
        sound, = {it["partsAtStep"] for it in self.rows(slide, f"grid,{FAULTY}")}
        wrong, = {it["partsAtStep"] for it in self.rows(slide, f"grid,{FAULTY}", FAULT="friction")}
        self.assertIn(wrong, range(2, sound or 91))

    def test_depth_and_joint_error_are_in_millimetres_at_any_scale(self) -> None:
        pinned = {"steps": 30, "physics": {"gravity": [0, 0]}, "bodies": [
            {"shapes": [{"box": [100, 100]}], "position": [0, -70]},
            {"shapes": [{"box": [100, 100]}], "position": [0, 70]},
            {"type": "dynamic", "fixedRotation": True, "shapes": [{"box": [46, 46]}]},
            {"name": "west", "position": [1000, 0]}, {"name": "east", "position": [1020, 0]},
            {"name": "torn", "type": "dynamic", "position": [1010, 0]}],
            "joints": [{"type": "revolute", "a": end, "b": "torn"} for end in ("west", "east")]}
        row, = self.rows(pinned, "grid")
        # Each is least when the two sides share it, and twice that when one side takes all.
        self.assertTrue(30 <= row["penetrationMm"] <= 60, row["penetrationMm"])
        self.assertTrue(100 <= row["jointErrorMm"] <= 200, row["jointErrorMm"])

    def test_depth_comes_from_shapes_and_poses(self) -> None:
        def depth(others: Json, **shape: Json) -> float:
            # Nothing moves far in a microsecond, so the depth is as placed.
            ball = {"name": "ball", "type": "dynamic", "shapes": [{"circle": 0.5, **shape}]}
            scene = {"steps": 1, "hz": 1e6, "physics": {"unitsPerMeter": 1, "gravity": [0, 0]}, **others,
                     "bodies": [ball, *others.get("bodies", [])]}
            return float(self.rows(scene, "grid")[0]["penetrationMm"])

        def below(**shape: Json) -> Json:
            return {"bodies": [{"name": "it", "position": [0, -0.4], "shapes": [shape]}]}

        line = [[5, 0], [-5, 0]]
        tiles = {"tilemaps": [{"cellSize": [1, 1], "position": [-2, -1.4], "rows": ["####"]}]}
        for solid in [below(plane=[0, 1]), below(segment=line), below(chain={"points": line}), tiles,
                      below(box=[9, 2], offset=[0, -1]), below(ring=9, offset=[0, 9])]:
            with self.subTest(solid=solid):
                self.assertAlmostEqual(depth(solid), 100, delta=1)
                self.assertEqual(depth(solid, mask=[]), 0)
        for round_solid in [below(box=[9, 2], round=0.25, offset=[0, -1.25]),
                            below(hull=[[-5, 0], [5, 0], [0, -1], [0, -3]])]:
            self.assertAlmostEqual(depth(round_solid), 100, delta=1)
        self.assertEqual(depth(below(segment=line, group=-1), group=-1), 0)
        self.assertAlmostEqual(depth(below(segment=line, group=1), group=1, mask=[]), 100, delta=1)
        self.assertEqual(depth(below(segment=line), disabled=True), 0)
        joined = {**below(segment=line), "joints": [{"type": "distance", "a": "it", "b": "ball"}]}
        for free in [below(chain={"points": line[::-1]}), below(segment=line, trigger=True), joined]:
            with self.subTest(free=free):
                self.assertEqual(depth(free), 0)

    def test_a_plugin_that_a_search_finds_may_crash_as_it_loads(self) -> None:
        shutil.copy(FAULTY, self.folder / "bad.so")
        names = self.provider_names()
        env = {"SWIVEL_PLUGIN_PATH": str(self.folder), "FAULT": "crash-on-load"}
        grid, = (it["path"] for it in self.json_of("providers", "--json") if it["name"] == "grid")
        shutil.copy(grid, self.folder / "twin.so")
        done = self.swivel("providers", status=0, **env)
        self.assertIn("twin.so, give its path", done.stderr)
        self.assertRegex(done.stdout, r"refused: .*bad\.so\n.* while loading")
        self.assertEqual([it["name"] for it in self.json_of("providers", "--json", status=0, **env)], names)
        self.assertEqual(self.rows(DROP, "grid", status=0, **env)[0]["status"], "ok")
        report = self.json_of("compare", "scene.json", "--rounds", "1", "--json", "-", status=1, **env)
        self.assertEqual([it["status"] for it in report["scenes"][0]["results"]],
                         ["ok"] * len(names) + ["crashed"])

    def test_only_bodies_that_should_have_been_stopped_count_as_tunnelled(self) -> None:
        def shot(y: float, **shape: Json) -> Json:
            return {"type": "dynamic", "position": [-9, y], "velocity": [300, 0],
                    "shapes": [{"circle": 0.05, **shape}]}

        wall = {"shapes": [{"box": [0.05, 20]}]}
        for continuous, expected in [(True, 0), (False, 2)]:
            physics = {"unitsPerMeter": 1, "gravity": [0, 0], "continuous": continuous}
            bodies = [wall, shot(0), shot(3), shot(6, mask=[]), shot(30)]
            row, = self.rows({"steps": 6, "physics": physics, "bodies": bodies}, "grid")
            self.assertEqual(row["tunnelled"], expected)

    def test_a_veto_and_a_low_centre_of_mass_are_no_faults(self) -> None:
        glass = {"position": [0, 5], "shapes": [{"box": [0.2, 4], "vetoAbove": 2}]}
        bird = {"type": "dynamic", "position": [-1, 5], "velocity": [10, 0], "shapes": [{"circle": 0.3}]}
        toy = {**CRATE, "position": [-9, 1], "centerOfMass": [0, -0.8]}
        row, = self.rows({"steps": 40, "physics": METRES, "bodies": [FLOOR, glass, bird, toy]}, "grid")
        self.assertEqual((row["tunnelled"], row["events"]["veto"]), (0, 1))
        self.assertLess(row["penetrationMm"], 20)

    def test_a_shift_of_the_origin_changes_neither_the_film_nor_the_jitter(self) -> None:
        def watch(actions: Json) -> tuple[bytes, tuple[float, ...], float]:
            scene = {**DROP, "bodies": [FLOOR, {**CRATE, "constantForce": [0, 10], "velocity": [0.01, 0],
                                                "position": [0, 5]}], "actions": actions}
            self.swivel("compare", self.write("scene.json", scene), "--providers", "grid", "--steps", "40",
                        "--rounds", "1", "--html", "r.html")
            page = (self.folder / "r.html").read_text(encoding="utf-8")
            data, = re.findall(r'type="application/json">(.*?)</script>', page, re.DOTALL)
            row, = json.loads(data)["scenes"][0]["results"]
            film = zlib.decompress(base64.b64decode(row["playback"]))
            return film[20:], struct.unpack("<4f", film[4:20]), row["jitterMmPerS"]

        plain, shifted = watch([]), watch([{"step": 35, "do": "shiftOrigin", "value": [8, 0]}])
        self.assertEqual(shifted[:2], plain[:2])
        self.assertAlmostEqual(shifted[2], plain[2], delta=0.1)

    def test_a_provider_that_fails_costs_only_its_row(self) -> None:
        for fault, status in [("crash", "crashed"), ("exit", "crashed"), ("crash-on-load", "crashed"),
                              ("bad-body", "failed"), ("hang", "hung")]:
            with self.subTest(fault=fault):
                limit = "2" if fault == "hang" else "100"
                bad, good = self.rows(DROP, f"{FAULTY},grid", "--timeout", limit, status=1, FAULT=fault)
                self.assertEqual((bad["status"], good["status"]), (status, "ok"))

    def test_a_missing_capability_is_a_skipped_row(self) -> None:
        text = self.swivel("compare", "swarm", "boxes", "--providers", FAULTY, "--steps", "3").stdout
        self.assertRegex(text, r"faulty +skipped: .*lacks: ")
        self.assertRegex(text, r"faulty +\d")

    def test_names_stay_text_in_every_report(self) -> None:
        name, about = '=1+1,"<img src=x>.json', "</script><script>alert(1)</script><!--"
        self.swivel("compare", self.write(name, {**DROP, "about": about}), "--providers", "grid",
                    "--rounds", "1", "--csv", "r.csv", "--html", "r.html")
        row, = csv.DictReader((self.folder / "r.csv").read_text(encoding="utf-8").splitlines())
        self.assertEqual((row["scene"], row["status"], row["collisionEnter"]), (f"'{name}", "ok", "1"))

        page = (self.folder / "r.html").read_text(encoding="utf-8")
        self.assertNotRegex(page, r"<img|alert\(1\)<|https?://|innerHTML|\{\{")
        data, = re.findall(r'type="application/json">(.*?)</script>', page, re.DOTALL)
        scene, = json.loads(data)["scenes"]
        self.assertEqual((scene["name"], scene["about"]), (name, about))
        film = zlib.decompress(base64.b64decode(scene["results"][0]["playback"]))
        self.assertEqual(list(film[20:24]), [46, 1, 3, 5], "46 frames, at 30 a second")


if __name__ == "__main__":
    unittest.main()
