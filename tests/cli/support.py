"""Runs the tool in a scratch folder, on generated meshes. The variable SCREE names the program."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

SCREE = str(Path(os.environ.get("SCREE", Path(__file__).parents[2] / "build/bin/scree")).resolve())
# A run outside CTest must not fill the user's own cache either.
os.environ.setdefault("XDG_CACHE_HOME", str(Path(SCREE).parents[1] / "tests/cache"))
NO_ID = 0xFFFFFFFF
# Looks down -Z at the origin from 4 away. A pixel spans 1/8 there, so the square covers 16 by 16 of them.
FRONT = "--camera-position 0,0,4 --camera-focal-point 0,0,0 --camera-view-angle 90 --resolution 96x64"


def write_ply(path, points, triangles):
    faces = np.zeros(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    Path(path).write_bytes(header.encode() + np.asarray(points, "<f4").tobytes() + faces.tobytes())


def square():
    """From -1 to 1 in x and y, facing +Z."""
    return np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), np.array([[0, 1, 2], [0, 2, 3]])


def torus(steps=48):
    """Closed, about the Y axis, with radii 1 and 0.4."""
    i, j = np.indices((steps, steps)).reshape(2, -1)
    around, across = 2 * np.pi * i / steps, 2 * np.pi * j / steps
    reach = 1 + 0.4 * np.cos(across)
    points = np.column_stack([reach * np.cos(around), 0.4 * np.sin(across), reach * np.sin(around)])
    a, b, c, d = ((i + di) % steps * steps + (j + dj) % steps for di, dj in ((0, 0), (0, 1), (1, 1), (1, 0)))
    return points, np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])


def translations(*offsets):
    return np.array([np.column_stack([np.eye(3), offset]) for offset in offsets])


def limit_file_size(size):
    """For `preexec_fn`: stands in for a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class ToolTest(unittest.TestCase):
    """Each test starts in a folder that holds square.ply and torus.ply, with a home and a cache of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        self.home, self.cache, working = (Path(folder.name, name) for name in ("home", "cache", "working"))
        self.home.mkdir()
        working.mkdir()
        os.chdir(working)
        # Anything left in the folder for temporary files then shows among the test's files.
        environment = mock.patch.dict(
            os.environ, HOME=str(self.home), XDG_CACHE_HOME=str(self.cache), TMPDIR=str(working)
        )
        environment.start()
        self.addCleanup(environment.stop)
        write_ply("square.ply", *square())
        write_ply("torus.ply", *torus())

    def scree(self, line, status=0, **options):
        words = line.split() if isinstance(line, str) else line
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([SCREE, *words], stdin=subprocess.DEVNULL, errors="surrogateescape", **options)
        self.assertEqual(done.returncode, status, f"scree {line}: {done.stderr}")
        # A sanitizer's exit status is also 1.
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error")
        self.assertNotIn("Validation ", done.stdout or "")
        return done

    def without_vulkan(self):
        """An environment. Newer loaders read the second variable in place of the first."""
        return {**os.environ, "VK_ICD_FILENAMES": "/nonexistent.json", "VK_DRIVER_FILES": "/nonexistent.json"}

    def report(self, line):
        return json.loads(self.scree(f"{line} --json").stdout)

    def depth(self, line):
        self.scree(f"{line} --depth depth.npy")
        return np.load("depth.npy")

    def files(self):
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def refuses(self, line, status, *fragments, **options):
        """The command fails, says each fragment, and changes no file."""
        with self.subTest(line):
            before = self.files()
            done = self.scree(line, status, **options)
            for fragment in fragments:
                self.assertIn(fragment, done.stderr)
            self.assertFalse(done.stdout)
            self.assertEqual(self.files(), before)
