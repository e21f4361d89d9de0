// The trace that the page shows, and questions about it. report/trace/trace_page_data.cpp writes it.
// The trace-*.js files are joined into one script, so they share their top-level names.
"use strict";

/**
 * @typedef {object} TraceArray
 * @property {string} name
 * @property {"global" | "shared" | "constant" | "texture" | "none"} space
 * @property {number} bytes
 * @property {number} elementSize
 * @property {number} pitch The bytes per row, or 0.
 * @property {number} rowBytes The part of the pitch that is not padding.
 * @property {number[]} extents As declared.
 * @property {number} alignment Its first byte's place within 128 bytes.
 *
 * @typedef {object} WarpRequest
 * @property {number} lanes A bit for each lane.
 * @property {number} bytes Per lane.
 * @property {number[]} offsets In bytes, for each lane.
 * @property {number} lanesPerPhase
 *
 * @typedef {object} Access
 * @property {number} array
 * @property {"load" | "store" | "atomic" | "fetch"} kind
 * @property {WarpRequest} request
 * @property {WarpRequest | null} optimized What the optimized kernel does, if that differs.
 * @property {number} stray The lanes that are out of bounds or misaligned.
 * @property {number} unwritten The lanes that read what nothing has written.
 * @property {number[]} values Indices into `rows`.
 * @property {boolean} slow
 * @property {string} title
 * @property {string} cost
 * @property {string} mistake
 * @property {string} remark
 *
 * @typedef {object} Step
 * @property {number} line An index into `lineNumbers`.
 * @property {number} inside The function, as an index into `names`.
 * @property {number} active
 * @property {boolean} barrier
 * @property {[name: number, row: number][]} variables
 * @property {Access[]} accesses
 * @property {number} accessesLeftOut
 *
 * @typedef {[step: number, array: number, element: number, thread: number, line: number,
 *            value: string | null]} Store A store to shared memory. Garbage has no value.
 *
 * @typedef {object} Warp
 * @property {number} warp
 * @property {number} firstStep
 * @property {number} totalSteps
 * @property {Step[]} steps
 * @property {Store[]} stores
 * @property {boolean} hasAllLaterStores
 *
 * @typedef {object} Mark
 * @property {number} side An index into `warps`. A race has two sides.
 * @property {number} step
 * @property {number} lane
 * @property {number} [access] An index into the step's accesses.
 *
 * @typedef {object} Trace
 * @property {number[]} blockSize
 * @property {Mark} opening
 * @property {Mark[]} marks Where the findings are.
 * @property {TraceArray[]} arrays
 * @property {number[]} lineNumbers
 * @property {string[]} names
 * @property {(string | null)[][]} rows Each has a value per lane.
 * @property {Warp[]} warps
 *
 * @typedef {object} View What the page shows at one moment.
 * @property {Warp} warp
 * @property {number} number The step's.
 * @property {Step} step
 * @property {number} lane
 * @property {Access | undefined} access The chosen one of the step's accesses.
 * @property {[array: number, element: number] | null} cell A cell of a tile that was clicked.
 */

/** @type {Trace} */
const trace = JSON.parse(document.getElementById("trace-data")?.textContent ?? "");

const WARP_SIZE = 32;
const ALL_LANES = Array.from({ length: WARP_SIZE }, (_, lane) => lane);

/** @type {(mask: number, lane: number) => boolean} */
const hasLane = (mask, lane) => ((mask >>> lane) & 1) === 1;

/** @type {(mask: number) => number[]} */
const lanesOf = (mask) => ALL_LANES.filter((lane) => hasLane(mask, lane));

/** @type {(warp: Warp) => number} */
const lastStepOf = (warp) => warp.firstStep + warp.steps.length - 1;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A thread's threadIdx, with as many numbers as the block has dimensions.
 * @param {number} thread
 */
function threadIndex(thread) {
  const [width, height, depth] = trace.blockSize;
  const all = [
    thread % width,
    Math.floor(thread / width) % height,
    Math.floor(thread / width / height),
  ];
  return all.slice(0, depth > 1 ? 3 : height > 1 ? 2 : 1);
}

/** @param {number} thread */
function threadName(thread) {
  const index = threadIndex(thread);
  return index.length === 1 ? `thread ${index[0]}` : `thread (${index.join(", ")})`;
}

/**
 * The bytes per row, or 0 if the array has no rows.
 * @param {TraceArray} array
 */
function pitchOf(array) {
  return array.extents.length > 1
    ? array.extents[array.extents.length - 1] * array.elementSize
    : array.pitch;
}

/**
 * The row and the column of a byte. Just before the array's start, column -1 is more likely meant
 * than the end of row -1.
 * @param {TraceArray} array
 * @param {number} offset
 * @param {number} pitch
 */
function placeOf(array, offset, pitch) {
  const row = offset < 0 && offset > -pitch / 2 ? 0 : Math.floor(offset / pitch);
  return { row, column: Math.floor((offset - row * pitch) / array.elementSize) };
}

/**
 * The indices of the element that holds a byte, outermost first.
 * @param {TraceArray} array
 * @param {number} offset
 */
function indicesOf(array, offset) {
  const pitch = pitchOf(array);
  if (pitch === 0) return [Math.floor(offset / array.elementSize)];
  const { row, column } = placeOf(array, offset, pitch);
  const indices = [row, column];
  for (const extent of array.extents.slice(1, -1).reverse()) {
    const outer = Math.floor(indices[0] / extent);
    indices.splice(0, 1, outer, indices[0] - outer * extent);
  }
  return indices;
}

/** @type {(array: TraceArray, offset: number) => string} */
const elementName = (array, offset) => `${array.name}[${indicesOf(array, offset).join("][")}]`;

/**
 * The numbers that one lane of an access moves, or null if they are unknown.
 * @param {Access} access
 * @param {number} lane
 */
function accessValue(access, lane) {
  const values = access.values
    .map((row) => trace.rows[row][lane])
    .filter((value) => value !== null);
  return values.length > 0 ? values.join(", ") : null;
}
