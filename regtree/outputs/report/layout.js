// Where the boxes of the tree go, and the edges between them. Each depth has a column.
// Lengths are in em, so that zooming is a change of font size.
import { element } from "./dom.js";

/**
 * @typedef {object} Shown A box. `layOut` fills in its place and its size.
 * @property {string[]} texts Its lines. A small box of a sketch has none.
 * @property {number} depth
 * @property {number} share Of all the rows.
 * @property {Shown[]} children
 * @property {number} left
 * @property {number} middle
 * @property {number} width
 * @property {number} height
 */

const TEXT_LINE = 1.2;
const BOX_PADDING = { across: 2.4, down: 0.6 };
const GAP = { across: 2, down: 0.45 };
const THINNEST_EDGE = 0.1;
const WIDEST_EDGE = 1.2;

/** A branch is at most this far below its topmost end, so that its first child is always near. */
const MOST_DROP = 22;

/** A sketch shows a whole tree in one pane. Past this depth its boxes are small, with no text. */
export const SKETCH_DEPTH = 3;

/** The room that all the small boxes share, and the most that one of them takes. */
const SKETCH_ROOM = { across: 10, down: 34, widest: 2.5, tallest: 3.5 };

/** How much of its room a small box fills. */
const SMALL_BOX = 0.6;

const SVG = "http://www.w3.org/2000/svg";

const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas", {}).getContext("2d"));
ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;

/**
 * Give each box its size and its place. Return the size of the whole, and a drawing of the edges.
 * @param {Shown[]} boxes Parents first.
 */
export function layOut(boxes) {
  const width = placeAcross(boxes);
  const height = placeDown(boxes);
  const edges = document.createElementNS(SVG, "svg");
  edges.setAttribute("viewBox", `0 0 ${width} ${height}`);
  edges.ariaHidden = "true";
  for (const parent of boxes) {
    for (const child of parent.children) edges.append(edge(parent, child));
  }
  return { width, height, edges };
}

/**
 * Make each column as wide as its longest text, and return the width of them all.
 * @param {Shown[]} boxes
 */
function placeAcross(boxes) {
  /** @type {number[]} */
  const longest = [];
  for (const { texts, depth } of boxes) {
    const lengths = texts.map((text) => ruler.measureText(text).width / 100);
    longest[depth] = Math.max(longest[depth] ?? 0, ...lengths);
  }
  const smallColumns = longest.filter((length) => !length).length;
  const room = Math.min(SKETCH_ROOM.across / smallColumns, SKETCH_ROOM.widest);
  let right = 0;
  const columns = longest.map((length, depth) => {
    const width = length ? length + BOX_PADDING.across : room * SMALL_BOX;
    const gap = depth <= SKETCH_DEPTH + 1 || length ? GAP.across : room - width;
    const left = depth ? right + gap : 0;
    right = left + width;
    return { left, width };
  });
  for (const box of boxes) Object.assign(box, columns[box.depth]);
  return right;
}

/**
 * Put the ends under each other and each branch amid its children. Return the height of them all.
 * @param {Shown[]} boxes
 */
function placeDown(boxes) {
  const smallEnds = boxes.filter((box) => !box.texts.length && !box.children.length).length;
  const room = Math.min(SKETCH_ROOM.down / smallEnds, SKETCH_ROOM.tallest);
  const gapUnder = (/** @type {Shown} */ box) => (box.texts.length ? GAP.down : room - box.height);
  let bottom = 0;
  /** @type {number[]} By column: where the next box may start. */
  let free = [];
  for (const box of boxes) {
    const lines = box.texts.length;
    box.height = lines ? lines * TEXT_LINE + BOX_PADDING.down : room * SMALL_BOX;
    bottom = Math.max(bottom, free[box.depth] ?? 0); // a branch can be taller than its children
    box.middle = bottom + box.height / 2;
    free[box.depth] = bottom + box.height + gapUnder(box);
    if (!box.children.length) bottom += box.height + gapUnder(box);
  }
  for (const box of boxes.filter(({ children }) => children.length).reverse()) {
    const midway = (box.children[0].middle + box.children[box.children.length - 1].middle) / 2;
    box.middle = Math.min(midway, box.middle + MOST_DROP);
  }
  free = []; // moving down to their children may have made such branches meet
  for (const box of boxes) {
    box.middle = Math.max(box.middle, (free[box.depth] ?? 0) + box.height / 2);
    free[box.depth] = box.middle + box.height / 2 + gapUnder(box);
  }
  return Math.max(...free);
}

/**
 * Return the curve from a parent to a child, as wide as the child's share of the rows.
 * @param {Shown} parent
 * @param {Shown} child
 */
function edge({ left, width, middle: from }, { left: end, middle: to, share }) {
  const start = left + width;
  const bend = (start + end) / 2;
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${start} ${from} C${bend} ${from} ${bend} ${to} ${end} ${to}`);
  path.setAttribute("stroke-width", String(THINNEST_EDGE + (WIDEST_EDGE - THINNEST_EDGE) * share));
  return path;
}
