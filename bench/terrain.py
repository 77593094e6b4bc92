"""A rough terrain of any size, written a strip at a time so that it is never in memory."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from meshes import Integers, ply_faces, ply_header, split_quads
from numpy.typing import NDArray

STRIP_POINTS = 1 << 18
SHORTEST_WAVE = 5.0  # In cells, so that the finest triangles are not redundant.
WAVES_PER_OCTAVE = 3
STEEPNESS = 0.025  # A wave's height over its length.


def strips(rows: int, columns: int) -> Iterator[Integers]:
    step = max(1, STRIP_POINTS // columns)
    return (np.arange(first, min(first + step, rows)) for first in range(0, rows, step))


def point_strips(side: int, random: np.random.Generator) -> Iterator[NDArray[np.float32]]:
    octaves = np.arange(max(1, round(np.log2(side / SHORTEST_WAVE))) * WAVES_PER_OCTAVE) / WAVES_PER_OCTAVE
    lengths = SHORTEST_WAVE * 2**octaves
    heading, phase = random.uniform(0, 2 * np.pi, (2, len(lengths)))
    cells = np.arange(side)
    # A plane wave is the product of one along each axis, so a strip's heights are one matrix product.
    along_x = np.exp(1j * np.outer(2 * np.pi / lengths * np.cos(heading), cells))
    along_z = STEEPNESS * lengths * np.exp(1j * (np.outer(cells, 2 * np.pi / lengths * np.sin(heading)) + phase))
    across = np.vstack([along_x.real, -along_x.imag]).astype(np.float32)
    down = np.hstack([along_z.real, along_z.imag]).astype(np.float32)
    for rows in strips(side, side):
        points = np.empty((len(rows), side, 3), np.float32)
        points[..., ::2] = random.random((len(rows), side, 2), np.float32) / 2
        points[..., 0] += cells
        points[..., 1] = down[rows] @ across
        points[..., 2] += rows[:, None]
        yield points


def write_terrain(path: Path, triangle_count: int) -> None:
    """A square of unevenly placed points, with about that many triangles."""
    cells = max(1, round((triangle_count / 2) ** 0.5))
    side = cells + 1
    random = np.random.default_rng(0)
    with path.open("wb") as file:
        file.write(ply_header(side**2, 2 * cells**2))
        for points in point_strips(side, random):
            points.astype("<f4", copy=False).tofile(file)
        for rows in strips(cells, cells):
            first_corners = (rows[:, None] * side + np.arange(cells)).reshape(-1, 1)
            quads = first_corners + np.array([0, side, side + 1, 1])
            ply_faces(split_quads(quads, random.random(len(quads)) < 0.5)).tofile(file)
