// The form for one row. The tree's own JavaScript export routes the row and evaluates equations.
/** @import { Cell, Contents, Program, Source, TreeNode } from "./types.js" */
import { pathTo } from "./diagram.js";
import { byId, fill, showPairs, showTable } from "./dom.js";
import { Field, OTHER_LEVEL } from "./fields.js";

/** How many digits of a float can be trusted. */
const FLOAT_DIGITS = 15;

/** @type {Field[]} By place in a row. They are kept, so that a row outlasts a change of tree. */
const fields = [];

/**
 * Write a prediction with the digits and the unit that Python gives to those of the nodes.
 * @param {Contents} contents
 * @param {number} value
 */
function brief({ digits, scale, unit: [before, after] }, value) {
  const power = (/** @type {number} */ number) => Math.floor(Math.log10(Math.abs(number)));
  const needed = scale ? Math.max(digits, power(value) - power(scale) + 2) : digits;
  const maximumSignificantDigits = Math.min(needed, FLOAT_DIGITS);
  const text = Math.abs(value).toLocaleString("en", { maximumSignificantDigits });
  return `${value < 0 ? "-" : ""}${before}${text}${after}`;
}

/**
 * Return the interval around an equation's value, as `HeldOut.interval` does in Python.
 * @param {Contents} contents
 * @param {number[]} margins
 * @param {number} value
 */
function intervalAround({ common, neverNegative }, [down, up, scale], value) {
  const [low, high, near] = [value + down, value + up, scale / 2];
  const ends = [
    common?.filter((target) => low - near <= target && target <= low).pop() ?? low,
    common?.find((target) => high <= target && target <= high + near) ?? high,
  ];
  return neverNegative ? ends.map((end) => Math.max(end, 0)) : ends;
}

/**
 * Return the prediction and the interval, as text, of a row that ends at this node.
 * @param {Contents} contents
 * @param {Program | undefined} equations
 * @param {TreeNode} node
 * @param {Cell[]} row
 */
function predicted(contents, equations, node, row) {
  if (!node.equation) return [node.value, node.interval];
  if (!equations) return [`Only Python can evaluate ${node.equation}`, node.interval];
  const value = equations.predict(row);
  const ends = node.margins ? intervalAround(contents, node.margins, value) : [];
  return [brief(contents, value), ends.map((end) => brief(contents, end)).join(" to ")];
}

/**
 * Show the answer for the row in the form, and return the node at which it ends.
 * @param {Contents} contents
 * @param {Program[]} programs The one that routes a row, and any that evaluates equations.
 */
function showAnswer(contents, programs) {
  /** @type {Cell[]} */
  const row = Array(contents.width).fill(null);
  for (const { place } of contents.features) {
    fields[place].cell((cell) => {
      row[place] = cell; // the cells before it have passed, so any fault is this one's
      for (const program of programs) program.predict(row);
    });
  }
  const [router, equations] = programs;
  const end = router.predict(row);
  const node = contents.nodes[end];
  const [prediction] = predicted(contents, equations, node, row);
  // An unseen level has the interval of the first branch that asks for it.
  const way = pathTo(contents, end).map((number) => contents.nodes[number]);
  const guess = way.findIndex(({ step }) => step && row[step[0]] === OTHER_LEVEL);
  const known = guess > 0 && contents.hasBranches ? way[guess - 1] : node;
  const [, interval] = predicted(contents, equations, known, row);
  const headings = Object.fromEntries(contents.columns);
  const isBranch = contents.nodes[end + 1]?.parent === end;
  showPairs("answer-facts", [
    ["prediction", prediction],
    [headings.interval, interval],
    [headings.error, node.error],
    ["node", isBranch ? `${end}, where none of the branches takes this level` : String(end)],
  ]);
  const steps = pathTo(contents, end).map((number) => {
    const { step, value } = contents.nodes[number];
    if (!step) return [String(number), "all rows", "", value];
    const cell = row[step[0]] === OTHER_LEVEL ? "unseen" : String(row[step[0]] ?? "missing");
    return [String(number), step[1], cell, value];
  });
  showTable("path", [["node", "condition", "this row", headings.value], ...steps]);
  return end;
}

/**
 * Show a field for each feature that the tree reads, and answer whenever one changes.
 * @param {Contents} contents
 * @param {Source} source
 * @param {(node: number) => void} onAnswer
 */
export async function showRowForm(contents, source, onAnswer) {
  const labels = contents.features.map((each) => (fields[each.place] ??= new Field(each)).label);
  fill(byId("fields"), labels);
  byId("answer").hidden = true;
  byId("row-problem").textContent = "";

  /** @param {Event} [event] */
  async function answer(event) {
    event?.preventDefault();
    let problem = "";
    try {
      const programs = await Promise.all(contents.programs.map(source.program));
      if (byId("row").oninput !== answer) return; // another tree has taken this one's place
      onAnswer(showAnswer(contents, programs));
    } catch (error) {
      problem = /** @type {Error} */ (error).message;
    }
    byId("row-problem").textContent = problem;
    byId("answer").hidden = problem !== "";
  }
  byId("row").oninput = answer;
  byId("row").onsubmit = answer;
  if (contents.features.some((feature) => feature.highlighted)) await answer();
}
