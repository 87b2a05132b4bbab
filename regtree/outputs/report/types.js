// The shapes of what Python sends. contents.py makes them. This file holds no code.

/**
 * @typedef {object} TreeNode One node. Text is "" where a figure does not exist.
 * @property {number | null} parent
 * @property {number | null} feature The feature that the parent asks about.
 * @property {string} test Which values of that feature come here, such as "< 6.5".
 * @property {string} rule All the conditions from the root to here.
 * @property {string} value The prediction, or an equation's mean.
 * @property {string} brief The same in a few digits.
 * @property {string} equation
 * @property {string} colour
 * @property {number} share Of all the training rows, or of their weight.
 * @property {number} rows
 * @property {string} events
 * @property {string} exposure
 * @property {string} size The rows, and any events and exposure, in words.
 * @property {string} error
 * @property {string} interval
 * @property {number[]} [reach] What to add to an equation's value, for the ends of its interval.
 */

/**
 * @typedef {object} Feature
 * @property {string} name
 * @property {"number" | "date" | "category"} kind
 * @property {string[]} levels
 * @property {boolean} inSeconds Whether it is a duration.
 * @property {boolean} isUsed
 */

/**
 * @typedef {object} Contents All that is shown of one tree.
 * @property {string[][]} facts Pairs of a heading and a line.
 * @property {string[][]} errors A table, with its headings first.
 * @property {string[]} remarks
 * @property {string[]} footnotes
 * @property {Feature[]} features
 * @property {TreeNode[]} nodes By number: parents first, and left to right.
 * @property {number[]} opened The branches that are open at first.
 * @property {[string, string, string, string[]]} legend A title, two ends, and colours between.
 * @property {string} weightName
 * @property {string} errorName
 * @property {string} intervalName
 * @property {boolean} neverNegative Whether intervals stop at 0.
 * @property {string} dotsName What the dots in a node's plot stand for.
 * @property {number} decimals How many an equation's value needs.
 * @property {boolean} exportsEquations Whether there is a program that evaluates them.
 * @property {Record<string, string>} pictures SVG, by name.
 */

/** @typedef {number | string | null} Cell A value of a row, where null is missing. */

/** @typedef {{ predict: (row: Cell[]) => number }} Program One of the tree's JavaScript exports. */

/**
 * @typedef {object} Source Gives what is needed only later: from the page, or from a server.
 * @property {(node: number) => Promise<string | undefined>} plot A node's SVG, if it has one.
 * @property {(name: string) => Promise<Program>} program
 */

export {};
