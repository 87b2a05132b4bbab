// Shows one tree in the parts of viewer.html, and joins those parts to each other.
/** @import { Contents, Source } from "./types.js" */
import { Diagram, pathTo } from "./diagram.js";
import { byId, element, fill, picture, showPairs, showTable } from "./dom.js";
import { LeafTable } from "./leaves.js";
import { connectDragging, connectZoom } from "./moving.js";
import { showRowForm } from "./row.js";

/** Counts the nodes that were selected, so that a late plot cannot replace a newer one. */
let selections = 0;

connectZoom(byId("diagram"));
connectDragging(byId("diagram"));

/**
 * @param {Contents} contents
 * @param {Source} source
 */
export function showTree(contents, source) {
  showPairs("facts", contents.facts);
  showTable("errors", contents.errors);
  byId("errors").hidden = contents.errors.length === 1;
  byId("remarks").textContent = contents.remarks.join(" ");
  byId("footnotes").textContent = contents.footnotes.join(" ");
  showLegend(contents);
  const pictures = Object.entries(contents.pictures).map(([name, svg]) => picture(svg, name));
  fill(byId("pictures"), pictures);

  const diagram = new Diagram(contents, (number) => showNode(contents, source, number));
  showRowForm(contents, source, (number) => diagram.select(number));
  new LeafTable(contents, (number) => {
    diagram.select(number);
    byId("tree").scrollIntoView();
    diagram.pane.focus({ preventScroll: true });
  });
}

/** @param {Contents} contents */
function showLegend({ legend, nodes, weightName }) {
  const [title, low, high, colours] = legend;
  const scale = element("i", {});
  scale.style.background = `linear-gradient(to right, ${colours.join(", ")})`;
  const edges = nodes[0].rows ? ` An edge is as wide as its share of the ${weightName}.` : "";
  byId("legend").replaceChildren(`Colour is ${title}: ${low} `, scale, ` ${high}.${edges}`);
}

/**
 * Show a node's rule and figures, with its plot or else that of the nearest node above it.
 * @param {Contents} contents
 * @param {Source} source
 * @param {number} number
 */
async function showNode(contents, source, number) {
  const node = contents.nodes[number];
  byId("node-name").textContent = `Node ${number}`;
  showPairs("node-facts", [
    ["rule", node.rule],
    [node.equation ? "mean prediction" : "prediction", node.value],
    ["equation", node.equation],
    [contents.intervalName, node.interval],
    ["fitted on", node.size],
    [contents.errorName, node.error],
  ]);
  selections += 1;
  const selection = selections;
  for (const plotted of pathTo(contents, number).reverse()) {
    const svg = await source.plot(plotted);
    if (selection !== selections) return;
    if (svg) {
      const name = plotName(contents, plotted);
      const excuse = plotted === number ? "" : `. There was no room for a plot of node ${number}.`;
      byId("node-plot").replaceChildren(picture(svg, name + excuse));
      return;
    }
  }
  byId("node-plot").replaceChildren();
}

/**
 * @param {Contents} contents
 * @param {number} number
 */
function plotName({ nodes, features, dotsName }, number) {
  const next = nodes[number + 1]; // a branch's first child
  const asked = next?.parent === number ? next.feature : null;
  const against = asked === null ? "" : `, against ${features[asked].name}`;
  return `${dotsName} at node ${number}${against}`;
}
