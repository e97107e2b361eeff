import { element, number } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 4;

function shape(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/** One figure as each past cycle found it, and last as it is now. */
export function trend({ cycles, figures }, name, width, height) {
  const past = cycles.filter(({ before }) => typeof before[name] === "number");
  if (past.length === 0 || figures[name] === null) return element("span");
  const points = [
    ...past.map(({ at, before }) => ({ when: new Date(at).toLocaleDateString(), value: before[name] })),
    { when: "now", value: figures[name] },
  ];
  const values = points.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (index) => MARGIN + (index * (width - 2 * MARGIN)) / (points.length - 1);
  // Stretched to its own range, a change of one in a hundred would look like a cliff.
  const range = Math.max(high - low, high / 5, 1);
  const y = (value) => height / 2 + (((high + low) / 2 - value) * (height - 2 * MARGIN)) / range;
  const label = `Over past cycles: ${values.map(number).join(", ")}`;
  const chart = shape("svg", { class: "trend", width, height, role: "img", "aria-label": label });
  chart.append(shape("polyline", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" ") }));
  for (const [index, { when, value }] of points.entries()) {
    const dot = shape("circle", { cx: x(index), cy: y(value), r: 3, class: when === "now" ? "now" : "past" });
    dot.appendChild(shape("title", {})).textContent = `${when}: ${number(value)}`;
    chart.append(dot);
  }
  return chart;
}
