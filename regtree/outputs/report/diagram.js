// The tree from left to right, with branches that open and close. Only open parts are in the page.
/** @import { Contents } from "./types.js" */
import { byId, element, fill } from "./dom.js";

// Lengths are in em, so that zooming is a change of font size.
const TEXT_LINE = 1.2;
const BOX_PADDING = { across: 2.4, down: 0.6 };
const GAP = { across: 2, down: 0.45 };
const THINNEST_EDGE = 0.1;
const WIDEST_EDGE = 1.2;

/** A branch is at most this far below its topmost end, so that its first child is always near. */
const MOST_DROP = 12;

/** The largest drawing that one sheet of paper holds in type of over 6 points. */
const SHEET = { width: 74, height: 90 };

/** @typedef {{ left: number, middle: number, width: number, height: number }} Frame */

const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas", {}).getContext("2d"));
ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;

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
    const { width, height } = this.draw();
    this.pane.style.setProperty("--fitted-width", String(width));
    this.pane.style.setProperty("--fitted-height", String(height));
    this.pane.scrollTo(0, 0);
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
    const box = this.box(number).getBoundingClientRect();
    const { left, top } = this.pane.getBoundingClientRect();
    const margin = box.height / 2;
    const pastRight = box.right + margin - left - this.pane.clientWidth;
    const pastBottom = box.bottom + margin - top - this.pane.clientHeight;
    this.pane.scrollBy(
      Math.min(Math.max(pastRight, 0), box.left - margin - left),
      Math.min(Math.max(pastBottom, 0), box.top - margin - top),
    );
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

  /**
   * Return a box's last line: its prediction, its size and its number.
   * @param {number} number
   */
  figures(number) {
    const { value, rows } = this.contents.nodes[number];
    let size = rows ? ` · ${rows} ${rows === "1" ? "row" : "rows"}` : "";
    if (this.children[number].length && !this.isOpen(number)) {
      size = ` · ${this.leafCounts[number].toLocaleString("en")} leaves`;
    }
    return [value, size, `  #${number}`];
  }

  /** Return the frame of each box that is shown. A column is as wide as its longest text. */
  layout() {
    /** @type {Map<number, Frame>} */
    const frames = new Map();
    /** @type {number[]} */
    const widths = [];
    let bottom = 0;
    for (const [number, { parent, lines }] of this.contents.nodes.entries()) {
      if (parent !== null && !(frames.has(parent) && this.isOpen(parent))) continue;
      const texts = [...lines, this.figures(number).join("")];
      const width = Math.max(...texts.map((text) => ruler.measureText(text).width)) / 100;
      const height = texts.length * TEXT_LINE + BOX_PADDING.down;
      const depth = this.depths[number];
      widths[depth] = Math.max(widths[depth] ?? 0, width + BOX_PADDING.across);
      frames.set(number, { left: 0, middle: bottom + height / 2, width, height });
      if (!this.isOpen(number)) bottom += height + GAP.down;
    }
    const lefts = [0];
    for (const [depth, width] of widths.entries()) lefts.push(lefts[depth] + width + GAP.across);
    for (const [number, frame] of [...frames].reverse()) {
      frame.left = lefts[this.depths[number]];
      frame.width = widths[this.depths[number]];
      if (!this.isOpen(number)) continue;
      const below = this.children[number].map((child) => frames.get(child)?.middle ?? 0);
      const midway = (below[0] + below[below.length - 1]) / 2;
      frame.middle = Math.min(midway, frame.middle + MOST_DROP);
    }
    const free = widths.map(() => 0); // by column, since a branch can be taller than its children
    for (const [number, frame] of frames) {
      frame.middle = Math.max(frame.middle, free[this.depths[number]] + frame.height / 2);
      free[this.depths[number]] = frame.middle + frame.height / 2 + GAP.down;
    }
    const height = Math.max(...free) - GAP.down;
    return { frames, width: lefts[widths.length] - GAP.across, height };
  }

  /** Put the open parts into the page, and return their size. */
  draw() {
    const { frames, width, height } = this.layout();
    const edges = document.createElementNS(SVG, "svg");
    let leaves = 0;
    this.boxes.clear();
    for (const [number, frame] of frames) {
      const { parent, share } = this.contents.nodes[number];
      const above = parent === null ? undefined : frames.get(parent);
      if (above) edges.append(edge(above, frame, share));
      this.boxes.set(number, this.newBox(number, frame));
      if (!this.children[number].length) leaves += 1;
    }
    edges.setAttribute("viewBox", `0 0 ${width} ${height}`);
    edges.ariaHidden = "true";
    const canvas = byId("canvas");
    canvas.style.cssText = `--width: ${width}; --height: ${height}`;
    canvas.classList.toggle("is-large", width > SHEET.width || height > SHEET.height);
    fill(canvas, [edges, ...this.boxes.values()]);
    const hidden = this.leafCounts[0] - leaves;
    const count = `${hidden.toLocaleString("en")} of ${this.leafCounts[0].toLocaleString("en")}`;
    byId("boxes-count").textContent = hidden ? `${count} leaves are inside the dashed boxes` : "";
    return { width, height };
  }

  /**
   * @param {number} number
   * @param {Frame} frame
   */
  newBox(number, { left, middle, width, height }) {
    const { lines, colour, step } = this.contents.nodes[number];
    const [value, size, name] = this.figures(number);
    const isOpen = this.isOpen(number);
    const box = element(
      "div",
      { id: `node-${number}`, className: "box", role: "treeitem", title: step?.[1] ?? "" },
      element("i", {}),
      ...lines.map((line) => element("span", {}, line)),
      element("span", {}, element("small", {}, name), element("b", {}, value), size),
    );
    box.style.cssText = `--left: ${left}em; --top: ${middle - height / 2}em; --colour: ${colour};
      --box-width: ${width}em; --box-height: ${height}em; --depth: ${this.depths[number]}`;
    box.ariaLevel = String(this.depths[number] + 1);
    const sign = element("div", { className: "sign", ariaHidden: "true" }, isOpen ? "−" : "+");
    if (this.children[number].length) {
      box.ariaExpanded = String(isOpen);
      box.append(sign);
    }
    box.onclick = (event) => {
      // An open branch can be read without closing it. Only its sign closes it.
      if (box.ariaExpanded === "false" || event.target === sign) this.toggle(number);
      else this.select(number);
      const facts = byId("node-facts");
      const isBelow = facts.offsetTop > this.pane.offsetTop + this.pane.offsetHeight;
      if (isBelow) facts.scrollIntoView({ block: "nearest" });
    };
    return box;
  }
}

/**
 * Return the curve from a parent to a child, as wide as the child's share of the rows.
 * @param {Frame} parent
 * @param {Frame} child
 * @param {number} share
 */
function edge({ left, width, middle: from }, { left: end, middle: to }, share) {
  const start = left + width;
  const bend = (start + end) / 2;
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${start} ${from} C${bend} ${from} ${bend} ${to} ${end} ${to}`);
  path.setAttribute("stroke-width", String(THINNEST_EDGE + (WIDEST_EDGE - THINNEST_EDGE) * share));
  return path;
}
