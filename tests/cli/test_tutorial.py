import json
import re
import shlex
from pathlib import Path

import numpy as np

import lissom

ROOT = Path(__file__).parents[2]


def test_the_tutorial_runs_and_what_it_says_holds(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    lines = re.findall(r"^lissom (.*)$", text, re.MULTILINE)
    assert len(lines) == 7 and [command(*shlex.split(line))[0] for line in lines] == [0] * 7
    assert all(Path(name).exists() for name in re.findall(r"`(out/\S+)`", text))
    opened, closed = (np.array(lissom.evaluate(f"out/{name}")["rmsf"]) for name in ("4ake", "1ake"))
    assert 122 <= opened.argmax() < 159 and closed[121:159].mean() < 0.5 * opened[121:159].mean()
    assert json.loads(command(*shlex.split(lines[2]), "--json")[1])["best_rmsd"][0] < 6


def test_the_docs_name_real_functions_tests_and_pages():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    code = "".join(
        file.read_text(encoding="utf-8")
        for file in [*ROOT.glob("src/**/*.py"), *ROOT.glob("tests/**/*.py")]
    )
    for page in pages:
        links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [link for link in links if not (page.parent / link).exists()] == []
    named = re.findall(
        r"`(?:[\w.]+\.)?(\w+)`",
        (ROOT / "docs" / "papers.md").read_text(encoding="utf-8").partition("## Where")[0],
    )
    assert (
        len(named) > 40
        and [name for name in named if not re.search(rf"(def|class) {name}\b", code)] == []
    )
    reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in lissom.__all__ if f"`{name}" not in reference] == []
