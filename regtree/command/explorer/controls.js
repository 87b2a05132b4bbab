// The form of settings. Each control is named after a parameter, and Python reads its text.
import { byId, element, fill } from "../../outputs/report/dom.js";

/**
 * @typedef {object} Description
 * @property {string} [label] If it says more than the parameter's name.
 * @property {string[][]} [choices] For a list: pairs of a value and its words.
 * @property {(string | number)[]} [stops] For a slider: its values, of which "" is no limit.
 * @property {string} [onlyFor] The kind of leaf that it belongs to.
 */

/** @param {number} count */
const upTo = (count) => [...Array(count).keys()];

const PRUNINGS = { auto: "auto", cv: "cross-validation", "1se": "one standard error", "": "none" };

/** Where a slider of rows or of leaves stops. One more matters most where there are few. */
const COUNTS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200];

/** From a millionth of the root's error up to all of it, in five steps to each power of ten. */
const GAIN_SHARES = upTo(31).map((step) => 10 ** (step / 5 - 6));

/**
 * @param {string[]} leaves The kinds that the table allows.
 * @returns {Record<string, Description>}
 */
function descriptions(leaves) {
  return {
    leaf: { label: "Kind of leaf", choices: leaves.map((name) => [name, name]) },
    quantile: { stops: upTo(19).map((step) => (step + 1) / 20), onlyFor: "quantile" },
    max_error: { onlyFor: "spline" },
    pruning: { label: "Pruning", choices: Object.entries(PRUNINGS) },
    max_depth: { stops: [...upTo(16), ""] },
    max_leaf_nodes: { stops: [...COUNTS, ""] },
    min_samples_leaf: { label: "min_samples_leaf (tolN)", stops: ["", ...COUNTS] },
    min_gain: { label: "min_gain (tolS)", stops: [""] },
    min_samples_split: {},
    ccp_alpha: {},
    multiway: { choices: Object.entries({ false: "no", true: "yes" }) },
    random_state: {},
  };
}

/** A box or a list, with a place for a message and perhaps a slider that fills in the box. */
class Control {
  /**
   * @param {string} name
   * @param {Description} description
   * @param {unknown} start
   */
  constructor(name, { label = name, choices = [], stops = [], onlyFor }, start) {
    this.name = name;
    this.start = String(start ?? "");
    this.stops = stops;
    this.onlyFor = onlyFor;
    const options = choices.map(([value, words]) => new Option(words, value));
    this.field = options.length
      ? element("select", { name }, ...options)
      : element("input", { name, inputMode: "decimal", placeholder: "none" });
    this.slider = element("input", { type: "range", id: `${name}-slider`, ariaLabel: label });
    this.slider.hidden = stops.length === 0;
    this.problem = element("p", { id: `${name}-problem`, className: "problem", role: "alert" });
    const labelled = element("label", {}, label, this.field);
    this.whole = element("div", { className: "control" }, labelled, this.slider, this.problem);

    this.field.oninput = () => this.moveSlider();
    this.slider.oninput = () => {
      this.field.value = String(this.stops[this.slider.valueAsNumber]);
      this.moveSlider();
    };
  }

  /** Put the slider at the stop that is nearest to what the box holds. */
  moveSlider() {
    const text = this.field.value.trim();
    const distances = this.stops.map((stop) => {
      if (stop === "" || text === "") return stop === text ? 0 : Infinity;
      return Math.abs(Number(stop) - Number(text));
    });
    const nearest = distances.indexOf(Math.min(...distances));
    this.slider.max = String(this.stops.length - 1);
    if (nearest >= 0) this.slider.valueAsNumber = nearest;
    this.slider.ariaValueText = text || "none";
  }
}

export class Controls {
  /** @param {{ leaves: string[], start: Record<string, unknown> }} setup */
  constructor({ leaves, start }) {
    const described = Object.entries(descriptions(leaves));
    this.all = described.map(([name, description]) => new Control(name, description, start[name]));
    const parts = this.all.map((control) => control.whole);
    fill(byId("controls"), parts);
  }

  /** Return the text of every control. */
  read() {
    return new URLSearchParams(this.all.map(({ name, field }) => [name, field.value]));
  }

  /** @param {URLSearchParams} settings A control that is not named goes back to its start. */
  write(settings) {
    for (const control of this.all) {
      control.field.value = settings.get(control.name) ?? control.start;
      control.moveSlider();
    }
  }

  /** @param {number} rootError What the slider of min_gain goes up to. */
  scaleGains(rootError) {
    const [control] = this.all.filter(({ name }) => name === "min_gain");
    control.stops = ["", ...GAIN_SHARES.map((share) => Number((rootError * share).toPrecision(2)))];
    control.moveSlider();
  }

  /** Show each control only with the leaves that it is for. */
  hideUnused() {
    const leaf = this.read().get("leaf");
    for (const { onlyFor = leaf, whole } of this.all) whole.hidden = onlyFor !== leaf;
  }

  /** @param {Record<string, string>} problems By the name of the control. */
  showProblems(problems) {
    for (const { name, field, problem } of this.all) {
      problem.textContent = problems[name] ?? "";
      field.ariaInvalid = String(name in problems);
    }
  }
}
