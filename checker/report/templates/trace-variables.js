// The table with a column per lane, and a row per variable.

/** The variables, as "function name", that differ between lanes in some step. */
const varyingVariables = new Set();
for (const step of trace.warps.flatMap((warp) => warp.steps)) {
  for (const [name, row] of step.variables) {
    const key = `${step.inside} ${name}`;
    if (varyingVariables.has(key)) continue;
    const values = trace.rows[row].filter(
      (value, lane) => value !== null || hasLane(step.active, lane),
    );
    if (values.some((value) => value !== values[0])) varyingVariables.add(key);
  }
}

/**
 * A variable's row in the latest earlier step of the same function.
 * @param {View} view
 * @param {number} name
 */
function earlierRow({ warp, number, step }, name) {
  const earlier = warp.steps
    .slice(0, number - warp.firstStep)
    .findLast((one) => one.inside === step.inside);
  const row = earlier?.variables.find(([other]) => other === name)?.[1];
  return row === undefined ? ALL_LANES.map(() => null) : trace.rows[row];
}

/**
 * @typedef {object} RowOptions
 * @property {string} [kind] A class for the row.
 * @property {number} [lanes] The lanes that take part, if they are not the step's active ones.
 * @property {number} [wrong] The lanes to show in red.
 * @property {(string | null)[]} [before] The values before this step.
 */

/**
 * @param {View} view
 * @param {string} name
 * @param {(string | null)[]} values
 * @param {RowOptions} options
 */
function laneRow(
  view,
  name,
  values,
  { kind, lanes = view.step.active, wrong = 0, before = values },
) {
  // Pointers into one array share its name, which then goes in the heading.
  const arrays = new Set(
    values.flatMap((value) =>
      value === null ? [] : [/^(.*[^e\d]|[a-z].*)[+-]\d+$/i.exec(value)?.[1]],
    ),
  );
  const [array] = arrays.size === 1 ? arrays : [];
  const texts = values.map((value) => value?.slice(array?.length) ?? null);
  const shadeOf = shadesFor(texts);
  const cells = texts.map((text, lane) => {
    const isActive = hasLane(lanes, lane);
    const flags = classes({
      "is-idle": !isActive,
      "is-new": values[lane] !== before[lane],
      "is-wrong": hasLane(wrong, lane),
      "is-chosen": lane === view.lane,
    });
    const shown = text === null ? (isActive ? "?" : "") : shortValue(text);
    const attributes = {
      "data-lane": lane,
      class: flags,
      title: values[lane] ?? undefined,
      style: `--heat: ${shadeOf(text)}`,
    };
    return html("td", attributes, [shown]);
  });
  const changed = values.some((value, lane) => value !== before[lane]);
  const heading = html("th", { scope: "row" }, [array === undefined ? name : `${name} (${array})`]);
  return html("tr", { class: changed ? "changed" : kind, "data-name": name }, [heading, ...cells]);
}

/** @param {View} view */
function headingRows(view) {
  const buttons = ALL_LANES.map((lane) => {
    const isActive = hasLane(view.step.active, lane);
    const button = html(
      "button",
      {
        id: `lane-${lane}`,
        class: classes({ "is-active": isActive }),
        "data-lane": lane,
        "aria-pressed": lane === view.lane,
        "aria-label": `Lane ${lane}, ${isActive ? "active" : "not active"}`,
        tabindex: lane === view.lane ? 0 : -1,
      },
      [String(lane)],
    );
    return html("th", { scope: "col" }, [button]);
  });
  return html("tr", {}, [html("th", { scope: "row" }, ["lane"]), ...buttons]);
}

/** @param {View} view */
function threadRow(view) {
  const threads = trace.blockSize.reduce((a, b) => a * b);
  const values = ALL_LANES.map((lane) => {
    const thread = view.warp.warp * WARP_SIZE + lane;
    return thread < threads ? threadIndex(thread).join(",") : null;
  });
  return laneRow(view, "threadIdx", values, { kind: "of-access" });
}

/**
 * The index and the value of the chosen access.
 * @param {View} view
 */
function accessRows(view) {
  const { access } = view;
  if (access === undefined || trace.arrays[access.array].space === "none") return [];
  const array = trace.arrays[access.array];
  const { lanes, offsets } = access.request;
  const options = { kind: "of-access", lanes, wrong: access.stray | access.unwritten };
  const indices = ALL_LANES.map((lane) =>
    hasLane(lanes, lane) ? indicesOf(array, offsets[lane]).join(",") : null,
  );
  const rows = [laneRow(view, `index in ${array.name}`, indices, options)];
  if (access.values.length === 1)
    rows.push(
      laneRow(
        view,
        { load: "loaded", fetch: "texel", store: "stored", atomic: "found" }[access.kind],
        trace.rows[access.values[0]],
        options,
      ),
    );
  return rows;
}

/** @param {View} view */
function showVariables(view) {
  const rows = [threadRow(view)];
  const uniform = [];
  const exact = [];
  for (const [name, row] of view.step.variables) {
    const values = trace.rows[row];
    const before = earlierRow(view, name);
    if (varyingVariables.has(`${view.step.inside} ${name}`)) {
      rows.push(laneRow(view, trace.names[name], values, { before }));
      exact.push(html("code", {}, [`${trace.names[name]} = ${values[view.lane] ?? "?"}`]));
      continue;
    }
    const lane = lanesOf(view.step.active)[0];
    const attributes = {
      class: classes({ changed: values[lane] !== before[lane] }),
      "data-name": trace.names[name],
    };
    uniform.push(html("code", attributes, [`${trace.names[name]} = ${values[lane] ?? "?"}`]));
  }
  const table = html("table", { class: "lanes" }, [
    html("thead", {}, [headingRows(view)]),
    html("tbody", {}, [...rows, ...accessRows(view)]),
  ]);
  // All the columns are equally wide, up to a limit.
  const longest = Math.max(
    ...[...table.querySelectorAll("td")].map((cell) => cell.textContent?.length ?? 0),
  );
  table.style.setProperty("--longest", String(Math.min(Math.max(longest, 3), 6)));
  /** @type {(id: string, label: string, values: Children) => Children} */
  const list = (id, label, values) =>
    values.length > 0 ? [html("div", { id, class: "uniform" }, [label, ...values])] : [];

  const scrolled = byId("variables").firstElementChild?.scrollLeft ?? 0;
  const scroller = html("div", { class: "scrolls" }, [table]);
  byId("variables").replaceChildren(
    scroller,
    ...list("in-lane", `In lane ${view.lane}:`, exact),
    ...list("in-every-lane", "In every lane:", uniform),
  );
  scroller.scrollLeft = scrolled;
  const chosen = byId(`lane-${view.lane}`).getBoundingClientRect();
  const left = table.querySelector("th")?.getBoundingClientRect().right ?? 0;
  const right = scroller.getBoundingClientRect().right;
  if (chosen.left < left || chosen.right > right)
    scroller.scrollLeft += chosen.left - (left + right) / 2;
}
