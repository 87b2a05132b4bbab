// The table of leaves, which sorts by any column.
/** @import { Contents, TreeNode } from "./types.js" */
import { byId, element, fill, tableRow } from "./dom.js";

/** A browser takes seconds to lay out thousands of rules, so the rest wait until asked for. */
const FIRST_LEAVES = 100;

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {(leaf: Leaf) => string} text
 * @property {boolean} [isWords] Otherwise it sorts by the number that its text starts with.
 */

/** @typedef {TreeNode & { number: number }} Leaf */

/**
 * Return the columns that have anything to show.
 * @param {Contents} contents
 * @param {Leaf[]} leaves
 */
function leafColumns(contents, leaves) {
  const hasEquations = leaves.some((leaf) => leaf.equation);
  /** @type {Column[]} */
  const columns = [
    { name: "node", text: (leaf) => String(leaf.number) },
    { name: hasEquations ? "mean prediction" : "prediction", text: (leaf) => leaf.value },
    { name: "rows", text: (leaf) => (leaf.rows ? String(leaf.rows) : "") },
    { name: "events", text: (leaf) => leaf.events },
    { name: "exposure", text: (leaf) => leaf.exposure },
    { name: contents.errorName, text: (leaf) => leaf.error },
    { name: contents.intervalName, text: (leaf) => leaf.interval },
    { name: "rule", text: (leaf) => leaf.rule, isWords: true },
    { name: "equation", text: (leaf) => leaf.equation, isWords: true },
  ];
  return columns.filter((column) => leaves.some(column.text));
}

export class LeafTable {
  /**
   * @param {Contents} contents
   * @param {(node: number) => void} onChoose
   */
  constructor(contents, onChoose) {
    const branches = new Set(contents.nodes.map((node) => node.parent));
    const numbered = contents.nodes.map((node, number) => ({ ...node, number }));
    this.leaves = numbered.filter((node) => !branches.has(node.number));
    this.columns = leafColumns(contents, this.leaves);
    this.onChoose = onChoose;
    this.most = FIRST_LEAVES;
    this.headings = this.columns.map((column) => this.heading(column));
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

  /** @param {Column} column */
  heading(column) {
    const button = element("button", {}, column.name);
    const heading = element("th", { className: column.isWords ? "words" : "" }, button);
    button.onclick = () => {
      const isDescending = heading.ariaSort === "ascending";
      for (const each of this.headings) each.ariaSort = null;
      heading.ariaSort = isDescending ? "descending" : "ascending";
      this.leaves.sort((one, other) => {
        const [a, b] = [column.text(one), column.text(other)];
        return column.isWords ? a.localeCompare(b) : parseFloat(a) - parseFloat(b);
      });
      if (isDescending) this.leaves.reverse();
      this.draw();
    };
    return heading;
  }

  /** @param {Leaf} leaf */
  row(leaf) {
    const [number, ...texts] = this.columns.map((column) => column.text(leaf));
    const button = element("button", { ariaLabel: `Show node ${number} in the tree` }, number);
    button.onclick = () => this.onChoose(leaf.number);
    const row = tableRow("td", [button, ...texts]);
    for (const [place, heading] of this.headings.entries()) {
      row.cells[place].className = heading.className;
    }
    return row;
  }

  draw() {
    const rows = this.leaves.slice(0, this.most).map((leaf) => this.row(leaf));
    fill(this.body, rows);
    const isWhole = rows.length === this.leaves.length;
    const count = `the first ${rows.length} of ${this.leaves.length.toLocaleString("en")}`;
    byId("leaves-count").textContent = isWhole ? "" : count;
    byId("all-leaves").hidden = isWhole;
  }
}
