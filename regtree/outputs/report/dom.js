// Making elements. The viewer puts text into the page as text nodes, never as markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Replace an element's children. There may be more than a call can take as arguments.
 * @param {Element} parent
 * @param {Iterable<Node>} children
 */
export function fill(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

/**
 * Fill a description list, leaving out the headings that have no text.
 * @param {string} id
 * @param {(string | undefined)[][]} pairs
 */
export function showPairs(id, pairs) {
  const items = pairs.flatMap(([name = "", text]) =>
    text ? [element("div", {}, element("dt", {}, name), element("dd", {}, text))] : [],
  );
  fill(byId(id), items);
}

/**
 * @param {"th" | "td"} tag
 * @param {(Node | string)[]} cells
 */
export function tableRow(tag, cells) {
  return element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
}

/**
 * @param {string} id
 * @param {string[][]} rows The first has the headings.
 */
export function showTable(id, [headings, ...rows]) {
  fill(byId(id), [tableRow("th", headings), ...rows.map((row) => tableRow("td", row))]);
}

/**
 * Return one of Python's pictures as an element.
 * @param {string} svg
 * @param {string} name For those who cannot see it.
 */
export function picture(svg, name) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  drawing.setAttribute("aria-label", name);
  return element("figure", {}, element("div", { className: "scroller" }, drawing));
}
