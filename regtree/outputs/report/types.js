// The shapes of what Python sends. contents.py makes them. This file holds no code.

/**
 * @typedef {object} Figures What is written of a node. A figure that does not exist is left out.
 * @property {string} node Its number.
 * @property {string} value The prediction, or an equation's mean.
 * @property {string} [interval]
 * @property {string} [error]
 * @property {string} [rows]
 * @property {string} [events]
 * @property {string} [exposure]
 * @property {string} rule All the conditions from the root to here.
 * @property {string} [equation]
 */

/**
 * @typedef {object} Drawing What else the viewer knows of a node.
 * @property {number | null} parent
 * @property {[number, string]} [step] The feature that the parent asks about, and the condition.
 * @property {string[]} lines That condition in short, for a box.
 * @property {string} colour
 * @property {number} share Of all the training rows, or of their weight.
 * @property {number[]} [margins] For an equation: the steps to its interval's ends, and its scale.
 */

/** @typedef {Figures & Drawing} TreeNode */

/**
 * @typedef {object} Feature One that the tree reads.
 * @property {number} place In a row.
 * @property {string} name
 * @property {"number" | "date" | "category"} kind
 * @property {string[][]} levels Each in short, and whole.
 * @property {string} unit What stood beside each number in the training file.
 * @property {string} spelling How that file wrote numbers, such as "1,234.5".
 * @property {string} decimal The decimal mark, if the user named one.
 * @property {boolean} isWhole Whether all its training numbers were.
 * @property {string} example A value as the tree holds it: a date is seconds, and a level its code.
 * @property {string | null} highlighted Likewise. Both are text, since JSON has no NaN or infinity.
 */

/**
 * @typedef {object} Contents All that the viewer shows of one tree.
 * @property {[keyof Figures, string][]} columns The figures that nodes have, with their headings.
 * @property {TreeNode[]} nodes By number: parents first, and left to right.
 * @property {number[]} opened The branches that are open at first.
 * @property {Feature[]} features
 * @property {number} width How many values a row has.
 * @property {string[]} programs The names of the exports.
 * @property {[string, string, string, string[]]} legend A title, two ends, and colours between.
 * @property {string} weightName
 * @property {string} dotsName What the dots in a node's plot stand for.
 * @property {boolean | null} neverNegative Whether intervals stop at 0.
 * @property {boolean | null} hasBranches Whether the branches' own predictions were measured.
 * @property {number[] | null} common The targets that many rows have exactly.
 * @property {number} digits The significant digits of a prediction.
 * @property {number | null} scale A prediction gets more digits if it takes more to see this much.
 * @property {string[]} unit What goes before a prediction's digits, and what after.
 */

/** @typedef {number | string | null} Cell A value of a row, where null is missing. */

/** @typedef {{ predict: (row: Cell[]) => number }} Program One of the tree's JavaScript exports. */

/**
 * @typedef {object} Source Gives what is needed only later: from the page, or from a server.
 * @property {boolean} hasPlots
 * @property {(node: number) => Promise<string | undefined>} plot A node's SVG, if it has one.
 * @property {(name: string) => Promise<Program>} program
 */

export {};
