"""Generated meshes, and the two file formats in which Scree and the peers exchange them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
PLY_FACE = np.dtype([("count", "u1"), ("corners", "<i4", (3,))])


@dataclass(frozen=True)
class Mesh:
    points: Floats
    triangles: Integers

    @property
    def size(self) -> Floats:
        size: Floats = np.ptp(self.points, axis=0)
        return size

    @property
    def centre(self) -> Floats:
        centre: Floats = self.points.min(0) + self.size / 2
        return centre


def ply_header(vertex_count: int, triangle_count: int) -> bytes:
    return (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {vertex_count}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {triangle_count}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode()


def ply_faces(triangles: Integers) -> NDArray[np.void]:
    faces = np.empty(len(triangles), PLY_FACE)
    faces["count"], faces["corners"] = 3, triangles
    return faces


def write_ply(path: Path, mesh: Mesh) -> None:
    with path.open("wb") as file:
        file.write(ply_header(len(mesh.points), len(mesh.triangles)))
        mesh.points.astype("<f4").tofile(file)
        ply_faces(mesh.triangles).tofile(file)


def read_exported_ply(path: Path) -> Mesh:
    """Only what `scree export --positions-only` writes."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    vertex_count, face_count = map(int, re.findall(rb"element \w+ (\d+)", header))
    points = np.frombuffer(body, "<f8" if b"property double x" in header else "<f4", 3 * vertex_count)
    faces = np.frombuffer(body, PLY_FACE, face_count, points.nbytes)
    return Mesh(points.reshape(-1, 3).astype(np.float64), faces["corners"].astype(np.int64))


def write_raw(path: Path, mesh: Mesh) -> None:
    """The format of peers/support.h."""
    with path.open("wb") as file:
        np.array([len(mesh.points), len(mesh.triangles)], np.uint32).tofile(file)
        mesh.points.astype(np.float32).tofile(file)
        mesh.triangles.astype(np.uint32).tofile(file)


def raw_triangle_count(path: Path) -> int:
    return int(np.fromfile(path, np.uint32, 2)[1])


def unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)
    return units


def with_relief(mesh: Mesh, wavelength: float, octaves: int) -> Mesh:
    """Moves points along their normals by crossing waves. Each octave is half as long and half as high."""
    a, b, c = (mesh.points[corners] for corners in mesh.triangles.T)
    areas = np.cross(b - a, c - a)
    sums = [np.bincount(mesh.triangles.ravel(), np.repeat(part, 3), len(mesh.points)) for part in areas.T]
    random = np.random.RandomState(1)
    height = np.zeros(len(mesh.points))
    for length in wavelength / 2.0 ** np.arange(octaves):
        waves = np.sin((mesh.points @ unit(random.normal(size=(5, 3))).T * (2 * np.pi / length)).astype(np.float32))
        height += 0.03 * length * (waves[:, 0] * waves[:, 1] + np.sin(2 * waves[:, 2] + waves[:, 3] * waves[:, 4]))
    return Mesh(mesh.points + unit(np.column_stack(sums)) * height[:, None], mesh.triangles)


def split_quads(quads: Integers, from_first_corner: NDArray[np.bool_]) -> Integers:
    turned = np.where(from_first_corner[:, None], quads, np.roll(quads, 1, axis=1))
    return turned[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def scan_stand_in(triangle_count: int) -> Mesh:
    """A rough trefoil knot. Like a scan it is closed, hides parts of itself and is unevenly triangulated."""
    around = round((triangle_count / 16) ** 0.5)
    along = 8 * around
    random = np.random.RandomState(0)
    i, j = np.indices((along, around)).reshape(2, -1)
    t = 2 * np.pi * (i + random.uniform(-0.25, 0.25, i.size)) / along
    turn = 2 * np.pi * (j + random.uniform(-0.25, 0.25, j.size)) / around

    def spine(t: Floats) -> Floats:
        return np.column_stack([np.sin(t) + 2 * np.sin(2 * t), 0.8 * (np.cos(t) - 2 * np.cos(2 * t)), -np.sin(3 * t)])

    ahead = unit(spine(t + 1e-4) - spine(t))
    side = unit(np.cross(ahead, [0.0, 0.0, 1.0]))
    points = spine(t) + 0.52 * (side * np.cos(turn)[:, None] + np.cross(ahead, side) * np.sin(turn)[:, None])

    quads = np.column_stack(
        [(i + di) % along * around + (j + dj) % around for di, dj in ((0, 0), (0, 1), (1, 1), (1, 0))]
    )
    return with_relief(Mesh(points, split_quads(quads, random.uniform(size=len(quads)) < 0.5)), 1.2, 5)


def subdivided(mesh: Mesh) -> Mesh:
    """Each triangle split in four at the middles of its edges."""
    count = len(mesh.points)
    starts, ends = mesh.triangles, np.roll(mesh.triangles, -1, axis=1)
    edges, edge_of = np.unique(np.minimum(starts, ends) * count + np.maximum(starts, ends), return_inverse=True)
    middles = (mesh.points[edges // count] + mesh.points[edges % count]) / 2
    corners = np.hstack([starts, count + edge_of.reshape(-1, 3)])
    return Mesh(np.vstack([mesh.points, middles]), corners[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, 3))


def densified(mesh: Mesh) -> Mesh:
    """16 times the triangles, with relief at their scale so that they are not redundant."""
    edges = mesh.points[mesh.triangles[:, 0]] - mesh.points[mesh.triangles[:, 1]]
    return with_relief(subdivided(subdivided(mesh)), 4 * float(np.median(np.linalg.norm(edges, axis=1))), 2)
