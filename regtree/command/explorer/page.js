// Starts the explorer: asks the server for the tree that the controls describe, and shows it.
/** @import { Source } from "../../outputs/report/types.js" */
import { byId, picture } from "../../outputs/report/dom.js";
import { showTree } from "../../outputs/report/viewer.js";
import { Controls } from "./controls.js";

/** Tells this page's requests from those of another tab. */
const PAGE = String(Math.random());

const PLOT_NAMES = { fit: "The fit to the training rows", sizes: "Error against size" };

const featureList = /** @type {HTMLSelectElement} */ (byId("feature"));

/** Each change of settings is a turn. The server abandons the work of earlier turns. */
let turn = 0;
let requests = new AbortController();

/** Whether a control is being dragged or typed in. All of that is one step for Back. */
let isEditing = false;

/** How many parts of the page are on their way. */
let awaited = 0;

/** @returns {never} */
function serverStopped() {
  throw new Error(
    "The explorer's server has stopped. Run regtree explore again, and open its new address.",
  );
}

/**
 * Say "Fitting" until this work, and all other work, is done.
 * @param {Promise<unknown>} work
 */
async function whileFitting(work) {
  awaited += 1;
  byId("status").textContent = "Fitting…";
  await Promise.allSettled([work]);
  awaited -= 1;
  if (!awaited) byId("status").textContent = "";
}

/**
 * Return the server's answer, or throw its message.
 * @param {string} address
 * @param {AbortSignal} [signal] Once it is aborted, nothing is returned.
 */
async function fetched(address, signal) {
  const response = await fetch(address, { signal }).catch(serverStopped);
  const text = await response.text().catch(serverStopped);
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(text);
  return text;
}

/** Return the controls' settings, with the feature to plot. */
function settings() {
  const all = controls.read();
  all.set("feature", featureList.value);
  return all;
}

/** @param {string} name One of the server's answers, about the present turn. */
function askFor(name) {
  return fetched(`${name}?${settings()}&page=${PAGE}&turn=${turn}`, requests.signal);
}

/**
 * @param {"busy" | "ready" | "problem"} state
 * @param {string} [problem]
 */
function setState(state, problem = "") {
  document.body.dataset.state = state;
  byId("tree-problem").textContent = problem;
  /** @type {HTMLButtonElement} */ (byId("copy")).disabled = state !== "ready";
  byId("copy").textContent = "Copy";
  pointLinks();
}

/** Point the downloads at the present settings. Without a tree for those, they are no links. */
function pointLinks() {
  for (const link of byId("downloads").querySelectorAll("a")) {
    if (document.body.dataset.state === "ready") link.href = `${link.download}?${settings()}`;
    else link.removeAttribute("href");
  }
}

/**
 * @param {URLSearchParams} fitted The settings of one tree.
 * @returns {Source}
 */
function sourceFor(fitted) {
  return {
    hasPlots: true,
    plot: (node) => fetched(`node.svg?${fitted}&node=${node}`),
    program: (name) => import(`./${name}?${fitted}`).catch(serverStopped),
  };
}

/** Fit the tree that the controls ask for, and show it unless they have changed since. */
async function refit() {
  turn += 1;
  requests.abort();
  requests = new AbortController();
  const { signal } = requests;
  controls.hideUnused();
  setState("busy");
  try {
    const view = JSON.parse(await askFor("view.json"));
    controls.showProblems(view.problems ?? {});
    if (view.problems) {
      setState("problem", Object.values(view.problems).join(" "));
      return;
    }
    // This is the markup of a report, in which Python has escaped all text.
    for (const [id, markup] of Object.entries(view.overview)) byId(id).innerHTML = markup;
    const shown = showTree(view.contents, sourceFor(controls.read()), true);
    controls.scaleGains(view.rootError);
    byId("command").textContent = view.command;
    setState("ready");
    await Promise.all([shown, showPlot("fit"), showPlot("sizes")]);
  } catch (error) {
    if (signal.aborted) return;
    controls.showProblems({});
    setState("problem", /** @type {Error} */ (error).message);
  }
}

/**
 * Fill a plot's place, unless a later request for that plot has been made.
 * @param {"fit" | "sizes"} id
 */
async function showPlot(id) {
  const place = byId(id);
  const { signal } = requests;
  const feature = featureList.value;
  place.ariaBusy = "true";
  const drawn = await askFor(`${id}.svg`).then(
    (svg) => picture(svg, PLOT_NAMES[id]),
    (error) => error.message,
  );
  if (signal.aborted || (id === "fit" && feature !== featureList.value)) return;
  place.replaceChildren(drawn);
  place.ariaBusy = "false";
}

/** Keep the settings in the address, for reloading and for Back. */
function remember() {
  if (isEditing) history.replaceState(null, "", `?${settings()}`);
  else history.pushState(null, "", `?${settings()}`);
}

/** Take the settings from the address. */
function recall() {
  const remembered = new URLSearchParams(location.search);
  controls.write(remembered);
  featureList.value = remembered.get("feature") ?? "";
  isEditing = false;
  whileFitting(refit());
}

async function copyCommand() {
  getSelection()?.selectAllChildren(byId("command"));
  try {
    await navigator.clipboard.writeText(byId("command").textContent ?? "");
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Press Ctrl-C";
  }
}

const setup = await fetched("setup.json").then(JSON.parse, (error) => {
  setState("problem", error.message);
  throw error;
});
const controls = new Controls(setup);
document.title = setup.title;
byId("title").textContent = setup.title;
for (const [short, whole] of setup.features) featureList.append(new Option(short, whole));

byId("controls").oninput = () => {
  remember();
  isEditing = true;
  whileFitting(refit());
};
byId("controls").onchange = () => (isEditing = false);
byId("controls").onsubmit = (event) => event.preventDefault();
featureList.onchange = () => {
  remember();
  pointLinks();
  if (document.body.dataset.state === "ready") whileFitting(showPlot("fit"));
};
byId("copy").onclick = copyCommand;
window.onpopstate = recall;
recall();
