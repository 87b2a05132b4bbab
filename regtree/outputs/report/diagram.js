// The tree from left to right, with branches that open and close. Only open parts are in the page.
/** @import { Contents } from "./types.js" */
import { byId, element, fill } from "./dom.js";

// Lengths are in em, so that zooming is a change of font size.
const BOX_WIDTH = 12;
const BOX_HEIGHT = 4;
const COLUMN = 14;
const LINE = 4.5;
const THINNEST_EDGE = 0.1;
const WIDEST_EDGE = 1.2;

const SVG = "http://www.w3.org/2000/svg";

/**
 * Return the numbers of the nodes from the root down to this one.
 * @param {Contents} contents
 * @param {number} number
 */
export function pathTo({ nodes }, number) {
  const path = [number];
  for (let above = nodes[number].parent; above !== null; above = nodes[above].parent) {
    path.push(above);
  }
  return path.reverse();
}

export class Diagram {
  /**
   * @param {Contents} contents
   * @param {(node: number) => void} onSelect
   */
  constructor(contents, onSelect) {
    this.contents = contents;
    this.onSelect = onSelect;
    this.pane = byId("diagram");
    this.opened = new Set(contents.opened);
    this.selected = 0;
    /** @type {Map<number, HTMLElement>} The boxes that are shown, parents first. */
    this.boxes = new Map();

    const { nodes } = contents;
    this.children = nodes.map(() => /** @type {number[]} */ ([]));
    this.depths = nodes.map(() => 0);
    for (const [number, { parent }] of nodes.entries()) {
      if (parent === null) continue;
      this.children[parent].push(number);
      this.depths[number] = this.depths[parent] + 1;
    }
    this.leafCounts = this.children.map((below) => /** @type {number} */ (below.length ? 0 : 1));
    for (const [number, { parent }] of [...nodes.entries()].reverse()) {
      if (parent !== null) this.leafCounts[parent] += this.leafCounts[number];
    }

    this.pane.onkeydown = (event) => this.press(event);
    byId("open-all").onclick = () => this.openOnly(nodes.keys(), this.selected);
    byId("close-all").onclick = () => this.openOnly([], 0);
    this.openOnly(contents.opened, 0);
  }

  /**
   * @param {Iterable<number>} branches
   * @param {number} selected
   */
  openOnly(branches, selected) {
    this.opened = new Set(branches);
    this.draw();
    this.select(selected);
  }

  /**
   * Select a node, and open the way to it.
   * @param {number} number
   */
  select(number) {
    const path = pathTo(this.contents, number);
    if (!this.boxes.has(number)) {
      for (const above of path.slice(0, -1)) this.opened.add(above);
      this.draw();
    }
    this.selected = number;
    const onPath = new Set(path);
    for (const [each, box] of this.boxes) box.classList.toggle("on-path", onPath.has(each));
    this.pane.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.box(number).ariaSelected = "true";
    this.pane.setAttribute("aria-activedescendant", this.box(number).id);
    if (this.isOpen(number)) this.bringIntoView(this.children[number][0]);
    this.bringIntoView(number);
    this.onSelect(number);
  }

  /**
   * Open or close a branch, which stays where it is on the screen.
   * @param {number} number
   */
  toggle(number) {
    const fromTop = this.box(number).offsetTop - this.pane.scrollTop;
    if (!this.opened.delete(number)) this.opened.add(number);
    this.draw();
    this.pane.scrollTop = this.box(number).offsetTop - fromTop;
    this.select(number);
  }

  /** @param {number} number */
  isOpen(number) {
    return this.opened.has(number) && this.children[number].length > 0;
  }

  /** @param {number} number A node that is shown. */
  box(number) {
    return /** @type {HTMLElement} */ (this.boxes.get(number));
  }

  /**
   * Scroll the pane, and not the page, as little as shows a box.
   * @param {number} number
   */
  bringIntoView(number) {
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.box(number);
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.pane;
    const margin = offsetHeight / 2;
    const leastLeft = offsetLeft + offsetWidth + margin - clientWidth;
    const leastTop = offsetTop + offsetHeight + margin - clientHeight;
    this.pane.scrollLeft = Math.min(Math.max(scrollLeft, leastLeft), offsetLeft - margin);
    this.pane.scrollTop = Math.min(Math.max(scrollTop, leastTop), offsetTop - margin);
  }

