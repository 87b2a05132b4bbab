// The page only shows things. Every fit and every picture comes from the Python library.
const byId = (id) => document.getElementById(id);
const form = byId("controls");
const page = String(Math.random());
let pending, view, whole;

async function redraw() {
  pending?.abort();
  const request = (pending = new AbortController());
  setState("busy", "Fitting…");
  let answer;
  try {
    const query = new URLSearchParams([...new FormData(form), ["page", page]]);
    answer = await (await fetch(`view?${query}`, { signal: request.signal })).json();
  } catch {
    answer = { problems: { tree: "The server does not answer. Start regtree explore again." } };
  }
  if (request !== pending) return;
  for (const message of document.querySelectorAll(".problem")) {
    const name = message.id.replace("-problem", "");
    message.textContent = answer.problems[name] ?? "";
    form.elements[name]?.setAttribute("aria-invalid", name in answer.problems);
  }
  if (Object.keys(answer.problems).length) return setState("problem", "");
  show(answer);
  setState("ready", "");
}

function setState(state, words) {
  document.body.dataset.state = state;
  byId("status").textContent = words;
}

function show(answer) {
  for (const name of ["leaves", "measure", "training", "held_out", "rules", "command"]) {
    byId(name).textContent = answer[name];
  }
  for (const name of ["training", "held_out"]) {
    byId(`${name}-bar`).value = answer[name] / (Math.max(answer.training, answer.held_out) || 1);
  }
  for (const name of ["fit", "diagram"]) {
    byId(name).replaceChildren(new DOMParser().parseFromString(answer[name], "image/svg+xml").documentElement);
  }
  for (const name of ["fit", "diagram", "model"]) {
    const link = byId(`${name}-link`);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([answer[name]]));
  }
  whole = byId("diagram").firstChild.getAttribute("viewBox").split(" ").map(Number);
  look(whole);
}

function look(box) {
  view = box;
  byId("diagram").firstChild?.setAttribute("viewBox", view.join(" "));
}

function zoom(factor, [x, y] = [view[0] + view[2] / 2, view[1] + view[3] / 2]) {
  look([x - (x - view[0]) * factor, y - (y - view[1]) * factor, view[2] * factor, view[3] * factor]);
}

function under(event) {
  const toDiagram = byId("diagram").firstChild.getScreenCTM().inverse();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(toDiagram);
  return [point.x, point.y];
}

function connectDiagram() {
  const diagram = byId("diagram");
  let grabbed;
  diagram.onwheel = (event) => {
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.15 : 1 / 1.15, under(event));
  };
  diagram.onpointerdown = (event) => {
    grabbed = under(event);
    diagram.setPointerCapture(event.pointerId);
  };
  diagram.onpointermove = (event) => {
    if (!grabbed) return;
    const [x, y] = under(event);
    look([view[0] + grabbed[0] - x, view[1] + grabbed[1] - y, view[2], view[3]]);
  };
  diagram.onlostpointercapture = () => (grabbed = undefined);
  byId("zoom-in").onclick = () => zoom(1 / 1.4);
  byId("zoom-out").onclick = () => zoom(1.4);
  byId("zoom-fit").onclick = () => look(whole);
}

// A slider fills in its box. One end of each is "no limit".
function connectSlider(name, toValue, toPosition) {
  const slider = byId(`${name}-slider`), box = form.elements[name];
  slider.oninput = () => (box.value = toValue(Number(slider.value)));
  box.oninput = () => (slider.value = toPosition(box.value));
  box.oninput();
}

const setup = await (await fetch("setup")).json();
byId("title").textContent = document.title = setup.title;
form.elements.leaf.append(...setup.leaves.map((name) => new Option(name, name)));
form.elements.feature.append(...setup.features.map((name) => new Option(name, name)));
for (const [name, value] of Object.entries(setup.controls)) {
  form.elements[name].value = value ?? (name === "pruning" ? "none" : "");
}
byId("min_samples_leaf-slider").max = Math.min(Math.ceil(setup.rows / 2), 200);
connectSlider("min_samples_leaf", (at) => at || "", (text) => Number(text) || 0);
connectSlider("max_depth", (at) => (at > 12 ? "" : at), (text) => text || 13);
connectSlider(
  "min_gain", // from a millionth of the root's error up to all of it
  (at) => (at ? Number((setup.error * 10 ** (at / 10 - 6)).toPrecision(2)) : ""),
  (text) => (text > 0 ? 10 * (Math.log10(text / setup.error) + 6) : 0),
);
connectDiagram();
form.oninput = redraw;
form.onsubmit = (event) => event.preventDefault();
redraw();
