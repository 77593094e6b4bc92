"""What render and demo write, against scenes whose picture is known."""

import os
import unittest
from pathlib import Path

import numpy as np
import PIL.Image
from support import FRONT, NO_ID, ToolTest, translations

SQUARE = np.zeros((64, 96), bool)
SQUARE[24:40, 40:56] = True


def picture(path):
    with PIL.Image.open(path) as image:
        return np.array(image)


class Geometry(ToolTest):
    def test_square_has_the_depth_normals_and_ids_of_a_square(self):
        depth = self.depth(f"render square.ply {FRONT} --normals normals.npy --ids ids.npy")
        normals, ids = np.load("normals.npy"), np.load("ids.npy")
        self.assertEqual((depth.dtype, normals.dtype, ids.dtype), (np.float32, np.float32, np.uint32))
        np.testing.assert_allclose(depth, 4 * SQUARE, rtol=1e-4)
        np.testing.assert_allclose(normals, SQUARE[..., None] * [0, 0, 1], atol=0.01)
        np.testing.assert_array_equal(ids, np.where(SQUARE[..., None], [0, 0], NO_ID))

    def test_colour_samples_do_not_move_depth(self):
        np.testing.assert_array_equal(
            self.depth(f"render torus.ply {FRONT} -o out.png"), self.depth(f"render torus.ply {FRONT}")
        )

    def test_instances_land_where_their_matrices_say(self):
        for scalar in (np.float32, np.float64):
            np.save("many.npy", translations([-3, 2, 0], [3, -2, -4]).astype(scalar))
            depth = self.depth(f"render square.ply {FRONT} --instances many.npy --ids ids.npy")
            for instance, (row, column, distance) in enumerate(((16, 24, 4), (40, 60, 8))):
                self.assertEqual(np.load("ids.npy")[row, column, 0], instance)
                self.assertAlmostEqual(depth[row, column], distance, places=3)

    def test_instances_of_the_wrong_shape_are_refused(self):
        np.save("many.npy", np.zeros((5, 3)))
        self.refuses("render square.ply --instances many.npy", 1, "many.npy")

    def test_orthographic_size_ignores_distance(self):
        np.save("far.npy", translations([0, 0, -6]))
        depth = self.depth(f"render square.ply {FRONT} --instances far.npy --camera-orthographic")
        np.testing.assert_allclose(depth, 10 * SQUARE, rtol=1e-4)

    def test_speed_flags_change_nothing(self):
        line = f"render torus.ply {FRONT}"
        expected = self.depth(line)
        for flags in ("--threads 1", "--threads 5", "--no-occlusion", "--device cpu"):
            np.testing.assert_array_equal(self.depth(f"{line} {flags}"), expected, flags)
        self.assertEqual(self.report(f"{line} --instructions baseline")["instructions"], "baseline")

    def test_error_trades_triangles_for_accuracy(self):
        fine, coarse = (self.report(f"render torus.ply {FRONT} --error {pixels}")["work"] for pixels in (0, 4))
        self.assertLess(coarse["triangles_set_up"], fine["triangles_set_up"] / 2)


class Files(ToolTest):
    def test_default_name_is_announced(self):
        done = self.scree("render torus.ply --device cpu")
        self.assertEqual((done.stdout, done.stderr), ("", "wrote torus.png\n"))
        self.assertEqual(picture("torus.png").shape, (1080, 1920, 3))

    def test_colour_formats(self):
        for name in ("out.png", "out.JPG", "out.npy", "out.exr"):
            self.scree(f"render torus.ply {FRONT} -o {name}")
        self.assertLess(np.abs(picture("out.png").astype(int) - picture("out.JPG")).mean(), 5)
        self.assertEqual((np.load("out.npy").shape, np.load("out.npy").dtype), ((64, 96, 3), np.float32))
        self.assertEqual(Path("out.exr").read_bytes()[:4], b"\x76\x2f\x31\x01")

    def test_geometry_as_exr(self):
        self.scree(f"render torus.ply {FRONT} --depth depth.exr --normals normals.exr --ids ids.exr")
        self.assertEqual(len(list(Path().glob("*.exr"))), 3)

    def test_geometry_as_pictures(self):
        self.scree(f"render square.ply {FRONT} --depth depth.png --normals normals.png")
        np.testing.assert_allclose(picture("depth.png"), 255 * SQUARE, atol=2)
        np.testing.assert_allclose(picture("normals.png"), SQUARE[..., None] * [128, 128, 255], atol=2)

    def test_geometry_alone_shades_nothing(self):
        done = self.scree(f"render torus.ply {FRONT} --depth depth.npy --show clusters")
        self.assertIn("no effect", done.stderr)
        self.assertFalse(Path("torus.png").exists())
        self.assertEqual(self.report(f"render torus.ply {FRONT} --depth depth.npy")["until"], "visibility")


class Colour(ToolTest):
    def colour(self, flags):
        self.scree(f"render square.ply {FRONT} -o out.npy --samples 1 {flags}")
        return np.load("out.npy")

    def test_sun_and_sky_are_the_only_lights(self):
        self.assertEqual(self.colour("--sun none --sky none").max(), 0)
        self.assertEqual(self.colour("--sun 0,0,-1 --sky none").max(), 0)
        np.testing.assert_array_equal(self.colour("--sun -1,1,1 --sky none").min(-1) > 0, SQUARE)
        self.assertGreater(self.colour("--sun none").min(), 0)

    def test_haze_changes_surfaces(self):
        self.assertFalse(np.allclose(self.colour("--haze 4")[SQUARE], self.colour("")[SQUARE]))

    def test_show_modes_differ(self):
        pictures = set()
        for mode in ("lit", "triangles", "clusters", "groups", "level", "instances", "overdraw"):
            self.scree(f"render torus.ply {FRONT} --error 0 --show {mode} -o out.npy")
            pictures.add(Path("out.npy").read_bytes())
        self.assertEqual(len(pictures), 7)

    def test_default_samples(self):
        for flags, samples in (("", 4), ("--show level", 1), ("--depth depth.npy", 1), ("--samples 3", 3)):
            self.assertEqual(self.report(f"render square.ply {FRONT} {flags}")["samples"], samples, flags)


class Demo(ToolTest):
    def test_sketch_has_ground_below_and_sky_above(self):
        ground = self.depth("demo sketch --resolution 160x90") > 0
        self.assertTrue(ground[-20:].all())
        self.assertFalse(ground[:4].any())

    @unittest.skipIf(os.environ.get("SCREE_SANITIZE"), "slow under sanitizers, and the sketch runs the same code")
    def test_draws_over_a_billion_triangles_to_demo_png(self):
        self.assertGreater(self.report("demo --resolution 160x90")["triangles"], 1e9)
        self.assertGreater(picture("demo.png").std(), 10)
