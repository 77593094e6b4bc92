"""Makes each input when it is first needed, and runs Scree and the peers on it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

import meshes
import numpy as np
from meshes import Mesh
from scenes import SCENES

# Each is made from the scan.
MODELS: dict[str, Callable[[Mesh], Mesh]] = {"scan": lambda scan: scan, "dense": meshes.densified}
WIDTH, HEIGHT = 1920, 1080
HUGE_TRIANGLES = 200_000_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class Size:
    scan_triangles: int
    frames: int
    repeats: int  # Of short runs, of which the fastest counts.


@dataclass(frozen=True)
class Run:
    report: dict[str, Any]
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Staged:
    """A scene's files, as arguments for each side."""

    scree: list[object]
    embree: list[object]


def once(method: Callable[["Workbench", str], Result]) -> Callable[["Workbench", str], Result]:
    """Sections share inputs and runs."""
    results: dict[tuple[Path, str], Result] = {}

    @wraps(method)
    def remembered(bench: "Workbench", name: str) -> Result:
        if (bench.scratch, name) not in results:
            results[bench.scratch, name] = method(bench, name)
        return results[bench.scratch, name]

    return remembered


@dataclass
class Workbench:
    build: Path
    scratch: Path
    size: Size
    user_mesh: Path | None
    scenes: list[str]
    huge_triangles: int = HUGE_TRIANGLES

    def run(self, program: Path, *arguments: object) -> Run:
        # A child of this process would report this process's peak memory, so a small one stands between.
        peak = self.scratch / "peak"
        words = [str(word) for word in (program, *arguments)]
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.scratch)}
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", str(peak), *words], capture_output=True, text=True, env=environment
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"bench: {' '.join(words)} failed:\n{done.stderr.strip()}")
        return Run(json.loads(done.stdout), seconds, 1024 * int(peak.read_text()))

    def scree(self, *arguments: object) -> Run:
        return self.run(self.build / "bin/scree", *arguments, "--json")

    def peer(self, name: str, *arguments: object) -> Run:
        return self.run(self.build / "bench" / name, *arguments)

    def fastest(self, run: Callable[[], Run]) -> Run:
        return min((run() for _ in range(self.size.repeats)), key=lambda result: result.seconds)

    def export(self, source: Path, *flags: object) -> Mesh:
        self.scree("export", source, "--positions-only", "-o", self.scratch / "export.ply", *flags)
        return meshes.read_exported_ply(self.scratch / "export.ply")

    @cached_property
    def scan(self) -> Mesh:
        if not self.user_mesh:
            return meshes.scan_stand_in(self.size.scan_triangles)
        # The peers take floats, which would blur a model far from the origin.
        mesh = self.export(self.user_mesh)
        return Mesh(mesh.points - mesh.centre, mesh.triangles)

    @once
    def ply(self, model: str) -> Path:
        """Also writes the peers' copy."""
        mesh, path = MODELS[model](self.scan), self.scratch / f"{model}.ply"
        meshes.write_ply(path, mesh)
        meshes.write_raw(path.with_suffix(".raw"), mesh)
        return path

    def raw(self, model: str) -> Path:
        return self.ply(model).with_suffix(".raw")

    @once
    def asset(self, model: str) -> Path:
        path = self.ply(model).with_suffix(".scree")
        self.scree("build", self.ply(model), "-o", path)
        return path

    @once
    def staged(self, name: str) -> Staged:
        scene = SCENES[name]
        layout = scene.layout(self.scan, self.size.frames)
        path, views, npy, matrices = (self.scratch / f"{name}.{kind}" for kind in ("txt", "views", "npy", "matrices"))
        # Rounded once, so that both sides see the same numbers.
        np.savetxt(path, layout.views.astype(np.float32))
        layout.views.astype(np.float32).tofile(views)
        staged = Staged(
            [self.asset(scene.model), "--device", "cpu", "--camera-path", path, "--resolution", f"{WIDTH}x{HEIGHT}"],
            [self.raw(scene.model), views, WIDTH, HEIGHT, self.embree_depth(name)],
        )
        if layout.instances is not None:
            np.save(npy, layout.instances.astype(np.float32))
            layout.instances.astype(np.float32).tofile(matrices)
            staged.scree.extend(["--instances", npy])
            staged.embree.append(matrices)
        return staged

    def embree_depth(self, scene: str) -> Path:
        return self.scratch / f"{scene}.depth"

    @once
    def embree(self, scene: str) -> Run:
        return self.peer("embree_frames", *self.staged(scene).embree)

    def play(self, scene: str, *flags: object) -> dict[str, Any]:
        return self.scree("bench", *self.staged(scene).scree, *flags).report
