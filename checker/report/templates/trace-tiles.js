// Shared memory: what each array holds after the current step, and which thread put it there.

/** The indices of the shared arrays that either warp's block uses. */
const sharedArrays = [
  ...new Set(
    trace.warps.flatMap((warp) => [
      ...warp.stores.map(([, array]) => array),
      ...warp.steps.flatMap((step) => step.accesses.map((access) => access.array)),
    ]),
  ),
].filter((array) => trace.arrays[array].space === "shared");

/**
 * The latest store to each element, up to the end of that step.
 * @param {Warp} warp
 * @param {number} array
 * @param {number} step
 */
function latestStores(warp, array, step) {
  /** @type {Map<number, Store>} */
  const latest = new Map();
  for (const store of warp.stores) {
    if (store[0] <= step && store[1] === array) latest.set(store[2], store);
  }
  return latest;
}

/** @type {(warp: Warp, store: Store) => boolean} */
const isByOtherWarp = (warp, store) => Math.floor(store[3] / WARP_SIZE) !== warp.warp;

/** @param {Store} store */
function writerName([, , , thread]) {
  return `${threadName(thread)} of warp ${Math.floor(thread / WARP_SIZE)}`;
}

/**
 * Whether the page can tell that the block passes no barrier from one step up to another.
 * @param {Warp} warp
 * @param {number} from
 * @param {number} to
 */
function hasNoBarrier(warp, from, to) {
  if (from < warp.firstStep || (to > lastStepOf(warp) && lastStepOf(warp) < warp.totalSteps))
    return false;
  return !warp.steps.slice(from - warp.firstStep, to - warp.firstStep).some((step) => step.barrier);
}

/**
 * Sentences on who wrote an element, and on who is about to write it.
 * @param {View} view
 * @param {number} array
 * @param {number} element
 */
function historyOf({ warp, number }, array, element) {
  const stores = warp.stores.filter((store) => store[1] === array && store[2] === element);
  const last = stores.findLast(([step]) => step <= number);
  const next = stores.find(([step]) => step > number);
  const sentences = [];
  if (last !== undefined) {
    sentences.push(`It was written by ${writerName(last)}, on line ${trace.lineNumbers[last[4]]}.`);
    if (last[5] === null) sentences.push("That thread stored a value that had never been set.");
    if (
      isByOtherWarp(warp, last) &&
      hasNoBarrier(warp, last[0], number) &&
      !warp.steps[number - warp.firstStep].barrier
    )
      sentences.push("The block has passed no barrier since then.");
  }
  const comesWithNoBarrier =
    next !== undefined && isByOtherWarp(warp, next) && hasNoBarrier(warp, number, next[0]);
  if (next !== undefined && (last === undefined || comesWithNoBarrier)) {
    sentences.push(
      `It is written ${last === undefined ? "only " : "again "}later, by ${writerName(next)} on line ` +
        `${trace.lineNumbers[next[4]]}${comesWithNoBarrier ? ", with no barrier in between" : ""}.`,
    );
  }
  if (stores.length === 0)
    sentences.push(
      warp.hasAllLaterStores
        ? "No thread of this block ever writes it."
        : "No thread has written it yet.",
    );
  return sentences.join(" ");
}

/**
 * @param {View} view
 * @param {number} index Into `trace.arrays`.
 */
