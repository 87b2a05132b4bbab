import http.client
import shlex
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from regtree import RegressionTree, load, read_table
from regtree.front.explorer import Explorer, Request, SupersededError
from tests.support import PENGUINS, ROOT, program, random_tree, regtree

TARGET = "<img src=x>mass"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "some birds.csv"
    path.write_text(
        PENGUINS.read_text().replace("body_mass_g", TARGET).replace("species", "<b>species")
    )
    words = [
        sys.executable,
        "-m",
        "regtree",
        "explore",
        path,
        "--target",
        TARGET,
        "--ignore",
        "year",
        "--no-browser",
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        yield server.stdout.readline().split()[2]
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, address):
    page, strays = browser.new_page(), []
    page.on(
        "request",
        lambda request: (
            request.url.startswith((address, "data:", "blob:")) or strays.append(request.url)
        ),
    )
    page.on("pageerror", lambda error: strays.append(error))
    page.goto(address)
    settle(page)
    yield page
    page.close()
    assert not strays


def settle(page, state="ready"):
    expect(page.locator("body")).to_have_attribute("data-state", state, timeout=30_000)


def test_the_controls_redraw_everything_and_the_command_gives_the_same_tree(page, tmp_path):
    page.select_option("[name=leaf]", "median")
    page.locator("#max_depth-slider").fill("2")
    page.fill("[name=min_samples_leaf]", "20")
    page.select_option("[name=feature]", "bill_depth_mm")
    settle(page)
    assert page.locator("#diagram .leaf").count() == int(page.inner_text("#leaves")) == 4
    assert "against bill_depth_mm" in page.text_content("#fit")
    assert 0 < float(page.inner_text("#training")) < float(page.inner_text("#held_out"))
    assert page.locator("img, b").count() == 0
    assert regtree(*shlex.split(page.inner_text("#command"))[1:]).stdout == page.text_content(
        "#rules"
    )
    for link, name in ("#model-link", "tree.json"), ("#diagram-link", "tree.svg"):
        with page.expect_download() as download:
            page.click(link)
        download.value.save_as(tmp_path / name)
    assert load(tmp_path / "tree.json").to_svg() == (tmp_path / "tree.svg").read_text()


def test_a_bad_value_gets_a_message_beside_its_control(page):
    page.fill("[name=min_gain]", "-3")
    settle(page, "problem")
    assert "0 or more" in page.inner_text("#min_gain-problem")
    page.fill("[name=min_gain]", "1e7")
    settle(page)
    assert page.inner_text("#min_gain-problem") == ""


def test_a_slow_answer_never_replaces_a_newer_one(page):
    held = []
    page.route("**/view?*max_depth=3*", lambda route: held.append(route))
    page.fill("[name=max_depth]", "3")
    settle(page, "busy")
    page.fill("[name=max_depth]", "1")
    settle(page)
    held[0].continue_()
    page.wait_for_timeout(500)
    assert page.inner_text("#leaves") == "2"


def test_the_diagram_zooms_and_pans(page):
    def view():
        return [float(number) for number in page.get_attribute("#diagram svg", "viewBox").split()]

    whole = view()
    page.click("#zoom-in")
    zoomed = view()
    page.hover("#diagram")
    page.mouse.down()
    page.mouse.move(400, 500)
    page.mouse.up()
    assert view()[2] == zoomed[2] < whole[2]
    assert view()[0] != zoomed[0]
    page.click("#zoom-fit")
    assert view() == whole


@pytest.mark.parametrize("font", [None, "DejaVu Sans", "monospace"])
def test_text_fits_its_box_in_a_real_browser(browser, font):
    page = browser.new_page()
    for seed in 1, 3, 5:
        names = (
            "WIDE NAME " * 9,
            "床面積の合計" * 5,
            "illicit_little_list",
            "Mäßig Ωμέγα Ширина",
            "m" * 40,
        )
        page.set_content(random_tree(seed, names=names)[0].to_svg(font=font))
        spills = page.evaluate("""[...document.querySelectorAll(".node > text, .condition > text")]
            .filter(text => text.getBBox().width > text.parentNode.firstChild.getBBox().width - 2)
            .map(text => text.textContent)""")
        assert spills == []


def test_the_server_answers_only_its_own_page(address):
    url = urlsplit(address)

    def status(path, host=url.netloc):
        connection = http.client.HTTPConnection(url.netloc)
        connection.request("GET", path, headers={"Host": host})
        return connection.getresponse().status

    assert (url.hostname, status(url.path), status(url.path, host="elsewhere.example")) == (
        "127.0.0.1",
        200,
        403,
    )
    assert {
        status(path)
        for path in ("/", "/view", url.path + "server.py", url.path + "../../__init__.py")
    } == {404}


def test_a_superseded_fit_is_abandoned():
    table = read_table(PENGUINS, "body_mass_g")
    explorer = Explorer(table, RegressionTree().get_params(), [])
    earlier = Request(explorer.latest, "page")
    explorer.view({"page": "page", "leaf": "mean", "max_depth": "1"})
    with pytest.raises(SupersededError):
        RegressionTree().fit(table.X, table.y, watcher=earlier)
