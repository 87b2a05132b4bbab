// The form for one row. The tree's own JavaScript export routes the row and evaluates equations.
/** @import { Cell, Contents, Feature, Program, Source, TreeNode } from "./types.js" */
import { pathTo } from "./diagram.js";
import { byId, element, fill, showPairs, showTable } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** Stands for a level that training never saw. */
const OTHER_LEVEL = "\0another level";

/** The most decimals that `toFixed` takes. */
const MOST_DECIMALS = 100;

/** @type {Field[]} By feature. They are kept, so that a row outlasts a change of tree. */
const fields = [];

/**
 * @param {Feature} feature
 * @returns {Field}
 */
function newField(feature) {
  if (feature.kind === "date") return element("input", { placeholder: "YYYY-MM-DD" });
  if (feature.kind === "number") {
    return element("input", { type: "number", step: "any", placeholder: "missing" });
  }
  const select = element("select", {});
  const levels = feature.levels.map((level) => new Option(level, level));
  fill(select, [new Option("(missing)", ""), ...levels, new Option("(another)", OTHER_LEVEL)]);
  return select;
}

/**
 * @param {Feature} feature
 * @param {number} place
 * @returns {Cell}
 */
function cellOf(feature, place) {
  if (!feature.isUsed) return null;
  const { validity, value } = fields[place];
  if (validity.badInput) throw new Error(`${feature.name} must be a number.`);
  if (value === "") return null;
  return feature.kind === "number" ? Number(value) : value;
}

/**
 * Return the prediction and the interval, as text, of a row that ends at this node.
 * @param {Contents} contents
 * @param {Program | null} equations
 * @param {TreeNode} node
 * @param {Cell[]} row
 */
function predicted(contents, equations, node, row) {
  if (!node.equation) return [node.value, node.interval];
  if (!equations) return [`Only Python can evaluate ${node.equation}`, node.interval];
  const value = equations.predict(row);
  const least = contents.neverNegative ? 0 : -Infinity;
  const ends = (node.reach ?? []).map((step) => Math.max(value + step, least));
  const decimals = Math.min(contents.decimals, MOST_DECIMALS);
  return [value.toFixed(decimals), ends.map((end) => end.toFixed(decimals)).join(" to ")];
}

/**
 * Show each step of a row's way to a node.
 * @param {Contents} contents
 * @param {Cell[]} row
 * @param {number} end
 */
function showPath(contents, row, end) {
  const steps = pathTo(contents, end).map((number) => {
    const { feature, test, value } = contents.nodes[number];
    if (feature === null) return [String(number), "all rows", "", value];
    const cell = row[feature] === OTHER_LEVEL ? "unseen" : String(row[feature] ?? "missing");
    return [String(number), `${contents.features[feature].name} ${test}`, cell, value];
  });
  const valueName = contents.nodes[end].equation ? "mean prediction" : "prediction";
  showTable("path", [["node", "condition", "this row", valueName], ...steps]);
}

/**
 * Show the answer for the row in the form, and return the node at which it ends.
 * @param {Contents} contents
 * @param {Program} router
 * @param {Program | null} equations
 */
function showAnswer(contents, router, equations) {
  const row = contents.features.map(cellOf);
  const end = router.predict(row);
  const node = contents.nodes[end];
  const [prediction, interval] = predicted(contents, equations, node, row);
  const isBranch = contents.nodes[end + 1]?.parent === end;
  showPairs("answer-facts", [
    ["prediction", prediction],
    [contents.intervalName, interval],
    ["node", isBranch ? `${end}, where none of the branches takes this level` : String(end)],
    [contents.errorName, node.error],
  ]);
  showPath(contents, row, end);
  return end;
}

/**
 * Show a field for each feature that the tree uses, and answer whenever one changes.
 * @param {Contents} contents
 * @param {Source} source
 * @param {(node: number) => void} onAnswer
 */
export function showRowForm(contents, source, onAnswer) {
  const labels = [];
  for (const [place, feature] of contents.features.entries()) {
    if (!feature.isUsed) continue;
    fields[place] ??= newField(feature);
    const name = feature.inSeconds ? `${feature.name}, in seconds` : feature.name;
    labels.push(element("label", {}, element("span", {}, name), fields[place]));
  }
  fill(byId("fields"), labels);
  byId("answer").hidden = true;
  byId("row-problem").textContent = "";

  /** @param {Event} event */
  async function answer(event) {
    event.preventDefault();
    let problem = "";
    try {
      const router = await source.program("node.js");
      const equations = contents.exportsEquations ? await source.program("predict.js") : null;
      if (byId("row").oninput !== answer) return; // another tree has taken this one's place
      onAnswer(showAnswer(contents, router, equations));
    } catch (error) {
      problem = /** @type {Error} */ (error).message;
    }
    byId("row-problem").textContent = problem;
    byId("answer").hidden = problem !== "";
  }
  byId("row").oninput = answer;
  byId("row").onsubmit = answer;
}
