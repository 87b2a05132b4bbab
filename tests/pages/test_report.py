import random
import re
import shutil
import sys
import zipapp
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeRegressor

from regtree import RegressionTree, from_sklearn, read_table
from regtree.api.estimator import holding
from regtree.model.nodes import Branch, Fit, Leaf
from regtree.model.schema import Feature, Schema
from regtree.model.splits import Cut
from regtree.model.tree import Tree
from regtree.outputs import report
from tests.pages.browsing import (
    SCREENS,
    answer_for,
    boxes_in_view,
    cells,
    check_readable,
    held,
    is_in_view,
    numbers,
    pairs,
    settle,
)
from tests.support import PENGUINS, ROOT, chain, column, grown, outside, program, regtree, run

OUTLINE = "box => getComputedStyle(box).outline"


@pytest.fixture(scope="module")
def large():
    """A tree of 5,000 leaves, with its report."""
    rng = random.Random(0)
    tree = grown(range(5000), [x + rng.random() for x in range(5000)])
    return tree, tree.to_html()


def test_any_of_5000_leaves_is_reached_by_clicks(opened, large):
    tree, html = large
    page = opened(html)
    assert tree.n_leaves_ == 5000
    assert page.locator(".box").count() < 40
    *branches, leaf = tree.model_.steps([3333.0])
    for path in branches:
        if page.get_attribute(f"#node-{path.number}", "aria-expanded") == "false":
            page.click(f"#node-{path.number}")
    page.click(f"#node-{leaf.number}")
    facts = pairs(page, "#node-facts")
    [rule] = [rule for rule in tree.rules() if rule.node == leaf.number]
    assert facts["rule"] == "3332.5 <= Feature0 < 3333.5"
    assert numbers(facts["prediction"]) == pytest.approx([rule.fit.value], abs=0.5)
    page.click("#node-0 .sign")
    assert page.locator(".box").count() == 1


def test_the_keyboard_reaches_the_end_of_a_chain(opened):
    tree = chain()
    page = opened(tree.to_html())
    page.press("#open-all", "Enter")
    page.press("#diagram", "End")
    last = tree.n_nodes_ - 1
    assert page.inner_text("#node-name") == f"Node {last}"
    assert is_in_view(page, f"#node-{last}")
    for key in "Home", "ArrowLeft":
        page.keyboard.press(key)
    assert page.locator(".box").count() == 1
    for key in "ArrowRight", "ArrowDown":
        page.keyboard.press(key)
    assert page.inner_text("#node-name") == "Node 1"
    assert is_in_view(page, "#node-1")


def test_the_tree_zooms_in_proportion_and_is_dragged(opened, large):
    page = opened(large[1])

    def width():
        return page.locator("#node-0").bounding_box()["width"]

    before = width()
    for _ in range(40):  # a small pinch on a trackpad
        page.dispatch_event("#diagram", "wheel", {"deltaY": -1, "ctrlKey": True})
    assert 1.05 < width() / before < 1.2
    for _ in range(3):
        page.click("#zoom-in")
    page.hover("#node-0")
    box, boxes = page.locator("#node-0").bounding_box(), page.locator(".box").count()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 - 60, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    assert page.locator("#node-0").bounding_box()["x"] == pytest.approx(box["x"] - 60, abs=2)
    assert page.locator(".box").count() == boxes


def test_a_pinch_magnifies_the_tree_and_leaves_it_in_place(browser, tree):
    page = browser.new_page(is_mobile=True, has_touch=True, viewport={"width": 390, "height": 800})
    page.set_content(tree.to_html())
    settle(page)
    pane = page.locator("#diagram").bounding_box()
    x, y = pane["x"] + pane["width"] / 2, pane["y"] + 100
    place = "document.getElementById('diagram').scrollLeft"
    before, session = page.evaluate(place), page.context.new_cdp_session(page)
    for step in range(20, 100, 10):
        fingers = [{"x": x - step, "y": y}, {"x": x + step, "y": y}]
        kind = "touchStart" if step == 20 else "touchMove"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("() => visualViewport.scale > 1.5")  # the zoom lags behind the fingers
    assert page.evaluate(place) == pytest.approx(before, abs=10)
    page.close()


def test_the_leaves_sort_and_lead_to_the_tree(opened, table):
    tree = RegressionTree(pruning=None).fit(table.X, table.y)
    page = opened(tree.to_html(unit="$"))
    page.locator("#leaves td").last.scroll_into_view_if_needed()
    heading = page.locator("#leaves th button", has_text="prediction")
    heading.click()
    heading.click()
    assert page.evaluate("document.getElementById('leaves-pane').scrollTop") == 0
    page.click("#all-leaves")
    names, *rows = cells(page, "#leaves")
    assert names == ["node", "prediction", "training RMSE", "rows", "rule"]
    values = sorted((rule.fit.value for rule in tree.rules()), reverse=True)
    assert [numbers(row[1])[0] for row in rows] == pytest.approx(values, abs=0.5)
    page.locator("#leaves td button").first.click()
    assert pairs(page, "#node-facts")["rule"] == rows[0][-1]
    assert is_in_view(page, f"#node-{rows[0][0]}")


