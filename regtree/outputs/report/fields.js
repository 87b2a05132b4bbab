// The fields of the form for one row. Each takes what was typed rightly, or refuses it by name.
/** @import { Cell, Feature } from "./types.js" */
import { element, fill } from "./dom.js";

/** Stands for a level that training never saw. */
export const OTHER_LEVEL = "\0another level";

/** The unit of a column of durations, which are held as numbers of seconds. */
const SECONDS = "h:mm:ss";

const EXAMPLE_DIGITS = 6;
const NUMERAL = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:e([-+]?\d+))?$/i;

/** @param {Feature} feature */
function hasDecimalComma({ spelling, decimal }) {
  return spelling.endsWith(",5") || decimal === ",";
}

/**
 * Write a value that the tree holds as it would be typed.
 * @param {Feature} feature
 * @param {number} value
 */
function written(feature, value) {
  const { kind, levels, unit } = feature;
  if (Number.isNaN(value)) return "";
  if (kind === "category") return levels[value]?.[1] ?? OTHER_LEVEL;
  if (kind === "date") {
    return new Date(value * 1000).toISOString().replace(/(T00:00:00)?\.\d+Z/, "").replace("T", " ");
  }
  const [digits, power] = value.toExponential().split("e"); // times 100 would add rounding errors
  const text = unit === "%" ? `${Number(`${digits}e${Number(power) + 2}`)}%` : String(value);
  return hasDecimalComma(feature) ? text.replace(".", ",") : text;
}

/**
 * Return the number that some text stands for in a feature's column, or NaN if that is in doubt.
 * @param {Feature} feature
 * @param {string} text
 */
function numberTyped(feature, text) {
  const { unit, spelling } = feature;
  // Where the file had 50%, a bare 0.5 might mean either a half or half a percent.
  if (unit === "%" && !text.endsWith("%")) return NaN;
  const units = unit ? [`${unit}s`, unit] : [];
  let numeral = text.replace("−", "-");
  for (const each of units) numeral = numeral.replace(each, "").trim();
  if (hasDecimalComma(feature)) {
    if (/^[-+]?[1-9]\d{0,2}\.\d{3}$/.test(numeral)) return NaN; // 1.500 might be 1500, or 1,5
    if (/^[-+]?[1-9]\d{0,2}(\.\d{3})+(,|$)/.test(numeral)) numeral = numeral.replaceAll(".", "");
    numeral = numeral.replace(",", ".");
  } else if (spelling === "1,234.5" && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.|$)/.test(numeral)) {
    numeral = numeral.replaceAll(",", "");
  }
  const [, digits, power = "0"] = NUMERAL.exec(numeral) ?? [];
  return Number(`${digits}e${Number(power) - (unit === "%" ? 2 : 0)}`);
}

/** A list for a category, and otherwise plain text: a box for numbers would alter what is typed. */
export class Field {
  /** @param {Feature} feature */
  constructor(feature) {
    this.feature = feature;
    this.input = element(feature.kind === "category" ? "select" : "input", {});
    const { kind, unit } = feature;
    const likely = Number(feature.example) || 0; // a cut that parts missing values has no number
    const example = feature.isWhole ? Math.ceil(likely) : likely;
    const rounded = kind === "number" ? Number(example.toPrecision(EXAMPLE_DIGITS)) : example;
    const inUnit = unit && unit !== "%" ? ` in ${unit === SECONDS ? "seconds" : unit}` : "";
    const what = unit === "%" ? "percentage" : kind;
    this.expected = `a ${what}${inUnit}, such as ${written(feature, rounded)}`;
    const hint = element("small", {});
    if (this.input instanceof HTMLSelectElement) {
      const levels = feature.levels.map(([short, whole]) =>
        element("option", { value: whole, title: whole }, short),
      );
      const others = new Option("(another)", OTHER_LEVEL);
      fill(this.input, [new Option("(missing)", ""), ...levels, others]);
    } else {
      this.input.placeholder = "(missing)";
      hint.textContent = this.expected;
    }
    if (feature.highlighted) this.input.value = written(feature, Number(feature.highlighted));
    this.label = element("label", {}, element("span", {}, feature.name), this.input, hint);
  }

  /**
   * Return the cell for the tree's export, or throw what is wrong with it.
   * @param {(cell: Cell) => void} check Throws if the export cannot read a cell.
   * @returns {Cell}
   */
  cell(check) {
    const { kind, name } = this.feature;
    const text = kind === "category" ? this.input.value : this.input.value.trim();
    this.input.ariaInvalid = null;
    if (text === "") return null;
    const cell = kind === "number" ? numberTyped(this.feature, text) : text;
    try {
      if (Number.isNaN(cell)) throw new RangeError(); // the export would take it as missing
      check(cell);
    } catch {
      this.input.ariaInvalid = "true";
      throw new Error(`${name} must be ${this.expected}, not “${text}”.`);
    }
    return cell;
  }
}
