// Draws the engine's `Dashboard` (src/engine/queries/dashboard.ts).
import { element, fold, noteLink, number, pagedList, send } from "./dom.js";
import { taskTree } from "./task-tree.js";
import { trend } from "./trend.js";

const EXAMPLES = 3;
const STANDINGS = { held: "held", repeated: "said again", untried: "new" };

function section(title, ...content) {
  return element("section", "", element("h2", "", title), ...content);
}

function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function headline(data, name) {
  const { figures, layout, cycles } = data;
  const runs = cycles.length === 0 ? " No cycle has run yet." : "";
  return element(
    "header",
    "",
    element("div", "score", figures.score === null ? "–" : `${figures.score}%`),
    element(
      "div",
      "",
      element("h1", "", `Health of “${name}”`),
      element("p", "quiet", `${counted(figures.notes, "note")}, ${layout} layout.${runs}`),
    ),
    hasMoved(data, "score") && trend(data, "score", 180, 48),
  );
}

/** Whether any past cycle found another figure than there is now. */
function hasMoved({ cycles, figures }, name) {
  return cycles.some(({ before }) => typeof before[name] === "number" && before[name] !== figures[name]);
}

/** Where some findings are faults, the figure counts only those. */
function figureOf({ name, unit, faults }, { figures }) {
  return unit ? number(figures[name]) + unit : number(faults || figures[name]);
}

function mendButton({ name, step, proposal, findings: [{ path, start, end }] }, className) {
  const isSection = name === "instruction_load" && start !== undefined;
  const [label, message] = {
    review: ["Review Repairs", { review: proposal }],
    propose: ["Propose Repairs", { mend: name }],
    "by-hand": [isSection ? "Open That Section" : "Open the First", { path, start, end }],
  }[step];
  const button = element("button", className, label);
  button.dataset.key = `mend/${name}`;
  button.addEventListener("click", () => send(message));
  return button;
}

function remedyText({ remedy, step }) {
  return remedy.run && step === "by-hand"
    ? "A cycle has no plain repair left to offer, so these need your hand."
    : remedy.text;
}

/** With nothing to mend, the page still leads on. */
function nothingToMend(next) {
  if (!next) return element("p", "quiet", "Nothing needs mending.");
  const button = element("button", "action", next.label);
  button.dataset.key = "next";
  button.addEventListener("click", () => send({ goOn: true }));
  return element("div", "onward", element("p", "quiet", `Nothing needs mending. ${next.why}`), button);
}

function toMend(data, next) {
  const cards = data.toMend.map((name) => {
    const metric = data.metrics.find((each) => each.name === name);
    const { label, findings, faults } = metric;
    const some = findings.slice(0, Math.min(faults, EXAMPLES));
    const isAmbiguous = (note) => some.some(({ title, path }) => title === note.title && path !== note.path);
    const examples = some.map((note) =>
      element("li", "", noteLink(isAmbiguous(note) ? { ...note, title: note.path } : note)),
    );
    return element(
      "article",
      "tile",
      element("h3", "", label, element("span", "big fault", figureOf(metric, data))),
      element("p", "quiet", remedyText(metric)),
      element("ul", "", ...examples),
      mendButton(metric, "action"),
    );
  });
  return cards.length > 0 ? element("div", "tiles", ...cards) : nothingToMend(next);
}

function gains({ passages, sources, tidied, rules }) {
  const held = rules.filter(({ standing }) => standing === "held").length;
  const tile = (count, label, detail) =>
    count > 0 &&
    element(
      "article",
      "tile",
      element("h3", "", label, element("span", "big better", number(count))),
      element("p", "quiet", detail),
    );
  const tiles = [
    tile(passages, "Knowledge kept", `${counted(passages, "passage")} from ${counted(sources, "source")}`),
    tile(tidied, "Notes tidied", "Mended, merged, moved, closed or removed"),
    held > 0
      ? tile(held, "Rules that held", `Of ${number(rules.length)}. You have not had to say these again`)
      : tile(rules.length, "Rules accepted", "Later sessions will show which of them hold"),
  ].filter(Boolean);
  if (tiles.length === 0) return [element("p", "quiet", "Nothing yet. What you accept is counted here.")];
  const rule = ({ text, path, standing, followUp }) =>
    element(
      "div",
      "rule",
      element("div", "line", noteLink({ path, title: text }), element("span", `mark ${standing}`, STANDINGS[standing])),
      element("p", "quiet", followUp),
    );
  return [element("div", "tiles", ...tiles), rules.length > 0 && pagedList(rules, rule)];
}

function notesOf(notes) {
  const draw = (note) => element("div", "line", noteLink(note), element("span", "quiet", note.detail ?? note.path));
  return pagedList(notes, draw);
}

function remedyOf(metric) {
  return element("p", "remedy", `${remedyText(metric)} `, mendButton(metric, "link"));
}

/** A row that opens to its notes, if it has any. */
function row(key, className, cells, notes) {
  if (notes.length === 0) return element("div", `row ${className}`, ...cells);
  return fold(key, element("summary", `row ${className}`, ...cells), () => notesOf(notes));
}

/** A metric that has never found anything gets no row, and its past is drawn only if it has moved. */
function metrics(data) {
  const listed = data.metrics.filter(({ name }) => data.figures[name] > 0 || hasMoved(data, name));
  const clear = data.metrics.filter((each) => !listed.includes(each)).map(({ label }) => label.toLowerCase());
  const rows = listed.flatMap((metric) => {
    const { name, label, counts, unit, scored, faults, findings } = metric;
    const normal = faults > 0 && !unit ? findings.length - faults : 0;
    const about = [!scored && !unit && "Not scored", counts, normal > 0 && `${number(normal)} more are no fault`];
    const words = about.filter(Boolean).join(". ");
    const title = element("span", "name", label, element("span", "quiet", words));
    const cells = [
      title,
      hasMoved(data, name) ? trend(data, name, 110, 22) : element("span"),
      element("span", `figure ${faults > 0 ? "fault" : "quiet"}`, figureOf(metric, data)),
    ];
    const needsRemedy = faults > 0 && !data.toMend.includes(name);
    return [row(`metric/${name}`, "metric", cells, findings), ...(needsRemedy ? [remedyOf(metric)] : [])];
  });
  return [...rows, clear.length > 0 && element("p", "quiet clear", `None found: ${clear.join(", ")}.`)];
}

function funnel(stages) {
  const most = Math.max(1, ...stages.map(({ count }) => count));
  return stages.map(({ label, count, notes }) => {
    const bar = element("span", "bar");
    bar.style.width = `${(100 * count) / most}%`;
    const cells = [element("span", "", label), element("span", "figure", number(count)), element("span", "", bar)];
    return row(`funnel/${label}`, "stage", cells, notes);
  });
}

window.addEventListener("message", ({ data: { data, name, next, message } }) => {
  const main = document.querySelector("main");
  if (!data) return message && main.replaceChildren(message);
  const stages = data.funnel.filter(({ count }) => count > 0);
  const focused = document.activeElement?.dataset.key;
  main.replaceChildren(
    headline(data, name),
    section("Most worth mending", toMend(data, next)),
    section("What cycles have gained", ...gains(data.gains)),
    ...(data.metrics.length > 0 ? [section("All findings", ...metrics(data))] : []),
    ...(stages.length > 1 ? [section("From episodes to knowledge", ...funnel(stages))] : []),
    ...(data.tasks.length > 0 ? [section("Open work", taskTree(data.tasks))] : []),
  );
  if (focused) [...main.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === focused)?.focus();
});
send({ ready: true });
