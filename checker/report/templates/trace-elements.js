// Makes HTML and SVG elements. Text goes in only as text nodes, so it can never become markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {(Node | string)[]} Children */

/**
 * An attribute that is undefined is left out.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Children} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) element.append(child);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, children?: Children) => HTMLElement} */
const html = (tag, attributes = {}, children = []) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: Children) => SVGElement} */
const svg = (tag, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
function byId(id) {
  const element = document.getElementById(id);
  if (element === null) throw new Error(`The page has no #${id}.`);
  return element;
}

/**
 * The names whose conditions hold, for a class attribute.
 * @param {Record<string, boolean>} conditions
 */
function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

/** @type {(x: number, y: number, size: number, text: string | number, kind?: string) => SVGElement} */
const svgLabel = (x, y, size, text, kind) =>
  svg("text", { x, y, "font-size": size, class: kind }, [String(text)]);

/**
 * A drawing that shrinks to fit its pane, and grows only a little.
 * @param {string} kind
 * @param {[x: number, y: number, width: number, height: number]} box
 * @param {Children} shapes
 * @param {string} caption It also describes the drawing to a screen reader.
 */
function drawing(kind, box, shapes, caption) {
  const picture = svg(
    "svg",
    { viewBox: box.join(" "), role: "img", "aria-label": caption },
    shapes,
  );
  picture.style.maxWidth = `${1.35 * box[2]}px`;
  return html("figure", { class: kind }, [
    picture,
    html("figcaption", { "aria-hidden": true }, [caption]),
  ]);
}

/**
 * A value for a narrow cell.
 * @param {string} value
 */
function shortValue(value) {
  const number = Number(value);
  if (!/[.e]/.test(value) || !Number.isFinite(number)) return value;
  const size = Math.abs(number);
  if (size >= 1e5 || size < 1e-3) return number.toExponential(0);
  return String(Number(number.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 0.1 ? 2 : 3)));
}

/**
 * Gives each value a shade from 0 for the smallest to 1 for the largest, so that patterns show.
 * @param {(string | null)[]} values
 * @returns {(value: string | null) => number}
 */
function shadesFor(values) {
  const numbers = values.map((value) => parseFloat(value ?? "")).filter(Number.isFinite);
  const least = numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const range = numbers.reduce((a, b) => Math.max(a, b), -Infinity) - least;
  return (value) => {
    const shade = (parseFloat(value ?? "") - least) / range;
    return Number.isFinite(shade) ? shade : 0;
  };
}
