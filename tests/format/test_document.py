"""The reader that follows docs/format.md finds what `scree export` does."""

from pathlib import Path

import numpy as np
from reader import Asset
from support import ToolTest, torus

PLY_TYPES = {"float": "<f4", "double": "<f8", "uchar": "u1", "int": "<i4"}
PAINT = ["red", "green", "blue", "alpha", "s", "t", "s1", "t1"]


def read_ply(path):
    header, body = Path(path).read_bytes().split(b"end_header\n", 1)
    elements, offset = {}, 0
    for declaration in header.decode().split("element ")[1:]:
        (name, count), *properties = (line.split() for line in declaration.splitlines())
        row = [(p[-1], "u1,3<i4" if p[1] == "list" else PLY_TYPES[p[1]]) for p in properties]
        elements[name] = np.frombuffer(body, row, int(count), offset)
        offset += elements[name].nbytes
    return elements


def write_painted(path, points, triangles):
    """With seams in half of it, UVs large and small, and three materials."""
    random = np.random.default_rng(1)
    half = len(triangles) // 2
    loose = len(points) + np.arange(3 * half).reshape(-1, 3)
    points, triangles = np.vstack([points, points[triangles[:half].ravel()]]), np.vstack([loose, triangles[half:]])
    normals = points + random.normal(0, 0.02, points.shape)
    colors = random.integers(0, 256, (len(points), 4))
    rows = np.column_stack([points, normals, colors, points[:, :2], 1e3 * points[:, 1:] ** 3])
    names = ["x", "y", "z", "nx", "ny", "nz", *PAINT]
    lines = [
        f"ply\nformat ascii 1.0\nelement vertex {len(points)}",
        *(f"property {'uchar' if name in PAINT[:4] else 'float'} {name}" for name in names),
        f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nproperty int material_index",
        "element material 3",
        *(f"property float diffuse_{name}" for name in PAINT[:3]),
        "end_header",
        *(" ".join(f"{value:.9g}" for value in row) for row in rows),
        *(f"3 {a} {b} {c} {t // 40 % 3}" for t, (a, b, c) in enumerate(triangles)),
        "1 0 0\n0 1 0\n0 0 1\n",
    ]
    Path(path).write_text("\n".join(lines))


class DocumentTest(ToolTest):
    def check_cut(self, path, error):
        self.scree(f"export {path} -o cut.ply --error {error}")
        exported, asset = read_ply("cut.ply"), Asset(Path(path).read_bytes())
        materials, triangles = zip(*asset.cut(error), strict=True)
        found = [corner for triangle in triangles for corner in triangle]
        expected = exported["vertex"][exported["face"]["vertex_indices"]["f1"].ravel()]

        def columns(names):
            return np.column_stack([expected[name] for name in names])

        np.testing.assert_array_equal([corner.position for corner in found], columns("xyz"))
        if "material" in exported:
            np.testing.assert_allclose([corner.normal for corner in found], columns(["nx", "ny", "nz"]), atol=1e-6)
            np.testing.assert_array_equal([corner.color + corner.uvs for corner in found], columns(PAINT))
            np.testing.assert_array_equal(materials, exported["face_material"]["material_index"])
            np.testing.assert_array_equal(asset.materials, exported["material"].tolist())
        return "material" in exported

    def test_every_attribute(self):
        write_painted("painted.ply", *torus(24))
        self.scree("build painted.ply -o painted.scree")
        for error in 0, 0.2, 1e9:
            self.assertTrue(self.check_cut("painted.scree", error))

    def test_fins_on_a_grid_too_fine_for_floats(self):
        points, triangles = torus(20)
        fins = triangles[::3].copy()
        fins[:, 2] = np.random.default_rng(2).integers(0, len(points), len(fins))
        write_painted("fins.ply", points, np.vstack([fins, triangles, fins[:, ::-1]]))
        self.scree("build fins.ply -o fins.scree --precision 3e-8")
        self.check_cut("fins.scree", 0)

    def test_a_trimmed_file(self):
        self.scree("build torus.ply -o torus.scree")
        self.scree("trim torus.scree -o trimmed.scree --triangles 2000")
        self.check_cut("trimmed.scree", 0)
