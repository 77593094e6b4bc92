"""Camera paths and instance layouts, scaled to the scan. To add a scene, add an entry to SCENES."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from meshes import Floats, Mesh


@dataclass(frozen=True)
class Layout:
    views: Floats  # Each row is eye xyz, target xyz and vertical angle in degrees.
    instances: Floats | None = None


@dataclass(frozen=True)
class Scene:
    model: str  # A key of workbench.MODELS.
    layout: Callable[[Mesh, int], Layout]  # From the scan and the number of frames.


def heading(yaw_degrees: Floats, pitch_degrees: float) -> Floats:
    """Unit vectors; a yaw of 0 faces -Z."""
    yaw, pitch = np.radians(yaw_degrees), np.radians(pitch_degrees)
    return np.column_stack(
        [np.cos(pitch) * np.sin(yaw), np.full_like(yaw, np.sin(pitch)), -np.cos(pitch) * np.cos(yaw)]
    )


def views(eyes: Floats, targets: Floats, angle_degrees: float) -> Floats:
    return np.column_stack([*np.broadcast_arrays(eyes, targets), np.full(len(eyes), angle_degrees)])


def orbit(scan: Mesh, frames: int) -> Layout:
    """Two degrees a frame, so near that the picture crops the model."""
    distance = 2 * np.linalg.norm(scan.points - scan.centre, axis=1).max()
    return Layout(views(scan.centre - distance * heading(np.arange(frames) * 2.0, -10), scan.centre, 30))


def crowd(scan: Mesh, frames: int, *, columns: int, rows: int, eye_height: float, pitch_degrees: float) -> Layout:
    """A walk into a grid of turned and scaled copies. `eye_height` is in heights of the model."""
    spacing = 2.6 * np.linalg.norm((scan.points - scan.centre)[:, ::2], axis=1).max()
    random = np.random.RandomState(0)
    column, row = np.indices((columns, rows)).reshape(2, -1)
    turn = random.uniform(0.75, 1.25, row.size) * np.exp(2j * np.pi * random.uniform(size=row.size))
    matrices = np.zeros((row.size, 3, 4))
    matrices[:, [0, 0, 1, 2, 2], [0, 2, 1, 0, 2]] = np.column_stack(
        [turn.real, turn.imag, abs(turn), -turn.imag, turn.real]
    )
    foot = scan.centre - [0, scan.size[1] / 2, 0]
    spots = spacing * np.column_stack([column - (columns - 1) / 2, np.zeros(row.size), -row])
    matrices[:, :, 3] = spots - matrices[:, :, :3] @ foot

    step = np.arange(frames, dtype=np.float64)
    eyes = np.outer(0.6 - 0.02 * step - rows // 50, [0, 0, spacing]) + np.array([0, eye_height * scan.size[1], 0])
    return Layout(views(eyes, eyes + rows * spacing * heading(8 + step / 4, pitch_degrees), 60), matrices)


SCENES = {
    "scan": Scene("scan", orbit),
    "dense": Scene("dense", orbit),
    "field": Scene("dense", partial(crowd, columns=20, rows=25, eye_height=0.9, pitch_degrees=-10)),
    "million_eye": Scene("scan", partial(crowd, columns=1000, rows=1000, eye_height=0.9, pitch_degrees=-10)),
    "million_high": Scene("scan", partial(crowd, columns=1000, rows=1000, eye_height=12, pitch_degrees=-22)),
}