function drawTile(view, index) {
  const array = trace.arrays[index];
  const elements = Math.ceil(array.bytes / array.elementSize);
  const pitch =
    pitchOf(array) ||
    Math.max(1, Math.min(elements, elements <= 256 ? 16 : 32)) * array.elementSize;
  const latest = latestStores(view.warp, index, view.number);
  const shadeOf = shadesFor([...latest.values()].map((store) => store[5]));

  // A large array is cut to the part that this warp is using, or has used last.
  const usesIt = (/** @type {Access | undefined} */ access) => access?.array === index;
  const earlier = view.warp.steps.slice(0, view.number - view.warp.firstStep + 1);
  const access = usesIt(view.access)
    ? view.access
    : earlier.findLast((step) => step.accesses.some(usesIt))?.accesses.find(usesIt);
  const places = access
    ? chosenLaneFirst(view, access).map((lane) =>
        placeOf(array, access.request.offsets[lane], pitch),
      )
    : [];
  const [height, width] = [Math.ceil(array.bytes / pitch), pitch / array.elementSize];
  const columns = rangeAround(
    width,
    80,
    places.map((place) => place.column),
  );
  const rows = rangeAround(
    height,
    Math.floor(3000 / columns[1]),
    places.map((place) => place.row),
  );

  /** @type {Grid["drawCell"]} */
  const drawCell = (offset, x, y, withText) => {
    const element = offset / array.elementSize;
    const store = latest.get(element);
    const box = { x: x + 1, y: y + 1, width: CELL - 2, height: CELL - 2, rx: 2 };
    const target = { "data-array": index, "data-element": element };
    const isClicked = view.cell?.[0] === index && view.cell[1] === element;
    const outline = isClicked ? [svg("rect", { ...box, class: "chosen" })] : [];
    if (store === undefined || store[5] === null)
      return [svg("rect", { ...box, ...target, class: "unwritten" }), ...outline];
    const text = shortValue(store[5]);
    const cell = svg("rect", {
      ...box,
      ...target,
      class: isByOtherWarp(view.warp, store) ? "by-other-warp" : "by-this-warp",
      "fill-opacity": (0.22 + (withText ? 0.28 : 0.6) * shadeOf(store[5])).toFixed(2),
    });
    const label =
      withText && text.length <= 5
        ? [svgLabel(x + CELL / 2, y + CELL / 2, Math.min(9, 27 / text.length), text, "value")]
        : [];
    return [cell, ...label, ...outline];
  };

  const written = [...latest.values()].filter((store) => store[5] !== null).length;
  const shape = array.extents.map((extent) => `[${extent}]`).join("");
  const part = rows[1] < height || columns[1] < width ? " Only a part is drawn." : "";
  const caption = `${array.name}${shape}: ${written} of ${counted(elements, "element")} written.${part}`;
  return drawGrid(view, { array: index, pitch, rows, columns, drawCell }, false, "tile", caption);
}

/** @param {View} view */
function clickedCellWords(view) {
  if (view.cell === null) return [];
  const [index, element] = view.cell;
  const array = trace.arrays[index];
  const value = latestStores(view.warp, index, view.number).get(element)?.[5];
  const name = html("code", {}, [elementName(array, element * array.elementSize)]);
  return [
    html("p", { id: "cell" }, [
      name,
      `${value ? ` holds ${value}.` : " is not set."} ${historyOf(view, index, element)}`,
    ]),
  ];
}

/** @param {View} view */
function showTiles(view) {
  if (sharedArrays.length === 0) return;
  const legend = [
    ["by-this-warp", "by this warp"],
    ["by-other-warp", "by another warp"],
    ["unwritten", "not written"],
    ["touched", "this access"],
  ].map(([kind, text]) =>
    html("span", {}, [
      svg("svg", { viewBox: "0 0 12 12", "aria-hidden": true }, [
        svg("rect", { x: 1, y: 1, width: 10, height: 10, rx: 2, class: kind, "fill-opacity": 0.6 }),
      ]),
      text,
    ]),
  );
  const pane = byId("tiles");
  const tiles = sharedArrays.map((index) => drawTile(view, index));
  pane.replaceChildren(
    html("h2", {}, ["Shared memory after this step"]),
    html("div", { class: "legend" }, legend),
    ...clickedCellWords(view),
    ...tiles,
  );
  // Of several arrays, the one in use comes into sight.
  const inUse =
    view.cell === null ? tiles[sharedArrays.indexOf(view.access?.array ?? -1)] : undefined;
  if (
    inUse !== undefined &&
    tiles.length > 1 &&
    (inUse.offsetTop < pane.scrollTop ||
      inUse.offsetTop + inUse.offsetHeight > pane.scrollTop + pane.clientHeight)
  )
    pane.scrollTop = inUse === tiles[0] ? 0 : inUse.offsetTop - 8;
}
