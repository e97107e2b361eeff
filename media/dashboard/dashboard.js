// Draws the engine's `Dashboard` (src/engine/insight/api.ts).
import { element, fold, noteLink, number, pagedList, send } from "./dom.js";
import { taskTree } from "./task-tree.js";
import { trend } from "./trend.js";

function section(title, ...content) {
  return element("section", "", element("h2", "", title), ...content);
}

function headline(data) {
  const { figures, layout, cycles } = data;
  const last = cycles.at(-1);
  const outlook = last
    ? `The last cycle found ${number(last.before.score)}%, and projected ${number(last.projected.score)}% with everything accepted.`
    : "No cycle has run yet.";
  return element(
    "header",
    "",
    element("div", "score", `${figures.score}%`),
    element(
      "div",
      "",
      element("h1", "", "Brain health"),
      element("p", "quiet", `${number(figures.notes)} notes, ${layout} layout. ${outlook}`),
    ),
    trend(data, "score", 180, 48),
  );
}

function notesOf(notes) {
  const draw = (note) => element("div", "line", noteLink(note), element("span", "quiet", note.detail ?? note.path));
  return pagedList(notes, draw);
}

/** A row that opens to its notes, if it has any. */
function row(key, className, cells, notes) {
  if (notes.length === 0) return element("div", `row ${className}`, ...cells);
  return fold(key, element("summary", `row ${className}`, ...cells), () => notesOf(notes));
}

function metrics(data) {
  const last = data.cycles.at(-1);
  const figure = (heading, value, className = "") =>
    element("span", `figure ${className}`, element("span", "unseen", `${heading} `), number(value));
  const titles = ["", "Now", "Past cycles", "Before", "Projected"];
  const heading = element("div", "row metric heading", ...titles.map((title) => element("span", "", title)));
  heading.ariaHidden = "true";
  const rows = data.metrics.map(({ name, label, counts, scored, findings }) => {
    const [before, projected] = [last?.before[name], last?.projected[name]];
    const cells = [
      element("span", "name", label, element("span", "quiet", scored ? counts : "Normal for this brain: not scored")),
      figure("now", data.figures[name], scored && findings.length > 0 ? "fault" : ""),
      trend(data, name, 110, 22),
      figure("before the last cycle", before),
      figure("projected", projected, projected < before ? "better" : ""),
    ];
    return row(`metric/${name}`, "metric", cells, findings);
  });
  return [heading, ...rows];
}

function funnel(stages) {
  const most = Math.max(1, ...stages.map(({ count }) => count));
  return stages.map(({ label, count, notes }) => {
    const bar = element("span", count > 0 ? "bar" : "");
    bar.style.width = `${(100 * count) / most}%`;
    const cells = [element("span", "", label), element("span", "figure", number(count)), element("span", "", bar)];
    return row(`funnel/${label}`, "stage", cells, notes);
  });
}

window.addEventListener("message", ({ data: { data, message } }) => {
  const main = document.querySelector("main");
  if (!data) return message && main.replaceChildren(message);
  const focused = document.activeElement?.dataset.key;
  main.replaceChildren(
    headline(data),
    section("Metrics", ...metrics(data)),
    section("From episodes to knowledge", ...funnel(data.funnel)),
    section("Open work", taskTree(data.tasks)),
  );
  if (focused) [...main.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focused)?.focus();
});
send({ ready: true });
