"""The report as a browser draws it."""

import json
import shutil
from urllib.parse import quote

import h5py
import pytest
from browser import CHROMIUM, Browser
from support import ROOT, SOLVERS, flip, mirror, report, task, write

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is absent")

RED, GREEN = [255, 65, 54], [46, 204, 64]


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(chromium):
    yield chromium
    assert chromium.complaints() == []


def run(name="run.h5", solvers="solvers.py", *options, **more):
    report("run", "tasks", "--solvers", solvers, "-o", name, *options, **more)
    return name


def show(page, *runs, fragment=""):
    report("report", *runs, "-o", "page.html")
    page.open("page.html", fragment)


def search(page, text):
    page.do(
        f"const box = byId('search'); box.value = {json.dumps(text)};"
        "box.dispatchEvent(new Event('input'))"
    )


def colours(page, caption, *points):
    """Of the chosen task's first grid with this caption, at shares of its width and height."""
    return page.value(f"""(() => {{
        const canvas = document.querySelector('#detail canvas[aria-label^="{caption}"]');
        const pen = canvas.getContext("2d", {{willReadFrequently: true}});
        const all = pen.getImageData(0, 0, canvas.width, canvas.height).data;
        return {json.dumps(points)}.map(([x, y]) => {{
          const at = Math.floor(y * canvas.height) * canvas.width + Math.floor(x * canvas.width);
          return [...all.slice(4 * at, 4 * at + 3)];
        }});
    }})()""")


def test_a_run_on_two_ranks_has_every_section(page):
    # Mirrored, the first demo is right but for its first cell, which should be green.
    near = task(mirror)
    near["train"][0]["output"][0][0] = 3
    write("tasks/near.json", near)
    show(page, run("run.h5", "solvers.py", "--profile", ranks=2))
    assert page.texts(".tile b")[:4] == ["2", "2", "2", "2"]
    assert page.texts(".row .id") == ["flip", "mirror", "near", "other"]
    assert page.texts(".row .pill") == ["right", "right", "unsolved", "unsolved"]
    assert page.texts("#detail pre") == ["def solve_flip(I):\n    return hmirror(I)"]
    assert colours(page, "answer", [0.25, 0.25]) == [[0, 0, 0]]
    assert "vmirror" in page.texts("#time .bars .cut")
    assert page.texts("#time h3")[0] == "By phase, summed over 2 ranks"
    assert len(page.texts("#progress svg")) == 2

    assert page.texts(".miss .id") == ["near"]
    page.click(".miss")
    assert page.texts("#detail .id") == ["near"]
    assert "1 of 4 cells differ" in page.texts("#detail h4")[0]
    wrong, its_dot, right = colours(page, "difference", [0.08, 0.08], [0.25, 0.25], [0.75, 0.75])
    assert (wrong, its_dot) == (RED, GREEN)
    assert min(right) > 200

    page.do("""const lanes = document.querySelector('#timeline canvas');
        const box = lanes.getBoundingClientRect();
        for (let x = 65; x < box.width; ++x) {
          lanes.dispatchEvent(
              new MouseEvent('mousemove', {clientX: box.left + x, clientY: box.top + 40}));
          if (document.querySelector('#tip').textContent.includes('start-up')) break;
        }""")
    assert page.texts("#tip")[0].startswith("rank 1 on ")
    assert page.texts("#tip")[0].splitlines()[2].startswith("start-up")

    page.click("#filters button", "unsolved")
    assert page.texts(".row .id") == ["near", "other"]
    page.do("byId('list').dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown'}))")
    assert page.texts("#detail .id") == ["other"]
    page.click("#filters button", "all")
    search(page, "HMIRROR")
    assert page.texts(".row .id") == ["flip"]
    search(page, "nothing has this")
    assert page.texts("#rows") == ["No task matches."]


def test_two_runs_show_what_was_gained_lost_and_slowed(page):
    write("first.py", "def solve_flip(I):\n    return hmirror(I)\n")
    write("second.py", "def solve_mirror(I):\n    return vmirror(I)\n")
    for name, seconds in (
        (run("a.h5", "first.py"), [1, 1, 1]),
        (run("b.h5", "second.py"), [1, 1, 3]),
    ):
        with h5py.File(name, "r+") as file:
            file["tasks"]["seconds"] = seconds
    show(page, "a.h5", "b.h5")
    changes = [page.texts(f"#{kind} button") for kind in ("gained", "lost", "slowed", "quickened")]
    assert changes == [["mirrorunsolved → right"], ["flipright → unsolved"], ["other1 s → 3 s"], []]
    page.click("#lost button")
    assert "def solve_flip(I):\n    return hmirror(I)" in page.texts("#detail pre")


