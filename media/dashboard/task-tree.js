import { element, fold, noteLink, number, pagedList, remember, remembered } from "./dom.js";

/** Up to this many nodes, the branches that hold something broken start open. */
const SMALL_TREE = 80;

/** `tasks` lists each parent before its children. */
function rootsOf(tasks) {
  const nodes = tasks.map((task) => ({ ...task, children: [], below: 0, brokenBelow: 0 }));
  const roots = [];
  for (const node of nodes) (nodes[node.parent]?.children ?? roots).push(node);
  for (const node of nodes.toReversed()) {
    const parent = nodes[node.parent];
    if (!parent) continue;
    parent.below += node.below + 1;
    parent.brokenBelow += brokenIn(node);
  }
  const isLoose = (node) => node.type === "task" && node.children.length === 0;
  const loose = roots.filter(isLoose);
  const brokenBelow = loose.filter(brokenIn).length;
  const heap = {
    path: "",
    title: "Tasks with no parent",
    marks: [],
    children: loose,
    below: loose.length,
    brokenBelow,
  };
  return [...roots.filter((node) => !isLoose(node)), ...(loose.length > 0 ? [heap] : [])];
}

function brokenIn(node) {
  return node.brokenBelow + Math.min(node.marks.length, 1);
}

function lineOf(node) {
  const facts = [
    node.type === "task" ? "" : node.type,
    node.open === false && "closed",
    node.below && `${number(node.below)} below`,
  ];
  return [
    node.path ? noteLink(node) : element("span", "", node.title),
    element("span", "quiet", facts.filter(Boolean).join(" · ")),
    ...node.marks.map((mark) => element("span", "mark", mark)),
    node.brokenBelow > 0 && element("span", "fault", `${number(node.brokenBelow)} broken`),
  ];
}

export function taskTree(tasks) {
  const roots = rootsOf(tasks);
  const box = element("input");
  box.type = "checkbox";
  box.dataset.key = "only-broken";
  box.checked = remembered("only-broken", false);
  const branch = (nodes) =>
    pagedList(
      nodes.filter((node) => !box.checked || brokenIn(node) > 0).sort((a, b) => brokenIn(b) - brokenIn(a)),
      (node) => {
        if (node.children.length === 0) return element("div", "line", ...lineOf(node));
        const summary = element("summary", "line", ...lineOf(node));
        const isOpen = tasks.length <= SMALL_TREE && node.brokenBelow > 0;
        return fold(`task/${node.path}`, summary, () => branch(node.children), isOpen);
      },
    );
  const tree = element("div", "tree", branch(roots));
  box.addEventListener("change", () => {
    remember("only-broken", box.checked);
    tree.replaceChildren(branch(roots));
  });
  return element("div", "", element("label", "", box, "Only broken parts"), tree);
}
