"""The memory cap, scratch files and the cache."""

import os
import subprocess
import unittest
from pathlib import Path

from support import FRONT, SCREE, ToolTest, limit_file_size, square, torus, write_ply


class Sizes(ToolTest):
    def test_spellings(self):
        for size in ("256M", "256m", "2G", "1.5GiB", "1.5gib", "300MB", "262144k", "1t", "268435456", "268435456b"):
            self.scree(f"devices --memory {size} --cache-size {size}", env=self.without_vulkan())

    def test_what_is_no_size_gets_a_hint(self):
        for size in ("256", "65536", "0", "0M", "-1G", "G", "1X", "1Gi", "1GBB", "1iB", "infG", "nan", "1e30G"):
            self.refuses(f"info square.ply --memory {size}", 2, "such as 256M", f"not '{size}'")

    def test_units_are_binary_and_outputs_count(self):
        line = "render missing.ply --resolution 1024x1024 --depth depth.npy"
        for size in ("4M", "4096KB", "4194304"):
            self.refuses(f"{line} --memory {size}", 2, "--memory is too small", "4.2 MB")
        self.refuses(f"{line} --memory 4194305", 1)


@unittest.skipIf(os.environ.get("SCREE_SANITIZE"), "sanitizers take memory of their own")
class Memory(ToolTest):
    def peak_mib(self, line):
        # A child of this process would report this process's peak, so a small one stands between.
        done = subprocess.run(["time", "-f", "%M", SCREE, *line.split()], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return int(done.stderr.split()[-1]) / 1024

    def test_a_build_keeps_to_the_cap_and_gives_the_same_file(self):
        write_ply("large.ply", *torus(700))
        self.assertLess(self.peak_mib("build large.ply -o capped.scree --memory 128M"), 128)
        self.scree("build large.ply -o free.scree")
        self.assertTrue(Path("capped.scree").read_bytes() == Path("free.scree").read_bytes())

    def test_a_render_keeps_to_the_cap_with_its_outputs(self):
        self.scree("build torus.ply")
        self.assertLess(self.peak_mib("render torus.scree --device cpu -o out.npy --normals n.png --memory 128M"), 128)


class Scratch(ToolTest):
    def test_a_bad_folder_is_refused_first(self):
        self.refuses("build missing.ply --scratch nowhere", 1, "--scratch nowhere: No such")
        self.refuses("build missing.ply --scratch square.ply", 1, "--scratch square.ply: Not a directory")

    def test_work_goes_beside_the_output_unless_told(self):
        """The error of a full disk names the folder."""
        write_ply("large.ply", *torus(700))
        os.mkdir("results")
        os.mkdir("work")
        line = "build large.ply -o results/out.scree --memory 128M"
        self.refuses(line, 1, "results/: ", preexec_fn=limit_file_size(1000))
        self.refuses(f"{line} --scratch work", 1, "work: ", preexec_fn=limit_file_size(1000))


class Cache(ToolTest):
    def cached(self):
        return {path: path.stat().st_ino for path in self.cache.rglob("*.scree")}

    def test_a_mesh_is_built_once_until_it_changes(self):
        self.depth(f"render torus.ply {FRONT} --device cpu")
        first = self.cached()
        self.assertEqual(len(first), 1)
        self.scree("info torus.ply")
        self.assertEqual(self.cached(), first)
        write_ply("torus.ply", *square())
        self.assertEqual(self.report("info torus.ply")["triangles"], 2)

    def test_build_and_no_cache_keep_nothing(self):
        self.scree("build torus.ply")
        self.scree(f"render torus.ply {FRONT} --device vulkan --no-cache")
        self.assertFalse((self.cache / "scree").exists())
        self.refuses("info torus.ply --no-cache --cache-size 1G", 2, "not both")

    def test_the_size_is_kept(self):
        limit = 5 * self.report("info torus.ply")["file_bytes"] // 2
        for steps in range(44, 48):
            write_ply("torus.ply", *torus(steps))
            self.scree(f"info torus.ply --cache-size {limit}B")
        self.assertTrue(0 < sum(path.stat().st_size for path in self.cached()) <= limit)

    def test_only_the_test_s_own_folders_are_used(self):
        self.scree("info torus.ply")
        self.assertFalse(list(self.home.iterdir()))
        self.scree("info torus.ply", env={**os.environ, "XDG_CACHE_HOME": ""})
        self.assertTrue(list(self.home.glob(".cache/scree/**/*.scree")))
