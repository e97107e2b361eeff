// Draws the engine's `Dashboard` (src/engine/queries/dashboard.ts).
import { element, fold, noteLink, number, pagedList, send } from "./dom.js";
import { taskTree } from "./task-tree.js";
import { trend } from "./trend.js";

function section(title, ...content) {
  return element("section", "", element("h2", "", title), ...content);
}

function headline(data) {
  const { figures, layout, cycles } = data;
  const last = cycles.at(-1);
  const isScored = typeof last?.before.score === "number" && typeof last.projected.score === "number";
  const outlook = isScored
    ? `The last cycle found ${last.before.score}%, and projected ${last.projected.score}% with everything accepted.`
    : last
      ? ""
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

/** What mends a metric's findings, with a button where a cycle can propose it. */
function remedyOf(name, { run, text }) {
  const button = run && element("button", "link", "Propose repairs");
  button?.addEventListener("click", () => send({ mend: name }));
  return element("p", "remedy", `${text} `, button);
}

/** A row that opens to its notes, if it has any. */
function row(key, className, cells, notes) {
  if (notes.length === 0) return element("div", `row ${className}`, ...cells);
  return fold(key, element("summary", `row ${className}`, ...cells), () => notesOf(notes));
}

function metrics(data) {
  const last = data.cycles.at(-1);
  const figure = (heading, value, unit, className = "") =>
    element(
      "span",
      `figure ${className}`,
      element("span", "unseen", `${heading} `),
      number(value) + (value === undefined ? "" : unit),
    );
  const titles = ["", "Now", "Past cycles", "Before", "Projected"];
  const heading = element("div", "row metric heading", ...titles.map((title) => element("span", "", title)));
  heading.ariaHidden = "true";
  const rows = data.metrics.flatMap(({ name, label, counts, remedy, unit = "", scored, findings }) => {
    const isFaulty = scored && findings.length > 0;
    const [before, projected] = [last?.before[name], last?.projected[name]];
    const cells = [
      element("span", "name", label, element("span", "quiet", scored || unit ? counts : `Not scored. ${counts}`)),
      figure("now", data.figures[name], unit, isFaulty ? "fault" : ""),
      trend(data, name, 110, 22),
      figure("before the last cycle", before, unit),
      figure("projected", projected, unit, projected < before ? "better" : ""),
    ];
    return [row(`metric/${name}`, "metric", cells, findings), ...(isFaulty ? [remedyOf(name, remedy)] : [])];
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
  if (data.figures.score === null) return main.replaceChildren("There are no notes here yet, so there is no score.");
  const focused = document.activeElement?.dataset.key;
  main.replaceChildren(
    headline(data),
    section("Metrics", ...metrics(data)),
    section("From episodes to knowledge", ...funnel(data.funnel)),
    ...(data.tasks.length > 0 ? [section("Open work", taskTree(data.tasks))] : []),
  );
  if (focused) [...main.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focused)?.focus();
});
send({ ready: true });
