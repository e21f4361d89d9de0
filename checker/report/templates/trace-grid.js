// Draws an array as rows of cells, with the lanes of the step's accesses on them.

const CELL = 20;

/**
 * @typedef {object} Grid
 * @property {number} array An index into `trace.arrays`.
 * @property {number} pitch The bytes in one row of the drawing.
 * @property {[first: number, count: number]} rows The part of the array to draw.
 * @property {[first: number, count: number]} columns
 * @property {(offset: number, x: number, y: number, withText: boolean) => SVGElement[]} drawCell
 */

/**
 * At most `most` of the indices from 0 to `size`, around those that are wanted. It also takes in
 * wanted ones that are just outside, so that a stray access can be drawn.
 * @param {number} size
 * @param {number} most
 * @param {number[]} wanted The first matters most.
 * @returns {[first: number, count: number]}
 */
function rangeAround(size, most, wanted) {
  const nearby = 4;
  const near = wanted.filter((index) => index >= -nearby && index < size + nearby);
  const [low, high] = [Math.min(0, ...near), Math.max(size - 1, ...near)];
  const count = Math.min(most, high - low + 1);
  const [least, greatest] = [Math.min(...near), Math.max(...near)];
  const middle =
    near.length === 0 ? 0 : greatest - least < count ? (least + greatest + 1) / 2 : near[0];
  return [Math.max(low, Math.min(Math.floor(middle - count / 2), high + 1 - count)), count];
}

/**
 * The lanes of an access, with the chosen lane first.
 * @param {View} view
 * @param {Access} access
 */
function chosenLaneFirst(view, access) {
  return lanesOf(access.request.lanes).sort(
    (a, b) => Number(b === view.lane) - Number(a === view.lane),
  );
}

/**
 * @param {View} view
 * @param {Grid} grid
 * @param {Access} access
 * @param {boolean} isSolid Whether to cover the cells, or only to outline them.
 */
function drawLanesOnGrid(view, { pitch, rows, columns }, access, isSolid) {
  const array = trace.arrays[access.array];
  const shapes = [];
  for (const lane of chosenLaneFirst(view, access).reverse()) {
    const { row, column } = placeOf(array, access.request.offsets[lane], pitch);
    const [x, y] = [(column - columns[0]) * CELL, (row - rows[0]) * CELL];
    if (x < 0 || y < 0 || x >= columns[1] * CELL || y >= rows[1] * CELL) continue;
    const cells = Math.min(
      Math.ceil(access.request.bytes / array.elementSize),
      columns[1] - x / CELL,
    );
    const box = { x: x + 1, y: y + 1, width: cells * CELL - 2, height: CELL - 2, rx: 2 };
    const isWrong = hasLane(access.stray | access.unwritten, lane);
    if (access !== view.access && !isWrong) {
      shapes.push(svg("rect", { ...box, class: "touched-too" }));
      continue;
    }
    shapes.push(
      svg("rect", {
        ...box,
        class: isWrong ? "wrong" : isSolid ? "used" : "touched",
        "data-lane": lane,
      }),
    );
    if (isWrong || isSolid)
      shapes.push(svgLabel(x + (cells * CELL) / 2, y + CELL / 2, 11, lane, "on-fill"));
    if (lane === view.lane && access === view.access)
      shapes.push(svg("rect", { ...box, class: "chosen" }));
  }
  return shapes;
}

/**
 * @param {View} view
 * @param {Grid} grid
 * @param {boolean} isSolid As for drawLanesOnGrid.
 * @param {string} kind
 * @param {string} caption
 */
function drawGrid(view, grid, isSolid, kind, caption) {
  const array = trace.arrays[grid.array];
  const { pitch, rows, columns } = grid;
  const hasRows = pitchOf(array) > 0;
  const isSmall = columns[1] <= 20;
  const [labelSize, labelEvery] = isSmall
    ? [9, 1]
    : [Math.max(13, columns[1] / 2.6), columns[1] > 40 ? 8 : 4];
  const shapes = [];
  let longestLabel = 1;
  for (let down = 0; down < rows[1]; ++down) {
    const row = rows[0] + down;
    const label = String(
      hasRows ? indicesOf(array, row * pitch).slice(0, -1) : (row * pitch) / array.elementSize,
    );
    longestLabel = Math.max(longestLabel, label.length);
    if (row % labelEvery === 0 || rows[1] <= 8)
      shapes.push(svgLabel(-4, (down + 0.5) * CELL, labelSize, label, "row-label"));
    for (let across = 0; across < columns[1]; ++across) {
      const within = (columns[0] + across) * array.elementSize;
      const offset = row * pitch + within;
      if (within >= 0 && within < pitch && offset >= 0 && offset < array.bytes)
        shapes.push(...grid.drawCell(offset, across * CELL, down * CELL, isSmall));
    }
  }
  for (let across = 0; across < columns[1]; ++across) {
    const column = columns[0] + across;
    if (column % (column < 100 ? labelEvery : Math.max(labelEvery, 2)) === 0)
      shapes.push(svgLabel((across + 0.5) * CELL, -0.7 * labelSize, labelSize, column));
  }
  // The chosen access goes on top.
  const own = view.step.accesses.filter((access) => access.array === grid.array);
  for (const access of own.sort((a, b) => Number(a === view.access) - Number(b === view.access)))
    shapes.push(...drawLanesOnGrid(view, grid, access, isSolid));
  const [left, top] = [6 + 0.62 * labelSize * longestLabel, 1.4 * labelSize];
  return drawing(
    kind,
    [-left, -top, left + columns[1] * CELL, top + rows[1] * CELL],
    shapes,
    caption,
  );
}

/**
 * The part of a global array with rows that is around an access.
 * @param {View} view
 * @param {Access} access
 */
function drawArray(view, access) {
  const array = trace.arrays[access.array];
  const pitch = pitchOf(array);
  const places = chosenLaneFirst(view, access).map((lane) =>
    placeOf(array, access.request.offsets[lane], pitch),
  );
  /** @type {(size: number, most: number, wanted: number[]) => [number, number]} */
  const withMargin = (size, most, wanted) =>
    rangeAround(size, Math.min(most, Math.max(...wanted) - Math.min(...wanted) + 5), wanted);
  const rowBytes = array.rowBytes || pitch;
  const width = Math.ceil(pitch / array.elementSize);
  const height = Math.ceil(array.bytes / pitch);
  /** @type {Grid} */
  const grid = {
    array: access.array,
    pitch,
    rows: withMargin(
      height,
      36,
      places.map((place) => place.row),
    ),
    columns: rangeAround(
      width,
      38,
      places.map((place) => place.column),
    ),
    drawCell: (offset, x, y) => [
      svg("rect", {
        x: x + 1,
        y: y + 1,
        width: CELL - 2,
        height: CELL - 2,
        rx: 2,
        class: offset % pitch < rowBytes ? "empty" : "padding",
      }),
    ],
  };
  const size = `${counted(height, "row")} of ${counted(Math.floor(rowBytes / array.elementSize), "element")}`;
  return drawGrid(
    view,
    grid,
    true,
    "array",
    `The lanes on ${array.name}, which has ${size}${rowBytes < pitch ? " and padding" : ""}.`,
  );
}
