"""The measurements. A section gives one table, headings first. To add one, list it in SECTIONS and mark a place
for it in docs/performance.md."""

import os
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import meshes
import numpy as np
from terrain import write_terrain
from workbench import Run, Workbench

Rows = Iterator[list[str]]
CORES = len(os.sched_getaffinity(0))
# Each of Scree's instruction sets, with the processor flag that shows it.
INSTRUCTION_SETS = {"avx512": "avx512vl", "avx2": "avx2", "baseline": ""}
DEPTH_TOLERANCE = 0.01
HUGE_MEMORY = "2G"
ORDINARY_TRIANGLES = 14_000_000


def figure(value: float, unit: str = "") -> str:
    text = f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
    return f"{text} {unit}".strip()


def count(value: float) -> str:
    scale, word = next(
        pair for pair in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"), (0, "")) if value >= pair[0]
    )
    return figure(value / scale, word) if scale else f"{value:,}"


def versus(ours: float, theirs: float, unit: str) -> list[str]:
    return [figure(ours, unit), figure(theirs, unit), figure(theirs / ours)]


def memory_versus(ours: Run, theirs: Run) -> list[str]:
    return versus(ours.peak_bytes / 1e6, theirs.peak_bytes / 1e6, "MB")


def build(bench: Workbench) -> Rows:
    triangles = len(bench.scan.triangles)
    yield [f"{count(triangles)} triangles", "Scree", "meshoptimizer", "Ratio"]
    theirs = bench.fastest(partial(bench.peer, "meshopt_lod", "time", bench.raw("scan")))
    for threads in sorted({1, CORES}):
        ours = bench.fastest(
            partial(bench.scree, "build", bench.ply("scan"), "-o", bench.scratch / "timed.scree", "--threads", threads)
        )
        label = f"Scree on {threads} thread{'s' * (threads > 1)}"
        yield [f"Time, {label}", *versus(ours.seconds, theirs.report["seconds"], "s")]
        yield [f"Peak memory, {label}", *memory_versus(ours, theirs)]
    their_bytes = bench.peer("meshopt_lod", "size", bench.raw("scan")).report["bytes"]
    sizes = versus(ours.report["file_bytes"] / triangles, their_bytes / triangles, "bytes")
    yield ["File size per source triangle", *sizes]


def cuts(bench: Workbench) -> Rows:
    yield ["Stated error", "Scree triangles", "meshoptimizer triangles", "Ratio",
           "Scree measured / stated", "meshoptimizer measured / stated"]  # fmt: skip
    diagonal = float(np.linalg.norm(bench.scan.size))
    their_cuts = {parts: bench.scratch / f"theirs-{parts}.raw" for parts in (2000, 500, 100)}
    requests = [word for parts, path in their_cuts.items() for word in (diagonal / parts, path)]
    bench.peer("meshopt_lod", "cut", bench.raw("scan"), *requests)
    for parts, their_cut in their_cuts.items():
        error, our_cut = diagonal / parts, bench.scratch / "ours.raw"
        meshes.write_raw(our_cut, bench.export(bench.asset("scan"), "--error", error))
        ours, theirs = map(meshes.raw_triangle_count, (our_cut, their_cut))
        measured = (bench.peer("surface_distance", bench.raw("scan"), cut) for cut in (our_cut, their_cut))
        strays = (figure(run.report["distance"] / error) for run in measured)
        yield [f"Diagonal / {parts:,}", count(ours), count(theirs), figure(theirs / ours), *strays]


def frames(bench: Workbench) -> Rows:
    yield ["Scene", "Source triangles", "Scree", "Embree", "Ratio", "Embree's rays", "Same depth"]
    for scene in bench.scenes:
        ours = bench.play(scene, "--until", "visibility", "--depth", bench.scratch / "depth.npy")
        theirs = bench.embree(scene).report
        depth = np.load(bench.scratch / "depth.npy")
        traced = np.fromfile(bench.embree_depth(scene), np.float32).reshape(depth.shape)
        same = np.isclose(depth, traced, rtol=DEPTH_TOLERANCE, atol=0)[(depth > 0) | (traced > 0)].mean()
        times = versus(ours["frame_ms_median"], statistics.median(theirs["frame_ms"]), "ms")
        rays = f"{theirs['lanes']}{', coherent' * theirs['coherent']}"
        yield [f"`{scene}`", count(ours["triangles"]), *times, rays, f"{same:.1%}"]


def passes(bench: Workbench) -> Rows:
    yield ["Shaded frame", *(f"`{scene}`" for scene in bench.scenes)]
    reports = [bench.play(scene, "--until", "final") for scene in bench.scenes]
    yield ["Whole frame", *(figure(report["frame_ms_median"], "ms") for report in reports)]
    for name in reports[0]["pass_ms"]:
        yield [f"`{name}`", *(figure(report["pass_ms"][name], "ms") for report in reports)]
    yield ["Triangles set up", *(count(report["work"]["triangles_set_up"]) for report in reports)]


def instructions(bench: Workbench) -> Rows:
    flags = {"", *Path("/proc/cpuinfo").read_text().split()}
    names = [name for name, flag in INSTRUCTION_SETS.items() if flag in flags]
    yield ["Visibility / shaded frame", *(f"`{name}`" for name in names)]

    def frame_ms(scene: str, name: str, stage: str) -> str:
        return figure(bench.play(scene, "--instructions", name, "--until", stage)["frame_ms_median"])

    for scene in bench.scenes:
        cells = (f"{frame_ms(scene, name, 'visibility')} / {frame_ms(scene, name, 'final')} ms" for name in names)
        yield [f"`{scene}`", *cells]


def start(bench: Workbench) -> Rows:
    yield ["Scene", "Scree, to a PNG", "Embree's set-up", "Ratio", "Scree memory", "Embree memory", "Ratio"]
    for scene in bench.scenes:
        flags = ("--samples", 1, "-o", bench.scratch / "first.png")
        ours = bench.fastest(partial(bench.scree, "render", *bench.staged(scene).scree, *flags))
        theirs = bench.embree(scene)
        yield [f"`{scene}`", *versus(ours.seconds, theirs.report["setup_seconds"], "s"), *memory_versus(ours, theirs)]


def huge(bench: Workbench) -> Rows:
    yield ["Triangles", "Build", "Million triangles a second", "Peak memory", "File", "Bytes a triangle",
           "Start to a PNG", "Its peak memory"]  # fmt: skip
    source, asset, picture = (bench.scratch / f"terrain.{kind}" for kind in ("ply", "scree", "png"))
    for wanted in (min(ORDINARY_TRIANGLES, bench.huge_triangles // 4), bench.huge_triangles):
        write_terrain(source, wanted)
        built = bench.scree("build", source, "-o", asset, "--memory", HUGE_MEMORY)
        source.unlink()
        drawn = bench.fastest(partial(bench.scree, "render", asset, "-o", picture, "--memory", HUGE_MEMORY))
        triangles, file_bytes = built.report["triangles"], built.report["file_bytes"]
        yield [
            count(triangles),
            figure(built.seconds, "s"),
            figure(triangles / built.seconds / 1e6),
            figure(built.peak_bytes / 1e6, "MB"),
            figure(file_bytes / 1e6, "MB"),
            figure(file_bytes / triangles),
            figure(drawn.seconds, "s"),
            figure(drawn.peak_bytes / 1e6, "MB"),
        ]


SECTIONS: dict[str, Callable[[Workbench], Rows]] = {
    section.__name__: section for section in (build, cuts, frames, passes, instructions, start, huge)
}
DEFAULT_SECTIONS = [name for name in SECTIONS if name != "huge"]
