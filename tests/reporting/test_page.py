import io
import shutil
from dataclasses import replace

import matplotlib.image
import pytest
from builders import lattice
from playwright.sync_api import sync_playwright

import lissom

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
HOSTILE = "<script>alert(1)<!--"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=path, args=[*QUIET, "--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test on any error, dialog or request for anything else."""
    page, faults = browser.new_page(), []

    def open_file(file, width=1200):
        page.on("request", lambda one: one.url != file.as_uri() and faults.append(one.url))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(file.as_uri())
        return page

    page.on("console", lambda one: one.type == "error" and faults.append(one.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield open_file
    page.close()
    assert faults == []


def cartoon(page, place=0):
    return matplotlib.image.imread(io.BytesIO(page.locator(".viewer").nth(place).screenshot()))[
        ..., :3
    ]


def inked(picture):
    return (picture.std(-1) > 0.05).mean()


def test_the_viewer_draws_and_a_click_changes_the_frame(visit, ensemble, tmp_path):
    page = visit(ensemble.save(tmp_path / "run") / "report.html")
    before = cartoon(page)
    assert inked(before) > 0.02 and "tens of nanoseconds" in page.inner_text("#meaning")
    far = int(ensemble.table["rmsd"].argmax())
    x, y = page.evaluate(
        "k => { const c = charts.components, s = c.spec.series[0]; "
        "return [c.x(s.x[k]), c.y(s.y[k])]; }",
        far,
    )
    page.locator("#components canvas").click(position={"x": x, "y": y})
    assert page.inner_text("#caption").startswith(
        f"Frame {far} · rmsd {ensemble.table['rmsd'][far]:g}"
    )
    assert abs(cartoon(page) - before).mean() > 0.003
    page.check("#overlay")
    assert inked(cartoon(page)) > 1.2 * inked(before)
    page.click("#play")
    page.wait_for_function("k => document.getElementById('slider').value != k", arg=far)


def test_names_stay_text_and_a_narrow_page_with_a_reference_fits(visit, ubiquitin, tmp_path):
    dimer = lattice(ubiquitin, (2, 1, 1))
    residues = tuple(
        one._replace(chain={"C0": "</script>", "C1": "=cmd()"}[one.chain]) for one in dimer.residues
    )
    dimer = replace(dimer, residues=residues, source=f"{HOSTILE}.pdb")
    file = lissom.report(lissom.sample(dimer, 8), tmp_path, lissom.sample(dimer, 5, seed=1))
    page = visit(file, 380)
    assert (
        page.inner_text("h1") == HOSTILE and page.evaluate("data.residues[0]") == "MET </script>:1"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert "reference 5" in page.inner_text("#facts") and inked(cartoon(page, 1)) > 0.01


def test_one_frame_of_three_residues_and_the_notebook_view(visit, ubiquitin, tmp_path):
    view = lissom.sample(ubiquitin.take([0, 1, 2]), 1)._repr_html_()
    (file := tmp_path / "notebook.html").write_text(
        f'<meta charset="utf-8"><link rel="icon" href="data:,">{view}', "utf-8"
    )
    assert visit(file).frames[1].inner_text("#caption").startswith("Frame 0")
