#!/usr/bin/env python3
"""Checks that includes run one way. Usage, from the project's root: check_includes.py FILE..."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself and the folders in later rows. Front ends may include only themselves and the last row.
FRONT_ENDS = ("apps/cli", "apps/viewer", "python", "examples")
LIBRARY_ROWS = (
    ("src/api",),
    ("src/city",),
    ("src/world",),
    ("src/render",),
    ("src/trace",),
    ("src/scene",),
    ("src/build",),
    ("src/import", "src/export"),
    ("src/stream",),
    ("src/device",),
    ("src/material",),
    ("src/format", "src/image"),
    ("src/kernels",),
    ("src/base",),
    ("include/scree",),
)
ROW_OF = {folder: row for row, folders in enumerate(LIBRARY_ROWS) for folder in folders}
UNRESTRICTED = ("tests", "bench")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def folder_of(path: Path) -> str | None:
    return next((folder for folder in (*FRONT_ENDS, *ROW_OF, *UNRESTRICTED) if path.is_relative_to(folder)), None)


def locate(name: str, source: Path) -> Path | None:
    """The project's file that `source` means by `name`; None for a header from outside."""
    candidates = (Path(os.path.normpath(base / name)) for base in (source.parent, Path("src"), Path("include")))
    return next((path for path in candidates if path.is_file()), None)


def may_include(folder: str, target: str | None) -> bool:
    if folder == target or folder in UNRESTRICTED:
        return True
    if target not in ROW_OF:
        return False
    return target in LIBRARY_ROWS[-1] if folder in FRONT_ENDS else ROW_OF[folder] < ROW_OF[target]


def violations(source: Path) -> Iterator[str]:
    folder = folder_of(source)
    if folder is None:
        yield f"{source}: its folder has no row in {Path(__file__).name}"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        header = locate(match[1], source) if match else None
        if header and not may_include(folder, folder_of(header)):
            yield f"{source}:{number}: {folder} may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(message for name in sys.argv[1:] for message in violations(Path(name))) or 0)
