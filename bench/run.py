"""Measures Scree beside Embree and meshoptimizer, and prints the tables of docs/performance.md.

`make bench ARGS='...'` builds what this needs and runs it."""

import argparse
import platform
import re
import shutil
import sys
import tempfile
from pathlib import Path

from scenes import SCENES
from sections import CORES, DEFAULT_SECTIONS, SECTIONS, Rows
from workbench import HUGE_TRIANGLES, Size, Workbench

PAGE = Path(__file__).parents[1] / "docs/performance.md"
FULL = Size(scan_triangles=870_000, frames=16, repeats=3)
QUICK = Size(scan_triangles=60_000, frames=4, repeats=1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sections", nargs="+", choices=SECTIONS, default=DEFAULT_SECTIONS, help="default: all but huge"
    )
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=list(SCENES), help="default: all")
    parser.add_argument("--mesh", type=Path, metavar="FILE", help="the scan: any file that scree reads, with +Y up")
    parser.add_argument(
        "--triangles", type=int, default=HUGE_TRIANGLES, metavar="N", help="of huge; default: %(default)s"
    )
    parser.add_argument("--quick", action="store_true", help="a smaller generated scan, fewer frames and no repeats")
    parser.add_argument("--write", action="store_true", help=f"also replace the tables in docs/{PAGE.name}")
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="FOLDER", help="default: build")
    return parser.parse_args()


def markdown(rows: Rows) -> str:
    headings, *body = rows
    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *body))


def conditions(options: argparse.Namespace) -> str:
    """Goes under every table, since tables can be rewritten one at a time."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    records = options.build / "bench/libraries/conda-meta"
    embree, meshoptimizer = (next(records.glob(f"{name}-*")).name.split("-")[1] for name in ("embree", "meshoptimizer"))
    scan = f"`{options.mesh.name}`" if options.mesh else "Generated scan"
    return (
        f"{scan}{', `--quick`' * options.quick}; {model[1] if model else platform.machine()}, {CORES} threads; "
        f"Embree {embree}, meshoptimizer {meshoptimizer}."
    )


def rewrite(section: str, text: str) -> None:
    opening, closing = f"<!-- bench {section} -->\n", "<!-- end -->"
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(opening)
    _, found, after = rest.partition(closing)
    if not found:
        sys.exit(f"bench: {PAGE} needs the lines '{opening.strip()}' and '{closing}'")
    PAGE.write_text(f"{before}{opening}{text}\n{closing}{after}", encoding="utf-8")


def main() -> None:
    options = parse_arguments()
    if not (options.build / "bench/embree_frames").exists() or not shutil.which("time"):
        sys.exit("bench: the peers or GNU time are missing; `make bench` sets them up")
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=options.build / "bench") as scratch:
        size = QUICK if options.quick else FULL
        bench = Workbench(
            options.build.resolve(), Path(scratch).resolve(), size, options.mesh, options.scenes, options.triangles
        )
        for name in options.sections:
            print(f"## {name}\n", flush=True)
            text = f"{markdown(SECTIONS[name](bench))}\n\n{conditions(options)}"
            print(f"{text}\n", flush=True)
            if options.write:
                rewrite(name, text)


if __name__ == "__main__":
    main()
