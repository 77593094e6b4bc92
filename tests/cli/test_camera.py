"""Framing, partial camera flags, camera paths, and bench, which plays them."""

from pathlib import Path

import numpy as np
from support import ToolTest, translations

AXES = {"+X": [1, 0, 0], "-x": [-1, 0, 0], "y": [0, 1, 0], "-Y": [0, -1, 0], "z": [0, 0, 1], "-Z": [0, 0, -1]}
RETREAT = "0 0 2 0 0 0 90\n0 0 3 0 0 0 90\n0.0 0.0 4.5 0 0 0 9e1\n"
PLAY = "square.ply --resolution 32x32 --camera-path path.txt"


class Framing(ToolTest):
    def camera(self, flags):
        camera = self.report(f"render torus.ply --resolution 96x64 --depth depth.npy {flags}")["camera"]
        return np.array(camera["position"]), np.array(camera["focal_point"])

    def test_model_fills_the_picture_without_being_cropped(self):
        np.save("far.npy", translations([5e5, 300, -5e6]))
        for flags in (
            "",
            "--resolution 48x96",
            "--camera-view-angle 80",
            "--camera-orthographic",
            "--instances far.npy",
        ):
            drawn = self.depth(f"render torus.ply --resolution 96x64 {flags}") > 0
            self.assertEqual(drawn.sum(), drawn[1:-1, 1:-1].sum(), flags)
            # It is the bounding box that is fitted, and a wide angle enlarges its near corners.
            self.assertGreater(max(drawn.any(0).mean(), drawn.any(1).mean()), 0.4, flags)

    def test_eye_is_slightly_above_for_any_up(self):
        for name, axis in AXES.items():
            eye, target = self.camera(f"--up {name}")
            self.assertTrue(0.2 < (eye - target) @ axis / np.linalg.norm(eye - target) < 0.5, name)

    def test_position_alone_looks_at_the_middle(self):
        eye, target = self.camera("--camera-position -3,2,-5")
        np.testing.assert_allclose([eye, target], [[-3, 2, -5], [0, 0, 0]], atol=1e-4)

    def test_position_at_the_middle_still_has_a_direction(self):
        self.assertGreater(np.linalg.norm(np.subtract(*self.camera("--camera-position 0,0,0"))), 0.1)

    def test_focal_point_alone_slides_the_framed_view(self):
        eye, target = self.camera("--camera-focal-point=-1,0,0")
        np.testing.assert_array_equal(target, [-1, 0, 0])
        np.testing.assert_allclose(eye - target, np.subtract(*self.camera("")))


class Paths(ToolTest):
    def test_the_last_view_is_written(self):
        Path("path.txt").write_text(RETREAT)
        self.assertAlmostEqual(self.depth(f"render {PLAY}").max(), 4.5, places=3)

    def test_numbered_outputs_get_every_view(self):
        Path("path.txt").write_text(RETREAT)
        self.scree(f"render {PLAY} --depth d{{frame:3}}.npy -o {{frame}}.png --ids last.npy")
        depths = [np.load(f"d00{frame}.npy").max() for frame in range(3)]
        np.testing.assert_allclose(depths, [2, 3, 4.5], rtol=1e-4)
        self.assertEqual(sorted(path.name for path in Path().glob("*.png")), ["0.png", "1.png", "2.png"])
        np.testing.assert_array_equal(np.load("last.npy")[..., 0] == 0, np.load("d002.npy") > 0)

    def test_files_as_people_save_them(self):
        spellings = (
            "\ufeff" + RETREAT.replace("\n", "\r\n"),
            RETREAT.replace("\n", "\r"),
            RETREAT.replace(" ", ", "),
            RETREAT.replace(" ", "\t").rstrip(),
            "ex;ey;ez;tx;ty;tz;angle\n" + RETREAT.replace(" ", ";") + ";;;;;;\n",
            "# take 2\n\n" + RETREAT.replace("\n", "  # 1 2 3\n\n"),
        )
        for text in spellings:
            Path("path.txt").write_bytes(text.encode())
            report = self.report(f"render {PLAY} --depth {{frame}}.npy")
            self.assertEqual((report["frames"], report["camera"]["position"]), (3, [0, 0, 4.5]), text)

    def test_mistakes_name_file_line_and_cause(self):
        mistakes = {
            "0 0 4 0 0 0": "found 6 numbers",
            "0;0;4,5;0;0;0;90": "decimals take a point",
            "0 0 four 0 0 0 90": "'four' is not",
            "0 0 nan 0 0 0 90": "'nan' is not",
            "#DIV/0!,0,4,0,0,0,90": "'#DIV/0!' is not",
            "the end": "'the' is not",
            "0 0 4 0 0 0 180": "between 0 and 180",
            "1 2 3 1 2 3 40": "both at 1,2,3",
        }
        for line, cause in mistakes.items():
            Path("path.txt").write_text(f"{RETREAT}\r\n{line}\n")
            self.refuses(f"render {PLAY}", 1, "path.txt: line 5: ", cause)
        Path("path.txt").write_text(RETREAT, encoding="utf-16")
        self.refuses(f"render {PLAY}", 1, "path.txt: line 1: ", "UTF-8")
        Path("path.txt").write_text("# nothing\n")
        self.refuses(f"render {PLAY}", 1, "path.txt: holds no views")


class Bench(ToolTest):
    def test_reports_times_and_writes_the_last_frame(self):
        Path("path.txt").write_text(RETREAT)
        report = self.report(f"bench {PLAY} --until visibility --depth depth.npy")
        self.assertEqual((report["frames"], report["until"], report["samples"]), (3, "visibility", 1))
        self.assertTrue(0 < report["frame_ms_median"] <= report["frame_ms_max"])
        self.assertGreater(report["pass_ms"]["rasterize"], 0)
        self.assertGreater(report["work"]["triangles_drawn"], 0)
        self.assertAlmostEqual(np.load("depth.npy").max(), 4.5, places=3)

    def test_timed_frames_find_their_pages_and_match_finished_ones(self):
        Path("path.txt").write_text("0 9 30 0 0 0 40\n0 1 3 0 0 0 40\n1 0.6 1 1 0 0 40\n")
        flags = "torus.ply --camera-path path.txt --resolution 160x120 --error 0.1"
        finished = self.depth(f"render {flags}")
        report = self.report(f"bench {flags} --depth depth.npy")
        self.assertEqual((report["pages_pending"], report["coarsening"], report["work"]["pages_loaded"]), (0, 1, 0))
        np.testing.assert_array_equal(np.load("depth.npy"), finished)

    def test_orbits_and_prints_a_table_by_default(self):
        before = self.files()
        table = self.scree("bench torus.ply --resolution 32x32").stdout
        for fragment in ("views 120", "until final", "samples 1", "frame_ms_median", "frame_ms_max", "coarsening"):
            self.assertIn(fragment, table)
        self.assertEqual(self.files(), before)