@pytest.mark.parametrize(
    "job", [("solve", "--evaluations", "2k"), ("evolve", "--library", "lib", "--generations", 2)]
)
def test_a_search_shows_both_attempts_and_their_programs(page, job):
    report(job[0], "tasks", "--solvers", "solvers.py", *job[1:], "-o", "found.h5")
    show(page, "found.h5", fragment="#task=mirror")
    assert page.texts("#detail .id") == ["mirror"]
    assert "Test 1attempt 1 is right" in page.texts("#detail h4")
    assert {"attempt 1 2×2", "attempt 2 2×2"} <= set(page.texts("#detail figcaption"))
    first = page.texts("#detail pre")
    page.click(".tabs button", "Program of attempt 2")
    assert page.texts("#detail pre") != first
    assert page.value("document.querySelectorAll('#progress path').length") >= 4


def test_an_answer_has_its_confidence_and_each_step_its_sentence_and_picture(page):
    def redden(grid):
        return [[2 if cell == 1 else cell for cell in row[::-1]] for row in grid]

    write("tasks/red.json", task(redden, tests=[[[1, 3]]]))
    write("red.py", "def solve(I):\n    x1 = vmirror(I)\n    O = replace(x1, 1, 2)\n    return O\n")
    job = report("solve", "tasks", "--solvers", "red.py", "--evaluations", 0, "-o", "found.h5")
    show(page, "found.h5", fragment="#task=red")
    assert page.texts(".confidence") == [
        f"Confidence: {job['confidences']['red'][0][0]:.0%} and 0%"
    ]
    assert page.texts(".steps p") == [
        "Let flipped be the input flipped left to right.",
        "The output is flipped, with blue turned into red.",
    ]
    page.do("document.querySelector('.steps').scrollIntoView()")
    assert colours(page, "grid 1x2", [0.25, 0.5], [0.75, 0.5]) == [GREEN, [0, 116, 217]]
    page.do("byId('order').value = 'Surest first'; byId('order').dispatchEvent(new Event('input'))")
    assert page.texts(".row .id")[0] == "red"


def test_the_calibration_curve_has_a_point_for_each_bin_with_answers(page):
    report("solve", "tasks", "--solvers", "solvers.py", "--evaluations", 0, "-o", "found.h5")
    with h5py.File("found.h5", "r+") as file:
        # The first attempts of `flip` and `mirror` are right, and nothing else is.
        file["answers"]["confidence"] = [0.9, 0.1, 0.5, 0, 0.5, 0.1]
    show(page, "found.h5")
    assert "Confidence" in page.texts("nav a")
    titles = ["0 of 2 answers right", "1 of 2 answers right", "1 of 1 answer right"]
    assert page.texts("#calibration circle") == titles
    places = "[...document.querySelectorAll('#calibration circle')].map((c) => c.cy.baseVal.value)"
    assert page.value(places) == [230, 120, 10]
    assert "the calibration error is 0.060" in page.texts("#calibration-note")[0]
    assert page.texts("#calibration td")[8:12] == ["40 to 60%", "2", "50.0%", "50.0%"]


def test_the_results_of_the_first_release_open_without_confidences(page):
    shutil.copy(ROOT / "tests/cli/released/0.1.0/solve.h5", "old.h5")
    show(page, "old.h5", fragment="#task=fill_closed_pens")
    assert page.texts(".confidence") == [] and "Confidence" not in page.texts("nav a")
    assert page.texts(".steps p")[0] == "Let x1 be the cells of the input that are not black."


def test_hostile_text_stays_text(page):
    attack = "</script><img src=x onerror=alert(1)><!--<script>&amp;\"'/*SCRIPT*/"
    write(
        "tasks/bundle.json", {attack: task(flip), "__proto__": task(flip), "a\u202eb": task(flip)}
    )
    solvers = write(
        "<b>.py", SOLVERS.replace("return hmirror", f"# {attack}\x1b\n    return hmirror")
    )
    show(page, run("<i>.h5", solvers), fragment="#task=" + quote(attack, safe=""))
    assert page.texts(".row .id")[:3] == [attack, "__proto__", "a\\u202eb"]
    assert page.texts("#detail .id") == [attack]
    assert f"# {attack}\\x1b\n" in page.texts("#detail pre")[0]
    assert page.value("document.title").startswith("<i>.h5")
    assert page.value("document.querySelectorAll('img, script, h1 i, h4 b').length") == 2


def test_a_thousand_tasks_draw_only_what_is_in_view(page):
    grid = [[(i * j) % 10 for j in range(20)] for i in range(1, 5)]
    write("tasks/many.json", {f"t{n:04}": task(mirror, demos=[grid]) for n in range(997)})
    show(page, run())
    assert page.texts("#filters button")[0] == "all1,000"
    page.do("byId('list').scrollTop = 1e6")
    assert page.texts(".row .id")[-1] == "t0996"
    assert page.value("document.querySelectorAll('canvas').length") < 100
    assert page.value("document.querySelectorAll('*').length") < 1000


def test_a_file_without_grids_or_timeline_shows_the_rest(page):
    with h5py.File(run(), "r+") as file:
        for name in ("grids", "grid_cells", "timeline"):
            del file[name]
    show(page, "run.h5")
    assert "without the tasks' grids" in page.texts(".warning")[0]
    assert page.texts("#detail figcaption") == ["answer 2×2"]
    assert page.texts("#timeline-card") == ["This file has no timeline."]
