"""Packs the tool, its libraries, scenes and a benchmark into a folder that runs on any Linux machine with a GPU driver.

`make gpu-pack ARGS='...'` builds what this needs and runs it."""

import argparse
import gzip
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scenes import SCENES
from workbench import Size, Workbench

FILES = Path(__file__).parent / "gpu/files"
PROGRAMS = ("bin/scree", "bench/gpu/programs/compare_images", "bench/gpu/programs/expand")
PACKED_SCENES = ["scan", "million_eye", "million_high"]
# Enough frames for an idle GPU to reach its speed while warming up.
SIZE = Size(scan_triangles=870_000, frames=64, repeats=1)
QUICK_FRAMES = 2
# Opened at run time: the Vulkan loader, and what NVIDIA's driver needs even without a display.
OPENED_LIBRARIES = ("libvulkan.so.1", "libEGL.so.1", "libGLX.so.0", "libXext.so.6")
# Parts of one glibc do not work with another's, so all that a driver may ask for go together.
GLIBC = ("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1", "libresolv.so.2")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesh", type=Path, metavar="FILE", help="the scan: any file that scree reads, with +Y up")
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="FOLDER", help="default: build")
    return parser.parse_args()


def needed_by(binary: Path) -> set[Path]:
    listing = subprocess.run(["ldd", binary], capture_output=True, text=True, check=True).stdout
    return {Path(path) for path in re.findall(r"(/.*) \(0x", listing)}


def pack_programs(build: Path, pack: Path) -> None:
    for folder in ("bin", "lib", "glibc"):
        (pack / folder).mkdir()
    libraries: set[Path] = set()
    for program in PROGRAMS:
        shutil.copy(build / program, pack / "bin")
        libraries |= needed_by(build / program)

    system_folder = next(library.parent for library in libraries if library.name == GLIBC[0])
    for library in (system_folder / name for name in (*OPENED_LIBRARIES, *GLIBC)):
        if not library.exists():
            sys.exit(f"gpu-pack: {library} is missing; `make gpu-pack` installs it")
        libraries |= {library, *needed_by(library)}
    for library in libraries:
        is_linker = library.name.startswith("ld-")
        shutil.copy(library, pack / ("glibc/ld.so" if is_linker else "glibc" if library.name in GLIBC else "lib"))


def pack_scenes(bench: Workbench, folder: Path) -> None:
    folder.mkdir()
    shutil.copy(bench.asset("scan"), folder / "scan.scree")
    for name in bench.scenes:
        layout = SCENES[name].layout(bench.scan, bench.size.frames)
        np.savetxt(folder / f"{name}.txt", layout.views)
        np.savetxt(folder / f"{name}-quick.txt", layout.views[:QUICK_FRAMES])
        # The crowds differ only in their cameras.
        if layout.instances is not None and not (folder / "million.npy.gz").exists():
            with gzip.open(folder / "million.npy.gz", "wb", compresslevel=6) as file:
                np.save(file, layout.instances.astype(np.float32))


def main() -> None:
    options = parse_arguments()
    build = options.build.resolve()
    pack = build / "gpu-pack"
    shutil.rmtree(pack, ignore_errors=True)
    shutil.copytree(FILES, pack)
    pack_programs(build, pack)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=build) as scratch:
        pack_scenes(Workbench(build, Path(scratch), SIZE, options.mesh, PACKED_SCENES), pack / "scenes")
    megabytes = sum(path.stat().st_size for path in pack.rglob("*") if path.is_file()) / 1e6
    print(f"Packed {megabytes:.0f} MB into {pack}. Copy that folder to the GPU machine and run its `benchmark`.")


if __name__ == "__main__":
    main()
