// Draws an access as the hardware serves it: on the sectors of global memory, or on the banks of
// shared memory. Both use the optimized kernel's request where that differs from the traced one.

const LINE_BYTES = 128;
const SECTOR_BYTES = 32;
const BANK_BYTES = 4;
const BANKS = 32;
const BYTE_WIDTH = 3.25;
const ROW_HEIGHT = 17;

/**
 * One lane's bytes, within a row of 128.
 * @param {View} view
 * @param {number[]} lanes All that have these same bytes.
 * @param {[byte: number, row: number, bytes: number]} place
 * @param {string} kind
 */
function drawBytes(view, lanes, [byte, row, bytes], kind) {
  const box = {
    x: byte * BYTE_WIDTH + 0.4,
    y: row * ROW_HEIGHT + 2,
    width: bytes * BYTE_WIDTH - 0.8,
    height: ROW_HEIGHT - 4,
    rx: 1.5,
  };
  const title = svg("title", {}, [`${lanes.length > 1 ? "lanes" : "lane"} ${lanes.join(", ")}`]);
  const shapes = [svg("rect", { ...box, class: kind, "data-lane": lanes[0] }, [title])];
  if (bytes >= BANK_BYTES)
    shapes.push(
      svgLabel(
        box.x + box.width / 2,
        box.y + box.height / 2,
        bytes > BANK_BYTES ? 9 : 7.6,
        lanes.length > 1 ? "+" : lanes[0],
        "on-fill",
      ),
    );
  if (lanes.includes(view.lane))
    shapes.push(svg("rect", { ...box, class: "chosen", style: "stroke-width: 1.6" }));
  return shapes;
}

/**
 * The lanes that share each key, in the order in which the keys first occur.
 * @param {number[]} lanes
 * @param {(lane: number) => number} keyOf
 */
function groupLanes(lanes, keyOf) {
  /** @type {Map<number, number[]>} */
  const groups = new Map();
  for (const lane of lanes) groups.set(keyOf(lane), [...(groups.get(keyOf(lane)) ?? []), lane]);
  return groups;
}

/**
 * @param {View} view
 * @param {Access} access
 */
function drawSectors(view, access) {
  const array = trace.arrays[access.array];
  const request = access.optimized ?? access.request;
  const addressOf = (/** @type {number} */ lane) => array.alignment + request.offsets[lane];
  const byLine = groupLanes(lanesOf(request.lanes | access.stray), (lane) =>
    Math.floor(
      (hasLane(request.lanes, lane)
        ? addressOf(lane)
        : array.alignment + access.request.offsets[lane]) / LINE_BYTES,
    ),
  );
  const shapes = [];
  let longestLabel = 0;
  for (const [row, [line, lanes]] of [...byLine].sort(([a], [b]) => a - b).entries()) {
    const start = line * LINE_BYTES - array.alignment;
    const label = `[${indicesOf(array, start).join("][")}]`;
    longestLabel = Math.max(longestLabel, label.length);
    shapes.push(svgLabel(-4, (row + 0.5) * ROW_HEIGHT, 9, label, "row-label"));
    /** @type {(lane: number) => [number, number]} */
    const bytesOf = (lane) => {
      const own = hasLane(access.stray, lane) ? access.request : request;
      return [own.offsets[lane] - start, own.bytes];
    };
    for (let byte = 0; byte < LINE_BYTES; byte += SECTOR_BYTES) {
      const isFetched = lanes.some(
        (lane) =>
          !hasLane(access.stray, lane) &&
          bytesOf(lane)[0] - (bytesOf(lane)[0] % SECTOR_BYTES) === byte,
      );
      const box = {
        x: byte * BYTE_WIDTH,
        y: row * ROW_HEIGHT + 0.8,
        width: SECTOR_BYTES * BYTE_WIDTH - 0.6,
        height: ROW_HEIGHT - 1.6,
        rx: 2,
      };
      shapes.push(svg("rect", { ...box, class: isFetched ? "fetched" : "empty" }));
    }
    for (const [byte, same] of groupLanes(lanes, (lane) => bytesOf(lane)[0])) {
      const isWrong = hasLane(access.stray | access.unwritten, same[0]);
      shapes.push(
        ...drawBytes(view, same, [byte, row, bytesOf(same[0])[1]], isWrong ? "wrong" : "used"),
      );
    }
    const end = (array.bytes - start) * BYTE_WIDTH;
    if (access.stray !== 0 && end >= 0 && end <= LINE_BYTES * BYTE_WIDTH)
      shapes.push(
        svg("line", {
          x1: end,
          x2: end,
          y1: row * ROW_HEIGHT - 2,
          y2: (row + 1) * ROW_HEIGHT + 2,
          class: "edge",
        }),
      );
  }
  const left = 6 + 5.6 * longestLabel;
  return drawing(
    "sectors",
    [-left, -2, left + LINE_BYTES * BYTE_WIDTH, byLine.size * ROW_HEIGHT + 4],
    shapes,
    `Each row is 128 bytes of ${array.name}, in four sectors. The GPU moves a whole sector if a lane uses any of it.`,
  );
}

