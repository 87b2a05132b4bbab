// The form of settings. Python says which controls there are, and reads their text.
import { byId, element, fill } from "../../outputs/report/dom.js";

/**
 * @typedef {object} Description
 * @property {string} name The parameter's.
 * @property {string} label
 * @property {string} start
 * @property {string[][]} choices For a list: pairs of a value and its words.
 * @property {string[]} stops For a slider: its values, of which "" is no limit.
 */

/** A box or a list, with a place for a message and perhaps a slider that fills in the box. */
class Control {
  /** @param {Description} description */
  constructor({ name, label, start, choices, stops }) {
    this.name = name;
    this.start = start;
    this.stops = stops;
    const options = choices.map(([value, words]) => new Option(words, value));
    this.field = options.length
      ? element("select", { name }, ...options)
      : element("input", { name, inputMode: "decimal", placeholder: "none" });
    this.slider = element("input", { type: "range", id: `${name}-slider`, ariaLabel: label });
    this.slider.max = String(stops.length - 1);
    this.slider.hidden = stops.length === 0;
    this.problem = element("p", { id: `${name}-problem`, className: "problem", role: "alert" });
    const labelled = element("label", {}, label, this.field);
    this.whole = element("div", { className: "control" }, labelled, this.slider, this.problem);

    this.field.oninput = () => this.moveSlider();
    this.slider.oninput = () => {
      this.field.value = stops[this.slider.valueAsNumber];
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
    if (nearest >= 0) this.slider.valueAsNumber = nearest;
    this.slider.ariaValueText = text || "none";
  }
}

export class Controls {
  /** @param {Description[]} descriptions */
  constructor(descriptions) {
    this.all = descriptions.map((description) => new Control(description));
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

  /** Show the quantile's control only with the leaf that it is for. */
  hideUnused() {
    const isQuantile = this.read().get("leaf") === "quantile";
    for (const { name, whole } of this.all) whole.hidden = name === "quantile" && !isQuantile;
  }

  /** @param {Record<string, string>} problems By the name of the control. */
  showProblems(problems) {
    for (const { name, field, problem } of this.all) {
      problem.textContent = problems[name] ?? "";
      field.ariaInvalid = String(name in problems);
    }
  }
}
