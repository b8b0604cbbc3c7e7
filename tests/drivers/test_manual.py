"""Runs the commands that the docs show in `sh` blocks, and the Python that needs only h5py."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from program import PROGRAM, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = re.findall(r"^  ([a-z]+) ", run("--help").stdout, re.M)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def shell(script):
    path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
    ended = subprocess.run(["bash", "-ec", script], text=True, capture_output=True, env=os.environ | {"PATH": path})
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_of_a_page(page):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    for script in blocks(page, "sh"):
        assert "UNRELIABLE" not in shell(script), script
    for script in blocks(page, "python"):
        if script.startswith("import h5py"):
            subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_the_options_of_other_commands(page):
    text = page.read_text()
    assert not re.search(r"^ +```", text, re.M)  # such a block would be neither rendered nor run
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            heads = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^a-z0-9 -]", "", head.lower()).replace(" ", "-") for head in heads]
    for command, rest in re.findall(r"^    ergodic (\w+)(.*)", text, re.M):
        assert set(re.findall(r"--[a-z-]+", rest)) <= set(re.findall(r"--[a-z-]+", run(f"{command} --help").stdout))


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_completes(command):
    text = run(f"{command} --help").stdout
    assert f"\n  ergodic {command} " in text
    complete = f"source {ROOT}/drivers/completion.bash; COMP_WORDS=(ergodic {{}}); COMP_CWORD={{}}; _ergodic ergodic; "
    assert shell(complete.format(command[:3], 1) + "echo ${COMPREPLY[@]}").split() == [command]
    assert shell(complete.format(f"{command} --js", 2) + "echo ${COMPREPLY[@]}").split() == ["--json"]
