// Shows one tree in the parts of viewer.html, and joins those parts to each other.
/** @import { Contents, Source } from "./types.js" */
import { Diagram, pathTo } from "./diagram.js";
import { byId, element, picture, showPairs } from "./dom.js";
import { LeafTable } from "./leaves.js";
import { connectDragging, connectZoom } from "./moving.js";
import { showRowForm } from "./row.js";

/** Counts the nodes that were selected, so that a late plot cannot replace a newer one. */
let selections = 0;

connectZoom(byId("diagram"));
connectDragging(byId("diagram"));

/**
 * Show a tree. The promise is kept once the plot of its first node is there too.
 * @param {Contents} contents
 * @param {Source} source
 * @param {boolean} [startsWhole] Whether all its branches start open, whatever its size.
 */
export async function showTree(contents, source, startsWhole = false) {
  document.body.classList.add("has-tree");
  byId("tree").classList.toggle("has-plots", source.hasPlots);
  showLegend(contents);
  let shown = Promise.resolve();
  const diagram = new Diagram(contents, startsWhole, (number) => {
    shown = showNode(contents, source, number);
  });
  new LeafTable(contents, (number) => {
    diagram.select(number);
    byId("tree").scrollIntoView();
    diagram.pane.focus({ preventScroll: true });
  });
  await showRowForm(contents, source, (number) => diagram.select(number));
  await shown;
}

/** @param {Contents} contents */
function showLegend({ legend, nodes, weightName }) {
  const [title, low, high, colours] = legend;
  const scale = element("i", {});
  scale.style.background = `linear-gradient(to right, ${colours.join(", ")})`;
  const edges = nodes[0].rows ? ` An edge is as wide as its share of the ${weightName}.` : "";
  const colourKey = [`Colour is ${title}: ${low} `, scale, ` ${high}.`];
  byId("legend").replaceChildren(...colourKey, element("span", {}, edges));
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
  const [, ...figures] = contents.columns.map(([key, heading]) => [heading, node[key]]);
  showPairs("node-facts", figures);
  selections += 1;
  const selection = selections;
  const plot = await nearestPlot(contents, source, number).catch((error) =>
    element("p", { className: "problem" }, error.message),
  );
  if (selection === selections) byId("node-plot").replaceChildren(plot);
}

/**
 * @param {Contents} contents
 * @param {Source} source
 * @param {number} number
 */
async function nearestPlot(contents, source, number) {
  for (const plotted of pathTo(contents, number).reverse()) {
    const svg = await source.plot(plotted);
    if (!svg) continue;
    const name = `${contents.dotsName} at node ${plotted}, with the fit in orange.`;
    const excuse = plotted === number ? "" : ` There was no room for a plot of node ${number}.`;
    const figure = picture(svg, name);
    figure.append(element("figcaption", {}, name + excuse));
    return figure;
  }
  return "";
}