def test_names_and_labels_stay_text(opened):
    names = ["</script><img src=x>", "__proto__", "{viewer}<!--"]
    labels = ["<img src=x onerror=alert(1)>", "__proto__", "</script>"]
    X = [dict(zip(names, (labels[i % 3], i // 3 % 2, i // 6))) for i in range(12)]
    tree = RegressionTree(pruning=None).fit(X, list(range(12)))
    page = opened(tree.to_html((X, list(range(12))), title="</title><img src=x>&lt;"))
    assert page.title() == page.inner_text("h1") == "</title><img src=x>&lt;"
    assert page.locator("#fields span").all_text_contents() == names
    for target in 0, 4, 11:
        assert float(answer_for(page, X[target])["prediction"]) == target
    page.click("#open-all")
    assert page.locator("img").count() == 0


def test_imported_and_handmade_trees_have_reports(opened):
    X, y = column(range(20)), [x // 5 for x in range(20)]
    page = opened(from_sklearn(DecisionTreeRegressor().fit(X, y), ["x"]).to_html((X, y)))
    assert float(answer_for(page, {"x": 9.5})["prediction"]) == 1
    assert [row[0] for row in cells(page, "#errors")] == ["RMSE on", "its training rows"]
    assert "no held-out error" in page.inner_text("#remarks")

    root = Branch(Fit.of(2.0), Cut(0, 1.0, 0, False), (Leaf(Fit.of(1.0)), Leaf(Fit.of(3.0))))
    page = opened(holding(Tree(root, Schema((Feature("x"),))), {}).to_html())
    assert answer_for(page, {"x": 4}) == {"prediction": "3", "node": "2"}
    assert cells(page, "#leaves")[0] == ["node", "prediction", "rule"]
    assert page.is_hidden("#errors")


def test_a_leaf_of_the_users_own_kind_is_routed_but_not_evaluated(opened):
    class Square:
        def predict(self, row):
            return row[0] ** 2

        def __str__(self):
            return "x squared"

    tree = grown([1, 2], [1, 4])
    leaves = tuple(Leaf(replace(leaf.fit, prediction=Square())) for leaf in tree.model_.leaves)
    root = Branch(tree.root_.fit, tree.root_.split, leaves)
    page = opened(holding(tree.model_.with_root(root), {}).to_html())
    answer = answer_for(page, {"Feature0": 3})
    assert (answer["node"], answer["prediction"]) == ("2", "Only Python can evaluate x squared")


def test_it_is_readable_on_any_screen(opened, tree, table):
    page = opened(tree.to_html(table))
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        check_readable(page)


def printed(page, path):
    """Each piece of text in the page as a PDF: its sheet, its size in points, and itself."""
    page.pdf(path=path, format="A4")
    xml = run(program("pdftohtml"), "-xml", "-stdout", "-i", "-zoom", "3", path)
    document = ElementTree.fromstring(xml)
    sizes = {font.get("id"): int(font.get("size")) / 3 for font in document.iter("fontspec")}
    return [
        (sheet.get("number"), sizes[text.get("font")], "".join(text.itertext()))
        for sheet in document.iter("page")
        for text in sheet.iter("text")
    ]


@pytest.mark.parametrize("action", ["#zoom-out", "#row button", "#open-all"])
def test_on_paper_no_text_is_under_six_points_and_no_box_is_cut(opened, table, tmp_path, action):
    tree = RegressionTree(max_depth=3 if action == "#zoom-out" else 7).fit(table.X, table.y)
    page = opened(tree.to_html(table, labels={"flipper_length_mm": "flipper" * 20}))
    page.click(action)
    texts = printed(page, tmp_path / "report.pdf")
    assert min(size for _, size, _ in texts) >= 6
    numbered = Counter(sheet for sheet, _, text in texts for _ in re.findall(r"#\d", text))
    sized = Counter(sheet for sheet, _, text in texts if "·" in text)
    assert numbered == sized
    assert numbered.total() == page.locator(".box").count()
    page.set_viewport_size({"width": 680, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate("""[...document.querySelectorAll("html, #diagram, .scroller")]
        .every(part => part.scrollWidth <= part.clientWidth + 1)""")
    assert page.evaluate("""[...document.querySelectorAll("#diagram, .scroller")]
        .every(part => part.scrollHeight <= part.clientHeight + 1)""")


def test_the_default_tree_fits_its_pane_and_a_click_on_the_root_closes_nothing(opened, tree, table):
    page = opened(tree.to_html(table))
    page.click("#node-0")
    assert boxes_in_view(page) == tree.n_nodes_


def test_open_all_never_leaves_a_blank_pane(opened):
    page = opened(grown(range(512), range(512)).to_html())
    page.click("#open-all")
    assert page.locator(".box").count() == 1023
    assert is_in_view(page, "#node-0")
    assert boxes_in_view(page) >= 5


def test_a_long_equation_leaves_the_interval_in_view(opened):
    rng = random.Random(0)
    X = [{f"measurement_{i}": rng.random() for i in range(30)} for _ in range(100)]
    y = [sum(row.values()) + rng.random() for row in X]
    tree = RegressionTree(leaf="ols", max_depth=0).fit(X, y).calibrated(X, y)
    page = opened(tree.to_html((X, y)))
    page.click("#leaves td button")
    expect(page.locator("#node-facts dd", has_text="from the prediction")).to_be_in_viewport(
        ratio=1
    )


def test_it_follows_dark_mode_but_not_on_paper(opened, tree):
    page = opened(tree.to_html(), color_scheme="dark")
    background = "getComputedStyle(document.querySelector('section')).backgroundColor"
    assert max(numbers(page.evaluate(background).replace(",", " "))) < 60
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_the_selection_shows_in_forced_colours(opened, tree):
    page = opened(tree.to_html(), forced_colors="active")
    page.click("#node-2")
    looks = {page.locator(f"#node-{node}").evaluate(OUTLINE) for node in (1, 2, 3)}
    assert len(looks) == 3  # on the path, selected, and neither


def test_a_node_with_no_room_for_its_plot_shows_one_from_above(opened, table, monkeypatch):
    monkeypatch.setattr(report, "MOST_BYTES", 0)
    page = opened(RegressionTree(max_depth=1).fit(table.X, table.y).to_html(table))
    page.click("#node-2")
    expect(page.locator("#node-plot")).to_contain_text("no room for a plot of node 2")
    expect(page.locator("#node-plot")).to_contain_text("at node 0")


def test_without_data_it_cannot_tell_tables_that_give_the_same_tree_apart():
    def html(x, y, with_data):
        return grown(x, y, max_depth=1).to_html((column(x), y) if with_data else None)

    one = [1, 2, 4, 6, 7, 8], [0, 1, 2, 20, 21, 22]
    other = [-5, 0, 4, 6, 50, 90], [2, 1, 0, 22, 20, 21]
    assert html(*one, with_data=False) == html(*other, with_data=False)
    assert html(*one, with_data=True) != html(*other, with_data=True)


def test_both_pages_come_from_a_zip_file_under_another_name(tmp_path):
    copy = tmp_path / "app" / "addon" / "trees"
    shutil.copytree(ROOT / "regtree", copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy.parent / "__init__.py").touch()
    (tmp_path / "app" / "__main__.py").write_text(
        "from addon.trees import RegressionTree\n"
        "from addon.trees.command.explorer import page_files\n"
        "print(RegressionTree().fit([[1], [2]], [0, 5]).to_html(), *page_files().values())"
    )
    zipapp.create_archive(tmp_path / "app", tmp_path / "app.pyz")
    printed = run(sys.executable, "-I", "-S", "-X", "utf8", tmp_path / "app.pyz")
    assert printed.count("class Diagram") == 2


def test_the_command_writes_it(tmp_path):
    path = tmp_path / "report.html"
    for options, has_plots in ([], False), (["--with-data"], True):
        regtree("fit", PENGUINS, "--target", "body_mass_g", "--max-depth", 2, "-o", path, *options)
        assert bool(held(path.read_text("utf-8"))["plots"]) == has_plots


def test_with_data_even_an_unpruned_tree_stays_under_a_megabyte():
    table = read_table(outside("more/puma8nh.csv"))
    html = RegressionTree(pruning=None).fit(table.X, table.y).to_html(table)
    assert len(html.encode()) < 1_000_000


def test_printing_takes_every_leaf(opened):
    page = opened(grown(range(150), range(150)).to_html())
    assert len(cells(page, "#leaves")) == 1 + 100
    page.pdf()
    assert len(cells(page, "#leaves")) == 1 + 150


def test_a_book_of_claims_has_its_constraints_events_and_exposure_in_words(opened):
    given = {"ordered": {"size": ["S", "L"]}, "monotonic_cst": {"size": 1}}
    tree = RegressionTree(leaf="poisson", max_depth=1, **given)
    page = opened(tree.fit({"size": [*"SSLL"]}, [0, 1, 2, 3], exposure=[1, 2, 1, 0.5]).to_html())
    facts = pairs(page, "#facts")
    assert (facts["Never falls with"], facts["Order"]) == ("size", "size: S < L")
    assert facts["Parameters"] == "leaf='poisson', max_depth=1"
    assert "its deviance is" in page.inner_text("#summary")
    columns = [row[4:6] for row in cells(page, "#leaves")]
    assert columns == [["events", "exposure"], ["1", "3"], ["5", "1.5"]]
