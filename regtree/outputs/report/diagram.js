// The tree from left to right, with branches that open and close. Only open parts are in the page.
/** @import { Contents } from "./types.js" */
/** @import { Shown } from "./layout.js" */
import { byId, element, fill, grouped } from "./dom.js";
import { SKETCH_DEPTH, layOut } from "./layout.js";

/** The largest drawing, in em, that one sheet of paper holds in type of over 6 points. */
const SHEET = { width: 74, height: 90 };

/** A tree of more leaves than this does not fit into the pane with all its text. */
const MOST_WHOLE = 12;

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
   * @param {boolean} startsWhole Whether all the branches start open, if need be in a sketch.
   * @param {(node: number) => void} onSelect
   */
  constructor(contents, startsWhole, onSelect) {
    this.contents = contents;
    this.onSelect = onSelect;
    this.pane = byId("diagram");
    this.opened = new Set(contents.opened);
    this.selected = 0;
    this.isSketch = false;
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
    if (startsWhole) this.openOnly(nodes.keys(), 0, this.leafCounts[0] > MOST_WHOLE);
    else this.openOnly(contents.opened, 0);
  }

  /**
   * @param {Iterable<number>} branches
   * @param {number} selected
   */
  openOnly(branches, selected, isSketch = false) {
    this.isSketch = isSketch;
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
      this.pane.scrollTop = this.box(number).offsetTop - this.pane.clientHeight / 2;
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
      size = ` · ${grouped(this.leafCounts[number])} leaves`;
    }
    return [value, size, `  #${number}`];
  }

  /** Return the boxes that are shown, parents first, with their lines of text. */
  shown() {
    /** @type {Map<number, Shown>} */
    const shown = new Map();
    for (const [number, { parent, lines, share }] of this.contents.nodes.entries()) {
      const above = parent === null ? undefined : shown.get(parent);
      if (parent !== null && !(above && this.isOpen(parent))) continue;
      const depth = this.depths[number];
      const hasText = !this.isSketch || depth <= SKETCH_DEPTH;
      const texts = hasText ? [...lines, this.figures(number).join("")] : [];
      const box = { texts, depth, share, children: [], left: 0, middle: 0, width: 0, height: 0 };
      above?.children.push(box);
      shown.set(number, box);
    }
    return shown;
  }

  /** Put the open parts into the page, and return their size. */
  draw() {
    const shown = this.shown();
    const { width, height, edges } = layOut([...shown.values()]);
    this.boxes = new Map([...shown].map(([number, each]) => [number, this.newBox(number, each)]));
    const canvas = byId("canvas");
    canvas.style.cssText = `--width: ${width}; --height: ${height}`;
    canvas.classList.toggle("is-large", width > SHEET.width || height > SHEET.height);
    fill(canvas, [edges, ...this.boxes.values()]);

    const leaves = [...shown.keys()].filter((number) => !this.children[number].length).length;
    const [hidden, all] = [this.leafCounts[0] - leaves, this.leafCounts[0]].map(grouped);
    let note = hidden === "0" ? "" : `${hidden} of ${all} leaves are inside the dashed boxes.`;
    if (canvas.querySelector(".small")) {
      note ||= `${all} leaves. Click a small box to read it, or Open all.`;
    }
    byId("boxes-count").textContent = note;
    return { width, height };
  }

  /**
   * @param {number} number
   * @param {Shown} shown
   */
  newBox(number, { texts, left, middle, width, height }) {
    const { lines, colour, step } = this.contents.nodes[number];
    const [value, size, name] = this.figures(number);
    const isOpen = this.isOpen(number);
    const box = element(
      "div",
      { id: `node-${number}`, className: "box", role: "treeitem", title: step?.[1] ?? "" },
      element("i", {}),
    );
    const figures = element("span", {}, element("small", {}, name), element("b", {}, value), size);
    if (texts.length) box.append(...lines.map((line) => element("span", {}, line)), figures);
    else box.classList.add("small");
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
