// The pane that lists a step's memory accesses, and explains and draws the chosen one.

/**
 * Why a lane's access is not allowed.
 * @param {Access} access
 * @param {number} lane
 */
function strayWords(access, lane) {
  const array = trace.arrays[access.array];
  const { offsets, bytes } = access.request;
  const offset = offsets[lane];
  const elements = (/** @type {number} */ distance) =>
    counted(Math.ceil(distance / array.elementSize), "element");
  if ((array.alignment + offset) % bytes !== 0)
    return `Its address is not a multiple of ${bytes}, the size of the access.`;
  if (offset < 0) return `That is ${elements(-offset)} before the start of the array.`;
  if (offset + bytes > array.bytes)
    return `That is ${elements(offset + bytes - array.bytes)} past the end of the array, which has ${elements(array.bytes)}.`;
  if (array.pitch > 0 && (offset % array.pitch) + bytes > array.rowBytes)
    return "That is in the padding after the end of the row.";
  return "The kernel may not use that memory in this way.";
}

/**
 * What the chosen lane does in an access.
 * @param {View} view
 * @param {Access} access
 */
function laneWords(view, access) {
  const { lane } = view;
  const array = trace.arrays[access.array];
  const who = html("b", {}, [`Lane ${lane}`]);
  if (!hasLane(access.request.lanes, lane))
    return html("p", { id: "lane-words" }, [who, " takes no part in this access."]);
  const verb = { load: "loads", fetch: "fetches", store: "stores to", atomic: "updates" }[
    access.kind
  ];
  if (array.space === "none")
    return html("p", { id: "lane-words" }, [who, ` ${verb} an address that is in no array.`]);

  const offset = access.request.offsets[lane];
  const value = accessValue(access, lane);
  const isStray = hasLane(access.stray, lane);
  const link = {
    load: "which holds",
    fetch: "which holds",
    store: "which now holds",
    atomic: "which held",
  }[access.kind];
  /** @type {Children} */
  const parts = [
    who,
    ` ${verb} `,
    html("code", {}, [elementName(array, offset)]),
    value === null ? ". " : `, ${link} ${value}. `,
  ];
  if (isStray) parts.push(html("span", { class: "is-wrong" }, [strayWords(access, lane)]));
  if (hasLane(access.unwritten, lane))
    parts.push(html("span", { class: "is-wrong" }, ["It has not been set. "]));
  if (array.space === "shared" && !isStray) {
    if (access.kind === "load")
      parts.push(historyOf(view, access.array, Math.floor(offset / array.elementSize)), " ");
    parts.push(html("span", { class: "is-slow" }, [bankWords(view, access)]));
  }
  return html("p", { id: "lane-words" }, parts);
}

/**
 * @param {View} view
 * @param {Access} access
 */
function drawingsOf(view, access) {
  const array = trace.arrays[access.array];
  if (array.space === "none") return [];
  if (array.space === "shared") return [drawBanks(view, access)];
  const onArray = pitchOf(array) > 0 ? [drawArray(view, access)] : [];
  // A texture's layout is the GPU's secret, so it has no sectors to draw.
  if (array.space === "texture" && onArray.length > 0) return onArray;
  return [...onArray, drawSectors(view, access)];
}

/**
 * @param {View} view
 * @param {Access} access
 * @param {number} index
 */
function accessButton(view, access, index) {
  const kind = classes({
    "is-wrong": access.mistake !== "",
    "is-slow": access.mistake === "" && access.slow,
  });
  return html(
    "button",
    { id: `access-${index}`, "data-access": index, "aria-pressed": access === view.access },
    [
      html("code", {}, [access.title]),
      html("span", { class: kind }, [access.mistake || access.cost]),
    ],
  );
}

/** @param {View} view */
function showAccesses(view) {
  const { step, access } = view;
  /** @type {Children} */
  const parts = [html("h2", {}, ["Memory accesses in this step"])];
  const choices = html(
    "div",
    { class: "choices" },
    step.accesses.map((one, index) => accessButton(view, one, index)),
  );
  if (step.barrier)
    parts.push(
      html("p", { id: "barrier" }, [
        "The warp waits at a barrier here, while the block's other warps catch up.",
      ]),
    );
  if (access !== undefined) {
    parts.push(choices, laneWords(view, access), ...drawingsOf(view, access));
    if (access.remark !== "")
      parts.push(html("p", { id: "remark", class: "faint" }, [access.remark]));
  } else if (!step.barrier) {
    parts.push(
      html("p", { class: "faint" }, [
        "There are none. Press ",
        html("kbd", {}, ["M"]),
        " to go to the next one.",
      ]),
    );
  }
  if (step.accessesLeftOut > 0)
    parts.push(
      html("p", { class: "faint" }, [
        `This step makes ${step.accessesLeftOut} more, which are not shown.`,
      ]),
    );

  const scrolled = byId("accesses").querySelector(".choices")?.scrollTop ?? 0;
  byId("accesses").replaceChildren(...parts);
  choices.scrollTop = scrolled;
  const chosen = choices.querySelector("[aria-pressed=true]")?.getBoundingClientRect();
  const room = choices.getBoundingClientRect();
  if (chosen !== undefined && (chosen.top < room.top || chosen.bottom > room.bottom))
    choices.scrollTop += chosen.top - room.top;
}
