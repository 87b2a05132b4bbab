"""Mermaid itself, in a browser, parses and draws what `to_mermaid` writes."""

import pytest
from playwright.sync_api import sync_playwright

from regtree import RegressionTree, RegtreeError
from tests.outputs.reading_svg import of_class, texts
from tests.support import (
    AWKWARD_LABELS,
    AWKWARD_NAMES,
    KINDS,
    grown,
    node_package,
    program,
    random_tree,
)

MARKUP = [
    *("end", "direction LR", "a --> b", "a|b", "%% c", "%%{init: {}}%%", "#35;", "style a:#f;"),
    *("*a* **b**", "_a_ __b__", "`a`", "~~a~~", "[a](b)", "# a", "- a", "1. a", "1) a", "---"),
    *("<b>x</b>", "<br>", "$$x^2$$", "fa:fa-user", "www.a.org", "a\\nb", "a@{b}"),
]

DRAW = """async text => {
    document.body.innerHTML = (await mermaid.render("tree", text)).svg;
    const seen = text => text.replaceAll("\\u2060", "");  // the word joiner has no width
    const read = selector => [...document.querySelectorAll(selector)].map(element => (
        {text: seen(element.textContent), top: element.getBoundingClientRect().top}));
    return {boxes: read("g.node"), edges: read("g.edgeLabel")};
}"""


def unwrapped(*lines):
    """Mermaid breaks lines where it likes, so only what is not a space is compared."""
    return "".join("".join(lines).split())


@pytest.fixture(scope="module")
def page():
    script = node_package("mermaid") / "dist" / "mermaid.min.js"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.add_script_tag(path=script)
        yield page


def drawn(page, tree, kind, **options):
    return [
        unwrapped(each["text"]) for each in page.evaluate(DRAW, tree.to_mermaid(**options))[kind]
    ]


def test_names_levels_titles_and_units_are_drawn_as_typed(page):
    for name in [*AWKWARD_NAMES, *MARKUP]:
        tree = RegressionTree(max_depth=1).fit({name: [name, "z"]}, [0, 5])
        root, *leaves, notes = drawn(page, tree, "boxes", title=name, unit=name)
        assert root.startswith(unwrapped("#0", name, "2.5", name, "2 rows")), name
        assert any(unwrapped("5", name, "1 row") in leaf for leaf in leaves), name
        assert notes.startswith(unwrapped(name)), name
        assert unwrapped(name) in drawn(page, tree, "edges"), name


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_it_says_what_the_svg_says(page, seed):
    tree, X, _ = random_tree(seed, labels=AWKWARD_LABELS)
    options = {"highlight": X[0], "direction": ["top-down", "left-right"][seed % 2]}
    svg = tree.to_svg(**options)
    boxes = [unwrapped(lines[-1], *lines[:-1]) for lines in map(texts, of_class(svg, "node"))]
    assert sorted(drawn(page, tree, "boxes", **options))[: len(boxes)] == sorted(boxes)
    edges = filter(None, drawn(page, tree, "edges", **options))
    assert sorted(edges) == sorted(unwrapped(*texts(each)) for each in of_class(svg, "condition"))


def test_aligned_leaves_stand_in_a_row(page):
    text = grown(range(4), [0, 1, 10, 100]).to_mermaid(align_leaves=True)
    leaves = [box for box in page.evaluate(DRAW, text)["boxes"] if "1 row, 25%" in box["text"]]
    assert len(leaves) == 4 and len({round(leaf["top"]) for leaf in leaves}) == 1


def test_the_largest_text_that_is_written_is_one_that_mermaid_draws(page):
    tree = grown(range(64), range(64))
    spare = 50_000 - len(tree.to_mermaid(max_depth=None, title="a"))
    assert len(drawn(page, tree, "boxes", max_depth=None, title="a" * (1 + spare))) == 128
    with pytest.raises(RegtreeError, match="over 50,000 characters"):
        tree.to_mermaid(max_depth=None, title="a" * (2 + spare))
