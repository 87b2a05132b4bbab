// The table of leaves, which sorts by any column.
/** @import { Contents, Figures, TreeNode } from "./types.js" */
import { byId, element, fill, grouped, tableRow } from "./dom.js";

/** A browser takes seconds to lay out thousands of rules, so the rest wait until asked for. */
const FIRST_LEAVES = 100;

/** The columns that sort as text. The others sort by their first number. */
const WORDS = ["rule", "equation"];

/** @type {Record<string, number>} */
const SUFFIXES = { k: 1e3, M: 1e6, B: 1e9, T: 1e12 };

/**
 * Return the first number in a figure, such as "-$1.2M to $3,400".
 * @param {string} text
 */
function numberIn(text) {
  const number = /(-?)\D*([\d.]+(?:e[-+]\d+)?)([kMBT]?)/.exec(text.replaceAll(",", ""));
  return number ? Number(number[1] + number[2]) * (SUFFIXES[number[3]] ?? 1) : 0;
}

export class LeafTable {
  /**
   * @param {Contents} contents
   * @param {(node: number) => void} onChoose
   */
  constructor({ nodes, columns }, onChoose) {
    const branches = new Set(nodes.map((node) => node.parent));
    this.leaves = nodes.filter((_, number) => !branches.has(number));
    this.columns = columns;
    this.onChoose = onChoose;
    this.most = FIRST_LEAVES;
    this.headings = this.columns.map(([key, name]) => this.heading(key, name));
    this.headings[0].ariaSort = "ascending";
    this.body = element("tbody", {});
    fill(byId("leaves"), [element("thead", {}, element("tr", {}, ...this.headings)), this.body]);
    byId("all-leaves").onclick = () => this.showAll();
    window.onbeforeprint = () => this.showAll(); // paper has no button for the rest
    this.draw();
  }

  showAll() {
    this.most = Infinity;
    this.draw();
  }

  /**
   * @param {keyof Figures} key
   * @param {string} name
   */
  heading(key, name) {
    const button = element("button", {}, name);
    const heading = element("th", { className: key }, button);
    button.onclick = () => {
      const isDescending = heading.ariaSort === "ascending";
      for (const each of this.headings) each.ariaSort = null;
      heading.ariaSort = isDescending ? "descending" : "ascending";
      this.leaves.sort((one, other) => {
        const [a, b] = [one[key] ?? "", other[key] ?? ""];
        return WORDS.includes(key) ? a.localeCompare(b) : numberIn(a) - numberIn(b);
      });
      if (isDescending) this.leaves.reverse();
      this.draw();
      byId("leaves-pane").scrollTop = 0;
    };
    return heading;
  }

  /** @param {TreeNode} leaf */
  row(leaf) {
    const [number, ...texts] = this.columns.map(([key]) => leaf[key] ?? "");
    const button = element("button", { ariaLabel: `Show node ${number} in the tree` }, number);
    button.onclick = () => this.onChoose(Number(number));
    const row = tableRow("td", [button, ...texts]);
    for (const [place, [key]] of this.columns.entries()) row.cells[place].className = key;
    return row;
  }

  draw() {
    const rows = this.leaves.slice(0, this.most).map((leaf) => this.row(leaf));
    fill(this.body, rows);
    const isWhole = rows.length === this.leaves.length;
    const count = `the first ${rows.length} of ${grouped(this.leaves.length)}`;
    byId("leaves-count").textContent = isWhole ? "" : count;
    byId("all-leaves").hidden = isWhole;
  }
}
