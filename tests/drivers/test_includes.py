"""Holds the sources to docs/architecture.md."""
import re

import pytest

from program import ROOT

ENGINE = ["core", "random", "io", "parallel", "run"]
# Each folder may include itself and these.
BELOW = {**{name: ENGINE[:place] for place, name in enumerate(ENGINE)},
         "ising": ENGINE, "table": ENGINE, "user": ENGINE, "expression": ENGINE,
         "markov": [*ENGINE, "expression"], "density": [*ENGINE, "expression", "user"]}


def includes(folder):
    return [(path.relative_to(ROOT).as_posix(), header) for path in (ROOT / folder).rglob("*.*")
            for header in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.M)]


@pytest.mark.parametrize("folder", [path.name for path in (ROOT / "lib").iterdir() if path.is_dir()])
def test_the_library_includes_only_what_lies_below(folder):
    allowed = tuple(f"lib/{name}/" for name in [folder, *BELOW[folder]])
    ours = [pair for pair in includes(f"lib/{folder}") if pair[1].startswith(("lib/", "analysis/", "drivers/"))]
    assert ours and [pair for pair in ours if not pair[1].startswith(allowed)] == []


def test_analysis_includes_no_driver():
    assert [pair for pair in includes("analysis") if pair[1].startswith("drivers/")] == []


@pytest.mark.parametrize("header, home", [("mpi.h", "lib/parallel/world.cpp"), ("hdf5.h", "lib/io/hdf5.cpp")])
def test_one_file_speaks_to_each_large_library(header, home):
    assert [path for top in ("lib", "analysis", "drivers") for path, name in includes(top) if name == header] == [home]
