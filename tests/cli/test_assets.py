"""build, info, verify, trim and export."""

import gzip
import os
from pathlib import Path

import numpy as np
from support import ToolTest, limit_file_size, square, torus, write_ply


class Build(ToolTest):
    def test_default_name_is_in_the_working_directory(self):
        os.mkdir("scans")
        Path("scans/ring.v2.ply.gz").write_bytes(gzip.compress(Path("torus.ply").read_bytes()))
        done = self.scree("build scans/ring.v2.ply.gz")
        self.assertIn("wrote ring.v2.scree", done.stderr)
        self.assertEqual(done.stdout, "")
        self.scree("verify ring.v2.scree")

    def test_threads_never_change_the_file(self):
        self.scree("build torus.ply -o one.scree --threads 1")
        self.scree("build --threads=3 --output=three.scree -- torus.ply")
        self.assertEqual(Path("one.scree").read_bytes(), Path("three.scree").read_bytes())

    def test_precision_is_rounded_down_to_a_power_of_two(self):
        self.assertEqual(self.report("build torus.ply --precision 0.001")["precision"], 2**-10)

    def test_bad_input_is_named_and_keeps_an_earlier_output(self):
        self.scree("build square.ply -o out.scree")
        Path("short.ply").write_bytes(Path("torus.ply").read_bytes()[:-100])
        Path("prose.ply").write_text("Not a mesh at all.\n")
        write_ply("faceless.ply", square()[0], np.zeros((0, 3)))
        for name in ("missing.ply", "short.ply", "prose.ply", "faceless.ply"):
            self.refuses(f"build {name} -o out.scree", 1, name)

    def test_a_full_disk_keeps_an_earlier_output(self):
        size = self.report("build torus.ply")["file_bytes"]
        self.scree("build square.ply -o out.scree")
        for line in (
            "build torus.ply -o out.scree",
            "trim torus.scree -o out.scree --error 0",
            "export torus.scree -o out.ply",
        ):
            for room in (0, 1000, size - 1):
                self.refuses(line, 1, "File too large", preexec_fn=limit_file_size(room))


class Info(ToolTest):
    def test_json_describes_the_source(self):
        points, triangles = torus()
        write_ply("dirty.ply", points, np.vstack([triangles, [5, 5, 9]]))
        self.scree("build dirty.ply")
        info = self.report("info dirty.scree")
        self.assertEqual((info["triangles"], info["dropped_triangles"]), (len(triangles) + 1, 1))
        self.assertEqual(info["file_bytes"], os.path.getsize("dirty.scree"))
        self.assertEqual(info["levels"][0]["triangles"], len(triangles))
        np.testing.assert_allclose(info["bounds"], [points.min(0), points.max(0)], rtol=1e-6)

    def test_summary_has_a_table_of_levels(self):
        self.assertRegex(self.scree("info torus.ply").stdout, r"level +triangles.*\n +0 +4,608 ")

    def test_levels_and_parts_add_up_to_the_file(self):
        info = self.report("info torus.ply")
        for part, total in info["bytes"].items():
            self.assertEqual(sum(level["bytes"][part] for level in info["levels"]), total)
        self.assertEqual(info["table_bytes"] + sum(info["bytes"].values()), info["file_bytes"])
        self.assertGreater(info["bytes"]["positions"], 0)
        self.assertEqual(info["bytes"]["uvs"], 0)

    def test_summary_has_a_column_for_each_part_that_is_there(self):
        text = self.scree("info torus.ply").stdout
        self.assertRegex(text, r"level +triangles +positions .*all\n +0 .* kB\n(.*\n)+ +all .* kB\n")
        self.assertNotIn("uvs", text)

    def test_any_file_name_gives_valid_json(self):
        for name, shown in (("größe.ply", "größe.ply"), (os.fsdecode(b"gr\xf6\xdfe.ply"), "gr??e.ply")):
            write_ply(name, *square())
            self.assertEqual(self.report(f"info {name}")["file"], shown)


class Verify(ToolTest):
    def test_damage_is_refused_by_name(self):
        self.scree("build torus.ply")
        self.assertTrue(self.report("verify torus.scree")["ok"])
        good = Path("torus.scree").read_bytes()
        for damaged in (b"", good[: len(good) // 2], good[:-1] + bytes([good[-1] ^ 1])):
            Path("damaged.scree").write_bytes(damaged)
            self.refuses("verify damaged.scree --json", 1, "damaged.scree")

    def test_a_mesh_is_not_an_asset(self):
        self.refuses("verify torus.ply", 1, "torus.ply")


class Trim(ToolTest):
    def setUp(self):
        super().setUp()
        write_ply("torus.ply", *torus(128))
        self.whole = self.report("build torus.ply")
        os.remove("torus.ply")

    def trim(self, limits):
        """The file's size, and its finest cut."""
        size = self.report(f"trim torus.scree -o small.scree {limits}")["file_bytes"]
        self.assertEqual(size, os.path.getsize("small.scree"))
        self.scree("verify small.scree")
        return size, self.report("export small.scree -o cut.ply")

    def test_each_limit_is_kept_and_mostly_used(self):
        room = self.whole["file_bytes"] // 3
        self.assertTrue(room / 3 < self.trim(f"--size {room}B")[0] <= room)
        self.assertTrue(1000 < self.trim("--triangles 4000")[1]["triangles"] <= 4000)
        size, cut = self.trim("--error 0.02")
        self.assertLessEqual(cut["error"], 0.02)
        self.assertLess(size, room)

    def test_the_limit_that_drops_most_counts(self):
        self.assertEqual(self.trim("--size 1G --triangles 4000 --error 0"), self.trim("--triangles 4000"))

    def test_mistakes(self):
        self.refuses("trim torus.scree --size 1M", 2, "needs -o")
        self.refuses("trim torus.scree -o small.scree", 2, "--size, --error or --triangles")
        self.refuses("trim torus.scree -o torus.scree --size 1M", 2, "is an input")
        self.refuses("trim torus.scree -o small.ply --size 1M", 2, ".scree")
        self.refuses("trim torus.scree -o small.scree --size 10B", 1, "torus.scree")


class Export(ToolTest):
    def test_default_is_the_source(self):
        self.assertEqual(self.report("export torus.ply -o cut.ply")["triangles"], len(torus()[1]))

    def test_error_and_budget_are_kept(self):
        by_error = self.report("export torus.ply -o cut.ply --error 0.05")
        self.assertLessEqual(by_error["error"], 0.05)
        self.assertLess(by_error["triangles"], len(torus()[1]) / 2)

        by_budget = self.report("export torus.ply -o cut.ply --triangles 1000")
        self.assertTrue(250 < by_budget["triangles"] <= 1000, by_budget)
        self.assertEqual(self.report("info cut.ply")["triangles"], by_budget["triangles"])

    def test_positions_only_drops_attributes(self):
        Path("red.ply").write_text(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
            "0 0 0 255 0 0\n1 0 0 255 0 0\n0 1 0 255 0 0\n3 0 1 2\n"
        )
        for flag, has_colors in (("", True), ("--positions-only", False)):
            self.scree(f"export red.ply -o cut.ply {flag}")
            self.assertEqual(self.report("info cut.ply")["has_colors"], has_colors)
