// The trace page's controls. They change `state`, and then the whole page is drawn from it.
"use strict";

/**
 * @typedef {object} Choice
 * @property {number} [side]
 * @property {number} [step]
 * @property {number} [lane]
 * @property {number} [access] An index into the step's accesses.
 * @property {View["cell"]} [cell]
 */

const state = { side: -1, step: 0, lane: 0, access: 0, cell: /** @type {View["cell"]} */ (null) };
/** @type {number | undefined} */
let playTimer;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(Math.trunc(value) || 0, most));

/**
 * The access that is most worth a look: a finding's, else a wrong one, else a slow one, else one
 * to shared memory.
 * @param {Step} step
 */
function mostTellingAccess(step) {
  const marks = trace.marks.filter((mark) => mark.side === state.side && mark.step === state.step);
  /** @type {((access: Access, index: number) => boolean)[]} */
  const tests = [
    (_, index) => marks.some((mark) => mark.access === index && mark.lane === state.lane),
    (access) => access.mistake !== "",
    (access) => access.slow,
    (access) => trace.arrays[access.array].space === "shared",
  ];
  return tests.map((test) => step.accesses.findIndex(test)).find((index) => index >= 0) ?? 0;
}

/** @param {Choice} choice What is left out stays as it is. */
function show(choice) {
  const side = clamp(choice.side ?? state.side, 0, trace.warps.length - 1);
  const warp = trace.warps[side];
  const number = clamp(choice.step ?? state.step, warp.firstStep, lastStepOf(warp));
  const step = warp.steps[number - warp.firstStep];
  const hasMoved = side !== state.side || number !== state.step;
  if (side !== state.side) {
    drawStrip(side);
    markSourceLines(side);
  }
  state.side = side;
  state.step = number;
  state.lane = clamp(choice.lane ?? state.lane, 0, WARP_SIZE - 1);
  state.access = clamp(
    choice.access ?? (hasMoved ? mostTellingAccess(step) : state.access),
    0,
    step.accesses.length - 1,
  );
  state.cell = choice.cell ?? (choice.lane === undefined ? state.cell : null);

  /** @type {View} */
  const view = {
    warp,
    number,
    step,
    lane: state.lane,
    access: step.accesses[state.access],
    cell: state.cell,
  };
  // Drawing replaces the buttons, so the keyboard's focus must be put back.
  const focused = document.activeElement?.id.replace(/^lane-\d+$/, `lane-${state.lane}`);
  for (const showPart of [showStatus, showSourceLine, showAccesses, showTiles, showVariables])
    showPart(view);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  for (const jump of document.querySelectorAll(".jump")) {
    const target = choiceOf(jump);
    jump.ariaCurrent = String(
      target.side === side && target.step === number && (target.lane ?? state.lane) === state.lane,
    );
  }
  const menu = document.getElementById("side");
  if (menu instanceof HTMLSelectElement) menu.value = String(side);
}

/**
 * What the data-* attributes of a button, a cell or a shape choose.
 * @param {Element} element
 * @returns {Choice}
 */
function choiceOf(element) {
  const [side, step, lane, access, array, cell] = [
    "side",
    "step",
    "lane",
    "access",
    "array",
    "element",
  ].map((name) =>
    element.hasAttribute(`data-${name}`) ? Number(element.getAttribute(`data-${name}`)) : undefined,
  );
  return {
    side,
    step,
    lane,
    access,
    cell: array !== undefined && cell !== undefined ? [array, cell] : undefined,
  };
}

/**
 * Goes to the next step that fits, or the previous one. It wraps around at the end.
 * @param {(step: Step) => boolean} fits
 * @param {number} direction 1 or -1
 */
function seek(fits, direction) {
  const { steps, firstStep } = trace.warps[state.side];
  for (let distance = 1; distance <= steps.length; ++distance) {
    const index = (state.step - firstStep + direction * distance + steps.length) % steps.length;
    if (!fits(steps[index])) continue;
    show({ step: firstStep + index });
    return;
  }
}

/** @param {number} direction 1 or -1 */
function seekFinding(direction) {
  const marks = trace.warps.flatMap((_, side) => marksOn(side));
  const at = marks.findLastIndex(
    (mark) => mark.side === state.side && mark.step === state.step && mark.lane === state.lane,
  );
  const next = marks.at(at < 0 ? 0 : (at + direction) % marks.length);
  if (next !== undefined) show(next);
}

/** @param {number} side */
function showSide(side) {
  show(marksOn(side)[0] ?? { side });
}

/** @param {boolean} plays */
function setPlaying(plays) {
  clearInterval(playTimer);
  playTimer = undefined;
  byId("play").textContent = plays ? "Pause" : "Play";
  byId("status").ariaLive = plays ? "off" : "polite";
  if (!plays) return;
  const warp = trace.warps[state.side];
  if (state.step === lastStepOf(warp)) show({ step: warp.firstStep });
  playTimer = setInterval(() => {
    show({ step: state.step + 1 });
    if (state.step === lastStepOf(trace.warps[state.side])) setPlaying(false);
  }, 450);
}

/** @type {Record<string, (withShift: boolean) => void>} */
const keys = {
  arrowright: (withShift) => show(withShift ? { lane: state.lane + 1 } : { step: state.step + 1 }),
  arrowleft: (withShift) => show(withShift ? { lane: state.lane - 1 } : { step: state.step - 1 }),
  home: () => show({ step: 1 }),
  end: () => show({ step: lastStepOf(trace.warps[state.side]) }),
  m: (withShift) => seek((step) => step.accesses.length > 0, withShift ? -1 : 1),
  b: (withShift) => seek((step) => step.barrier, withShift ? -1 : 1),
  f: (withShift) => seekFinding(withShift ? -1 : 1),
  o: () => showSide((state.side + 1) % trace.warps.length),
  p: () => setPlaying(playTimer === undefined),
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!Object.hasOwn(keys, key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (key !== "p") setPlaying(false);
  keys[key](event.shiftKey);
});

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.target.closest("#play")) return;
  setPlaying(false);
  const line = event.target.closest(".line.ran");
  // Selecting some source text is not a click on its line.
  if (line !== null && (getSelection()?.isCollapsed ?? true))
    seek((step) => step.line === Number(line.getAttribute("data-line")), event.shiftKey ? -1 : 1);
  const target = event.target.closest("[data-step], [data-lane], [data-access], [data-element]");
  if (target !== null) show(choiceOf(target));
});

/** @param {PointerEvent} event */
function dragAlongStrip(event) {
  if (event.buttons !== 1) return;
  const { left, width } = byId("strip").getBoundingClientRect();
  const { firstStep, steps } = trace.warps[state.side];
  byId("strip").setPointerCapture(event.pointerId);
  show({ step: firstStep + Math.floor(((event.clientX - left) / width) * steps.length) });
}

/** @type {(event: Event) => number} */
const numberIn = (event) => Number(/** @type {HTMLInputElement} */ (event.target).value);

byId("back").addEventListener("click", () => keys.arrowleft(false));
byId("forward").addEventListener("click", () => keys.arrowright(false));
byId("play").addEventListener("click", () => keys.p(false));
byId("strip").addEventListener("pointerdown", dragAlongStrip);
byId("strip").addEventListener("pointermove", dragAlongStrip);
byId("slider").addEventListener("input", (event) => show({ step: numberIn(event) }));
document.getElementById("side")?.addEventListener("change", (event) => showSide(numberIn(event)));

byId("tiles").hidden = sharedArrays.length === 0;
byId("tiles").parentElement?.classList.toggle("has-tiles", sharedArrays.length > 0);
show(trace.opening);
