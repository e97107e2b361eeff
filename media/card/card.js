// Draws a card, as `src/views/cards/card.ts` describes it.
import { element, send } from "../dashboard/dom.js";

const main = document.querySelector("main");
const platform = navigator.userAgent.includes("Macintosh") ? 1 : 0;
let drawn;

function button({ label, tooltip = "", command }, className) {
  const node = element("button", className, label);
  node.title = tooltip;
  node.dataset.command = JSON.stringify(command);
  node.addEventListener("click", () => send({ pressed: node.dataset.command }));
  return node;
}

function words(content) {
  return typeof content === "string" ? element("span", "faint", content) : button(content, "link");
}

function lines(all = []) {
  return all
    .filter(({ text }) => text)
    .map(({ text, look, link }) => element("p", look, element("span", "", text), " ", link && words(link)));
}

function option(each) {
  const pick = button(each, each.isFirst ? "pick first" : "pick");
  const said = lines(each.lines);
  return said.length === 0 ? pick : element("div", "option", pick, element("div", "", ...said));
}

function section({ heading, lines: own, options = [] }) {
  const said = lines(own);
  if (said.length === 0 && options.length === 0) return undefined;
  const title = heading && element("h2", "", typeof heading === "string" ? heading : button(heading, "link"));
  const isMember = typeof heading === "object";
  const choices = options.length > 0 && element("div", "options", ...options.map(option));
  return element("section", isMember ? "member" : "", element("div", "", title, ...said), choices);
}

function draw(card, keyNames) {
  const { id, title, sections, buttons = [], keys = [] } = card;
  const held = id === drawn && document.activeElement?.dataset.command;
  const legend = keys.map(([key, does]) =>
    element("span", "", element("kbd", "", keyNames[key][platform]), ` ${does}`),
  );
  main.className = buttons.length > 0 || keys.length === 0 ? "page" : "beside";
  main.replaceChildren(
    element("aside", "keys", ...legend),
    element(
      "header",
      "",
      element("h1", "", title),
      ...buttons.map((each) => button(each, each.isMain ? "other main" : "other")),
    ),
    ...sections.flatMap((each) => section(each) ?? []),
  );
  if (id !== drawn) scrollTo(0, 0);
  drawn = id;
  if (document.hasFocus()) start([...main.querySelectorAll("button")].find(({ dataset }) => dataset.command === held));
}

function start(node = main.querySelector(".first")) {
  node?.focus();
}

/** The arrow keys go from answer to answer. Tab also stops at the links between them. */
function step(by) {
  const picks = [...main.querySelectorAll(".pick, .other")];
  const at = picks.indexOf(document.activeElement);
  if (at < 0) start();
  else picks.at((at + by) % picks.length).focus();
}

addEventListener("keydown", (event) => {
  // The editor gets this key too, and the extension decides whether it presses anything.
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.preventDefault();
  const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || !main.querySelector(".pick")) return;
  event.preventDefault();
  step(by);
});
addEventListener("focus", () => {
  send({ hasFocus: true });
  // A click may be on its way to another button, which must not scroll from under it.
  if (document.activeElement === document.body)
    main.querySelector(".first")?.focus({ preventScroll: main.matches(":hover") });
});
addEventListener("blur", () => send({ hasFocus: false }));
addEventListener("message", ({ data: { card, keyNames, press } }) => {
  if (card) draw(card, keyNames);
  if (press && document.activeElement?.matches(".pick")) document.activeElement.click();
  else if (press) start();
});
send({ ready: true, hasFocus: document.hasFocus() });
