import http.client
import random
import socket
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from regtree import RegressionTree, RegtreeError, cross_validate, load, read_table, tune
from regtree.command.explorer import Server, answers, controls, serve
from regtree.command.explorer.answers import Explorer, SupersededError
from tests.pages.browsing import (
    HOLD_BACK,
    PATIENCE,
    SCREENS,
    boxes_in_view,
    cells,
    check_readable,
    exploring,
    finish,
    numbers,
    pairs,
    run_in_clone,
    settle,
    watched_page,
)
from tests.support import PENGUINS, ROOT, node_package, random_tree, run

TARGET = "<img src=x>mass"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "some birds.csv"
    text = PENGUINS.read_text().replace("body_mass_g", TARGET)
    path.write_text(text.replace("species", "<em>species"))
    with exploring(path, "--target", TARGET, "--ignore", "year", "--max-leaf-nodes", "4") as url:
        yield url


@pytest.fixture
def page(browser, address):
    with watched_page(browser, address) as page:
        page.goto(address)
        settle(page)
        yield page


@pytest.fixture
def claims(file):
    """A table with counts, an ordered category, and a column for each role."""
    rng, lines = random.Random(0), ["age,size,weight,client,years,claims"]
    for row in range(120):
        age, size, weight = rng.randrange(60), rng.choice("SML"), rng.choice([1, 1, 9])
        count = rng.randrange(2 + age // 10 + 3 * "SML".index(size))
        lines.append(f"{age},{size},{weight},c{row // 3},{rng.choice([0.5, 1, 2])},{count}")
    return file("\n".join(lines))


def leaves(page):
    return int(pairs(page, "#facts")["Tree"].split()[0])


def download(page, name):
    """The text that a download link leads to."""
    href = page.get_attribute(f'[download="{name}"]', "href")
    return page.evaluate("href => fetch(href).then(response => response.text())", href)


def explorer_of(table, **parameters):
    return Explorer(table, RegressionTree(**parameters).get_params(), ["regtree", "fit", "t.csv"])


def test_the_controls_redraw_everything_and_the_command_gives_the_same_tree(page):
    assert page.input_value("[name=max_leaf_nodes]") == "4"
    assert leaves(page) == 4
    page.fill("[name=max_leaf_nodes]", "")
    page.select_option("[name=leaf]", "quantile")
    page.fill("[name=quantile]", "0.8")
    page.locator("#max_depth-slider").fill("1")
    settle(page)
    assert leaves(page) == 2
    assert cells(page, "#errors")[0][0] == "pinball loss on"
    assert page.locator("img, em").count() == 0
    assert " -m regtree fit " in page.inner_text("#command")
    assert run_in_clone(page.inner_text("#command")) == download(page, "rules.txt")


def test_the_command_is_copied_and_the_downloads_are_whole(page, tmp_path):
    page.fill("[name=max_leaf_nodes]", "90")
    settle(page)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.press("#copy", "Enter")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#command")
    for link in page.locator("#downloads a").all():
        with page.expect_download() as started:
            link.press("Enter")
        started.value.save_as(tmp_path / started.value.suggested_filename)
    model = load(tmp_path / "tree.json")
    assert model.n_leaves_ == 90
    error = numbers(cells(page, "#errors")[1][1])
    assert [model.held_out_.rmse] == pytest.approx(error, rel=0.005)
    birds = read_table(PENGUINS, "body_mass_g", ignore=["year"]).X
    row = dict(zip(model.feature_names_in_, birds[0].values()))
    [shown] = [line for line in cells(page, "#leaves") if line[0] == str(*model.apply([row]))]
    assert numbers(shown[2]) == pytest.approx(*model.predict_interval([row]), abs=0.5)
    assert "RMSE is held-out error" in (tmp_path / "tree.svg").read_text()
    assert (tmp_path / "tree.svg").read_text().count('class="node leaf"') == 90
    with watched_page(page.context.browser, tmp_path.as_uri()) as report:
        for name, has_plot in ("report.html", False), ("report-with-data.html", True):
            report.goto((tmp_path / name).as_uri())
            settle(report)
            assert cells(report, "#errors") == cells(page, "#errors")
            assert cells(report, "#leaves") == cells(page, "#leaves")
            assert report.is_visible("#node-plot svg") == has_plot


def test_any_leaf_of_an_unpruned_tree_can_be_read_and_a_row_predicted(page):
    page.fill("[name=max_leaf_nodes]", "")
    page.select_option("[name=pruning]", label="none")
    settle(page)
    page.click("#all-leaves")
    number, *_, rule = cells(page, "#leaves")[-1]
    page.locator("#leaves td button").last.click()
    assert pairs(page, "#node-facts")["rule"] == rule
    expect(page.locator("#node-plot")).to_contain_text(f"at node {number}")
    page.select_option("[name=leaf]", "ols")
    page.fill("[name=max_depth]", "1")
    settle(page)
    page.click("#row button")
    page.wait_for_selector("#answer")
    answer = pairs(page, "#answer-facts")
    low, high = numbers(answer["90% interval"])
    assert low < numbers(answer["prediction"])[0] < high


def test_the_mark_falls_and_rises_with_the_held_out_error(page):
    page.fill("[name=max_leaf_nodes]", "")
    marks = []
    for depth in "1", "3", "12":
        page.locator("#max_depth-slider").fill(depth)
        settle(page)
        mark = f"this tree: {leaves(page)} leaves"
        expect(page.locator("#sizes")).to_contain_text(mark, timeout=PATIENCE)
        marks.append([float(page.get_attribute("#sizes circle", name)) for name in ("cx", "cy")])
    (x1, y1), (x2, y2), (x3, y3) = marks
    assert x1 < x2 < x3
    assert y2 > max(y1, y3) + 20  # y goes down the page


def test_a_bad_value_gets_a_message_and_nothing_stale_can_be_taken(page):
    page.fill("[name=min_gain]", "-3")
    settle(page, "problem")
    assert "0 or more" in page.inner_text("#min_gain-problem")
    assert page.locator("#downloads [href]").count() == 0
    assert page.is_disabled("#copy")
    page.fill("[name=min_gain]", "1e7")
    settle(page)
    assert page.inner_text("#min_gain-problem") == ""


def test_the_last_settings_win_when_requests_arrive_out_of_order(page):
    page.evaluate(f"() => {{ {HOLD_BACK} }}")
    page.fill("[name=max_depth]", "0")
    settle(page, "busy")
    page.fill("[name=max_depth]", "1")
    settle(page)
    assert page.evaluate("release()") == 409
    expect(page.locator("#sizes")).to_contain_text("this tree: 2 leaves", timeout=PATIENCE)
    assert (leaves(page), page.inner_text("#tree-problem")) == (2, "")
    settle(page)


def test_a_request_that_arrives_late_is_dropped_before_any_work(monkeypatch):
    explorer = explorer_of(read_table(PENGUINS, "body_mass_g"), max_depth=0)
    assert "contents" in explorer.view({"page": "a", "turn": "2"})
    assert "contents" in explorer.view({"page": "b", "turn": "1", "max_depth": "1"})
    monkeypatch.delattr(answers, "measured")
    with pytest.raises(SupersededError):
        explorer.view({"page": "a", "turn": "1", "max_depth": "2"})


def test_work_is_abandoned_for_a_later_turn_and_not_for_an_earlier_one():
    table = read_table(PENGUINS, "body_mass_g")
    explorer, tree = explorer_of(table), RegressionTree(max_depth=1)
    watcher = explorer.turn({"page": "a", "turn": "2"})
    with pytest.raises(SupersededError):
        explorer.turn({"page": "a", "turn": "1"})
    assert tree.fit(table.X, table.y, watcher=watcher).n_leaves_ == 2
    explorer.turn({"page": "a", "turn": "3"})
    with pytest.raises(SupersededError):
        tree.fit(table.X, table.y, watcher=watcher)


def test_the_address_keeps_the_settings(page):
    page.select_option("[name=leaf]", "median")
    page.fill("[name=max_leaf_nodes]", "")
    page.fill("[name=max_depth]", "1")
    settle(page)
    page.reload()
    settle(page)
    assert (page.input_value("[name=leaf]"), leaves(page)) == ("median", 2)
    assert page.input_value("[name=max_leaf_nodes]") == ""
    page.select_option("[name=leaf]", "ols")
    page.evaluate("history.back()")
    expect(page.locator("[name=leaf]")).to_have_value("median")
    settle(page)
    assert "--leaf median" in page.inner_text("#command")


def test_another_feature_changes_only_its_plot(page):
    page.click("#zoom-in")
    page.click("#node-1 .sign")
    tree = page.inner_html("#diagram")
    page.select_option("#feature", "bill_depth_mm")
    expect(page.locator("#fit")).to_contain_text("against bill_depth_mm")
    assert page.inner_html("#diagram") == tree
    assert "against bill_depth_mm" in download(page, "fit.svg")


def test_a_tree_is_fitted_once_for_all_its_outputs(monkeypatch):
    explorer = explorer_of(read_table(PENGUINS, "body_mass_g"), max_depth=1)
    explorer.view({})
    monkeypatch.delattr(answers, "measured")
    assert "against year" in explorer.answer("fit.svg", {"feature": "year"})


def test_it_is_readable_on_any_screen_with_a_picture_beside_the_controls(page):
    page.wait_for_selector("#sizes svg")
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        check_readable(page)
        for part in "#sizes circle", "#max_depth-slider":
            expect(page.locator(part)).to_be_in_viewport()


def test_a_class_sees_the_controls_both_plots_and_the_default_tree_together(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.fill("[name=max_leaf_nodes]", "")
    finish(page)
    for part in page.locator("#controls, #sizes svg, #fit svg, .box").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator("#sizes .depth").all_text_contents()[:6] == list("012345")


def test_more_depth_shows_more_boxes(page):
    page.fill("[name=max_leaf_nodes]", "")
    for depth in "2", "4", "6":
        page.locator("#max_depth-slider").fill(depth)
        settle(page)
        assert boxes_in_view(page) == 2 * leaves(page) - 1
    page.locator(".box.small").last.click()
    assert page.inner_text("#node-name") == f"Node {2 * leaves(page) - 2}"
    page.click("#open-all")
    assert page.locator(".box b").count() == 2 * leaves(page) - 1


def test_fitting_stays_in_view_until_the_last_part_is_fresh(page):
    finish(page)
    page.evaluate(f"() => {{ {HOLD_BACK.replace('max_depth=0', 'sizes.svg')} }}")
    page.fill("[name=max_depth]", "1")
    settle(page)
    page.locator("#facts").scroll_into_view_if_needed()
    expect(page.locator("#fit")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_text("Fitting…")).to_be_in_viewport()
    page.evaluate("release()")
    finish(page)
    assert "this tree: 2 leaves" in page.inner_text("#sizes")


def test_on_a_phone_a_tapped_nodes_figures_are_above_the_controls(page):
    page.set_viewport_size({"width": 390, "height": 700})
    finish(page)
    page.locator("#node-1").evaluate("box => box.scrollIntoView(false)")
    page.click("#node-1")
    facts, controls = (page.locator(part).bounding_box() for part in ("#node-facts", "aside"))
    assert 0 < facts["y"] < controls["y"] - facts["height"]
    expect(page.locator("#node-1")).to_be_in_viewport()


def test_messages_name_their_cause(browser, file):
    path = file("x,balance\n" + "\n".join(f"{x},{x - 5}" for x in range(20)))
    with watched_page(browser, "http://127.0.0.1:") as page:
        with exploring(path) as url:
            page.goto(url)
            page.select_option("[name=leaf]", "poisson")
            problem = page.locator("#tree-problem")
            expect(problem).to_contain_text("poisson leaves cannot predict balance. Line 2:")
            page.select_option("[name=leaf]", "quantile")
            page.fill("[name=quantile]", "")
            expect(problem).to_have_text("The quantile is empty.")
            page.fill("[name=quantile]", "0.9")
            finish(page)
        page.click("#node-1")
        page.click("#row button")
        page.fill("[name=max_depth]", "1")
        for place in "#node-plot", "#row-problem", "#tree-problem":
            expect(page.locator(place)).to_contain_text("server has stopped")


@pytest.mark.parametrize("leaf", ["mean", "poisson"])
@pytest.mark.parametrize("limits", [{}, {"pruning": "1se"}, {"max_depth": 2}], ids=str)
def test_the_held_out_error_is_that_of_tune(claims, leaf, limits):
    exposure = "years" if leaf == "poisson" else None
    table = read_table(claims, weights="weight", groups="client", exposure=exposure)
    given = {"leaf": leaf, "monotonic_cst": {"age": 1}, "ordered": {"size": ["S", "M", "L"]}}
    asked = {name: str(value) for name, value in limits.items()}
    summary = explorer_of(table, **given).view(asked)["overview"]["summary"]
    tree = RegressionTree(**given, **limits)
    tuning = tune(tree, table.X, table.y, {"random_state": [0]}, **table.roles)
    assert f"<b>{tuning.best.held_out_error:.3g}</b>, against" in summary


def test_the_curve_has_the_cross_validated_error_of_each_depth(claims):
    table = read_table(claims, weights="weight", groups="client")
    explorer = explorer_of(table)
    explorer.answer("sizes.svg", {})
    [curve] = explorer.curves.values()
    for depth in 0, 3:
        found = cross_validate(RegressionTree(max_depth=depth), table.X, table.y, **table.roles)
        assert curve[depth].held_out_error == pytest.approx(found.error)


def test_the_command_keeps_roles_and_constraints(browser, claims):
    options = "--leaf poisson --exposure years --weights weight --groups client --increasing age"
    with (
        exploring(claims, *options.split(), "--ordered", "size=S,M,L", "--max-depth", "3") as url,
        watched_page(browser, url) as page,
    ):
        page.goto(url)
        settle(page)
        assert page.locator("[name=leaf] option").all_text_contents() == ["poisson"]
        assert run_in_clone(page.inner_text("#command")) == download(page, "rules.txt")


@pytest.mark.parametrize(
    ("started", "shown"),
    [
        (["python", "-m", "regtree"], [sys.executable, "-m", "regtree"]),
        (["python", "-I", "trees.pyz"], [sys.executable, "-I", "trees.pyz"]),
        (["python", "/bin/regtree"], ["regtree"]),
    ],
)
def test_the_command_starts_as_the_explorer_did(monkeypatch, started, shown):
    monkeypatch.setattr(sys, "orig_argv", [*started, "explore", "t.csv"])
    monkeypatch.setattr(sys, "argv", [started[-1], "explore", "t.csv"])
    monkeypatch.setattr(controls.shutil, "which", {"regtree": "/bin/regtree"}.get)
    assert controls.launcher() == shown


def test_windows_gets_its_own_quotes(monkeypatch):
    monkeypatch.setattr(controls, "launcher", lambda: ["regtree"])
    monkeypatch.setattr(sys, "platform", "win32")
    line = controls.command_line(["fit", "C:\\my data\\t.csv", "R&D", "a b\\"], {})
    assert line == 'regtree fit "C:\\my data\\t.csv" "R&D" "a b\\\\"'


def test_a_port_in_use_is_an_error_and_windows_shares_none(monkeypatch):
    explorer = explorer_of(read_table(PENGUINS, "body_mass_g"))
    with Server(explorer, 0) as first, pytest.raises(RegtreeError, match="another --port"):
        serve(explorer, first.server_port, open_browser=False)
    monkeypatch.setattr(sys, "platform", "win32")
    with Server(explorer, 0) as server:
        assert not server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)


def test_the_server_answers_only_its_own_page(address):
    url = urlsplit(address)

    def response(path, host=url.netloc):
        connection = http.client.HTTPConnection(url.netloc)
        connection.request("GET", path, headers={"Host": host})
        return connection.getresponse()

    assert url.hostname == "127.0.0.1"
    assert "script-src 'self';" in response(url.path).headers["Content-Security-Policy"]
    assert response(url.path, host="elsewhere.example").status == 403
    for path in "/", "/view.json", url.path + "server.py", url.path + "../../__init__.py":
        assert response(path).status == 404
    for query in "node.svg?node=99", "node.svg", "view.json?turn=x", "fit.svg?feature=no":
        assert response(url.path + query).status == 400
    assert b"'oak'" in response(url.path + "view.json?leaf=oak").read()


def test_the_javascript_agrees_with_its_types():
    options = "--noEmit --strict --allowJs --checkJs --skipLibCheck --target es2022 --module es2022"
    sources = sorted((ROOT / "regtree").rglob("*.js"))
    compiler = node_package("typescript") / "bin" / "tsc"
    assert run("node", compiler, *options.split(), *sources, cwd=ROOT) == ""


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
    page.close()
