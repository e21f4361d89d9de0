// Shows where the current step is: in the strip of all the steps, in the status line and in the source.

/** @type {(side: number) => Mark[]} */
const marksOn = (side) =>
  trace.marks.filter(
    (mark) =>
      mark.side === side && mark.step - trace.warps[side].firstStep in trace.warps[side].steps,
  );

/**
 * A column per step and a row per lane. Lanes that are not active leave a gap.
 * @param {number} side
 */
function drawStrip(side) {
  const { steps, firstStep } = trace.warps[side];
  let path = "";
  for (const lane of ALL_LANES) {
    for (let end = 0; end < steps.length; ++end) {
      const start = end;
      while (end < steps.length && hasLane(steps[end].active, lane)) ++end;
      if (end > start) path += `M${start} ${lane}H${end}v1H${start}z`;
    }
  }
  /** @type {(index: number, kind: string) => SVGElement} */
  const upright = (index, kind) =>
    svg("line", { x1: index + 0.5, x2: index + 0.5, y2: WARP_SIZE, class: kind });
  const shapes = [
    svg("path", { d: path, class: "running", "shape-rendering": "crispEdges" }),
    ...(steps.length <= 120 ? steps.map((_, index) => upright(index - 0.5, "between")) : []),
    ...steps.flatMap((step, index) => (step.barrier ? [upright(index, "barrier")] : [])),
    ...marksOn(side).map((mark) => upright(mark.step - firstStep, "marked")),
    svg("rect", { id: "cursor", width: 1, height: WARP_SIZE, class: "cursor" }),
  ];
  const viewBox = `0 0 ${steps.length} ${WARP_SIZE}`;
  byId("strip").replaceChildren(svg("svg", { viewBox, preserveAspectRatio: "none" }, shapes));
}

/** @param {View} view */
function showStatus({ warp, number, step }) {
  const isInKernel = warp.firstStep === 1 && step.inside === warp.steps[0].inside;
  const line = `line ${trace.lineNumbers[step.line]}${isInKernel ? "" : ` in ${trace.names[step.inside]}`}`;
  const active = `${counted(lanesOf(step.active).length, "lane")} active`;
  byId("status").replaceChildren(
    html("b", {}, [`Step ${number} of ${warp.totalSteps}`]),
    ` · ${line} · ${active}`,
  );
  byId("cursor").setAttribute("x", String(number - warp.firstStep));
  const slider = /** @type {HTMLInputElement} */ (byId("slider"));
  filled(
    slider,
    { min: warp.firstStep, max: lastStepOf(warp), "aria-valuetext": `step ${number}, ${line}` },
    [],
  );
  slider.value = String(number);
  // A button that was really disabled would lose the keyboard's focus.
  byId("back").ariaDisabled = String(number === warp.firstStep);
  byId("forward").ariaDisabled = String(number === lastStepOf(warp));
}

/**
 * Marks the lines that this warp runs, and those that have a finding in either warp.
 * @param {number} side
 */
function markSourceLines(side) {
  const ran = new Set(trace.warps[side].steps.map((step) => step.line));
  const marked = trace.warps.flatMap((warp, index) =>
    marksOn(index).map((mark) => warp.steps[mark.step - warp.firstStep].line),
  );
  for (const line of byId("source").querySelectorAll("[data-line]")) {
    const index = Number(line.getAttribute("data-line"));
    line.classList.toggle("ran", ran.has(index));
    line.classList.toggle("marked", marked.includes(index));
    line.querySelector("button")?.toggleAttribute("disabled", !ran.has(index));
  }
}

/** @param {View} view */
function showSourceLine({ step }) {
  const pane = byId("source");
  pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = pane.querySelector(`[data-line="${step.line}"]`);
  if (!(line instanceof HTMLElement)) return;
  line.setAttribute("aria-current", "step");
  // Only the pane scrolls, and only when it must, so that a loop stays still.
  const margin = 40;
  const top = line.offsetTop - pane.scrollTop;
  if (top < margin || top + line.offsetHeight > pane.clientHeight - margin)
    pane.scrollTop = line.offsetTop - 0.6 * pane.clientHeight;
}