  /**
   * Take the keys that lists of folders take.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const number = this.selected;
    const shown = [...this.boxes.keys()];
    const place = shown.indexOf(number);
    switch (event.key) {
      case "ArrowUp":
        this.select(shown[place - 1] ?? number);
        break;
      case "ArrowDown":
        this.select(shown[place + 1] ?? number);
        break;
      case "ArrowRight":
        if (this.isOpen(number)) this.select(this.children[number][0]);
        else this.toggle(number);
        break;
      case "ArrowLeft":
        if (this.isOpen(number)) this.toggle(number);
        else this.select(this.contents.nodes[number].parent ?? number);
        break;
      case "Home":
        this.select(0);
        break;
      case "End":
        this.select(shown[shown.length - 1]);
        break;
      case "Enter":
      case " ":
        this.toggle(number);
        break;
      default:
        return;
    }
    event.preventDefault();
  }

  /** Return the top of each node that is shown. Ends get a line each, and a branch is midway. */
  layout() {
    /** @type {Map<number, number>} */
    const tops = new Map();
    let lines = 0;
    for (const [number, { parent }] of this.contents.nodes.entries()) {
      if (parent !== null && !(tops.has(parent) && this.isOpen(parent))) continue;
      tops.set(number, lines * LINE);
      if (!this.isOpen(number)) lines += 1;
    }
    for (const number of [...tops.keys()].reverse()) {
      if (!this.isOpen(number)) continue;
      const below = this.children[number].map((child) => tops.get(child) ?? 0);
      tops.set(number, (below[0] + below[below.length - 1]) / 2);
    }
    return { tops, height: lines * LINE };
  }

  draw() {
    const { tops, height } = this.layout();
    const edges = document.createElementNS(SVG, "svg");
    let width = 0;
    this.boxes.clear();
    for (const [number, top] of tops) {
      const left = this.depths[number] * COLUMN;
      const { parent, share } = this.contents.nodes[number];
      if (parent !== null) edges.append(edge(left, tops.get(parent) ?? 0, top, share));
      const box = this.newBox(number);
      box.style.cssText = `left: ${left}em; top: ${top}em`;
      this.boxes.set(number, box);
      width = Math.max(width, left + BOX_WIDTH);
    }
    edges.setAttribute("viewBox", `0 0 ${width} ${height}`);
    edges.ariaHidden = "true";
    const canvas = byId("canvas");
    canvas.style.cssText = `--width: ${width}; --height: ${height};
      --box-width: ${BOX_WIDTH}em; --box-height: ${BOX_HEIGHT}em`;
    fill(canvas, [edges, ...this.boxes.values()]);
  }

  /** @param {number} number */
  newBox(number) {
    const node = this.contents.nodes[number];
    const name = node.feature === null ? "all rows" : this.contents.features[node.feature].name;
    const isBranch = this.children[number].length > 0;
    const isOpen = this.isOpen(number);
    const leaves = `${this.leafCounts[number].toLocaleString("en")} leaves`;
    const rows = node.size.split(", ")[0]; // a box has no room for events and exposure
    const size = isBranch && !isOpen ? leaves : rows;
    const swatch = element("i", {});
    swatch.style.background = node.colour;
    const box = element(
      "div",
      { id: `node-${number}`, className: "box", role: "treeitem", title: `${name} ${node.test}` },
      swatch,
      element("span", {}, name),
      element("span", {}, node.test),
      element("span", {}, element("b", {}, node.brief), element("small", {}, size && ` · ${size}`)),
    );
    box.ariaLevel = String(this.depths[number] + 1);
    const sign = element("span", { className: "sign", ariaHidden: "true" }, isOpen ? "−" : "+");
    if (isBranch) {
      box.ariaExpanded = String(isOpen);
      box.append(sign);
    }
    box.onclick = (event) => {
      // An open branch can be read without closing it. A second click, or its sign, closes it.
      const isToggled = !isOpen || number === this.selected || event.target === sign;
      if (isBranch && isToggled) this.toggle(number);
      else this.select(number);
    };
    return box;
  }
}

/**
 * Return the curve from a parent to a child, as wide as the child's share of the rows.
 * @param {number} left The child's.
 * @param {number} parentTop
 * @param {number} top
 * @param {number} share
 */
function edge(left, parentTop, top, share) {
  const start = left - COLUMN + BOX_WIDTH;
  const middle = (start + left) / 2;
  const from = parentTop + BOX_HEIGHT / 2;
  const to = top + BOX_HEIGHT / 2;
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${start} ${from} C${middle} ${from} ${middle} ${to} ${left} ${to}`);
  path.setAttribute("stroke-width", String(THINNEST_EDGE + (WIDEST_EDGE - THINNEST_EDGE) * share));
  return path;
}