/**
 * A row per wavefront. Lanes that want different words of one bank cannot share a wavefront.
 * @param {View} view
 * @param {Access} access
 */
function drawBanks(view, access) {
  const array = trace.arrays[access.array];
  const request = access.optimized ?? access.request;
  const bytes = Math.max(request.bytes, BANK_BYTES);
  const wordOf = (/** @type {number} */ lane) =>
    Math.floor((array.alignment + request.offsets[lane]) / bytes) * bytes;
  const shapes = [];
  let wavefronts = 0;
  for (const phase of groupLanes(lanesOf(request.lanes & ~access.stray), (lane) =>
    Math.floor(lane / request.lanesPerPhase),
  ).values()) {
    /** @type {Map<number, number>} */
    const depths = new Map();
    for (const [word, lanes] of groupLanes(phase, wordOf)) {
      const depth = depths.get(word % LINE_BYTES) ?? 0;
      depths.set(word % LINE_BYTES, depth + 1);
      const kind = hasLane(access.unwritten, lanes[0]) ? "wrong" : depth > 0 ? "extra" : "used";
      shapes.push(...drawBytes(view, lanes, [word % LINE_BYTES, wavefronts + depth, bytes], kind));
    }
    wavefronts += Math.max(...depths.values());
  }
  const width = BANK_BYTES * BYTE_WIDTH;
  const background = [];
  for (let bank = 0; bank < BANKS; ++bank) {
    background.push(
      svg("rect", {
        x: bank * width + 0.4,
        width: width - 0.8,
        height: Math.max(wavefronts, 1) * ROW_HEIGHT,
        rx: 2,
        class: "empty",
      }),
    );
    if (bank % 4 === 0) background.push(svgLabel((bank + 0.5) * width, -7, 9, bank));
  }
  for (let row = 0; row < wavefronts; ++row)
    background.push(svgLabel(-4, (row + 0.5) * ROW_HEIGHT, 9, row + 1, "row-label"));
  return drawing(
    "banks",
    [-18, -14, 18 + BANKS * width, 14 + Math.max(wavefronts, 1) * ROW_HEIGHT],
    [...background, ...shapes],
    "Each column is a bank, and each row is one wavefront. Lanes that want different words of one bank must take turns.",
  );
}

/**
 * A sentence on the chosen lane's bank, if other lanes want other words of it.
 * @param {View} view
 * @param {Access} access
 */
function bankWords({ lane }, access) {
  const request = access.optimized ?? access.request;
  const wordOf = (/** @type {number} */ one) =>
    Math.floor((trace.arrays[access.array].alignment + request.offsets[one]) / BANK_BYTES);
  const phaseOf = (/** @type {number} */ one) => Math.floor(one / request.lanesPerPhase);
  if (!access.slow || !hasLane(request.lanes & ~access.stray, lane)) return "";
  const rivals = lanesOf(request.lanes & ~access.stray).filter(
    (other) =>
      phaseOf(other) === phaseOf(lane) &&
      wordOf(other) !== wordOf(lane) &&
      (wordOf(other) - wordOf(lane)) % BANKS === 0,
  );
  if (rivals.length === 0) return "";
  const who =
    rivals.length === 1
      ? `lane ${rivals[0]} wants another word`
      : `${rivals.length} other lanes want other words`;
  return `It is in bank ${wordOf(lane) % BANKS}, and ${who} of that bank.`;
}
