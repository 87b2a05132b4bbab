// Starts the report: unpacks what the page holds, and hands it to the viewer.
/** @import { Contents } from "./types.js" */
import { byId } from "./dom.js";
import { showTree } from "./viewer.js";

/**
 * @typedef {object} Held
 * @property {Contents} contents
 * @property {Record<string, string>} programs The source of each export, by name.
 * @property {Record<number, string>} plots SVG, by node number.
 */

/**
 * @param {string} base64 Compressed JSON.
 * @returns {Promise<Held>}
 */
function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}

const held = await unpacked(byId("held").textContent ?? "");

/** @type {Map<string, string>} The address from which each program can be imported. */
const addresses = new Map();
for (const [name, code] of Object.entries(held.programs)) {
  addresses.set(name, URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
}

await showTree(held.contents, {
  hasPlots: 0 in held.plots,
  plot: async (node) => held.plots[node],
  program: (name) => import(addresses.get(name) ?? name),
});
document.body.dataset.state = "ready";
