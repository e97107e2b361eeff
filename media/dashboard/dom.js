// Building blocks. Whatever comes from a note goes in as a text node, never as markup.
const vscode = acquireVsCodeApi();
const PAGE = 25;

/** What is unfolded, kept across redraws and while the tab is hidden. */
const unfolded = new Map(vscode.getState()?.unfolded);

export function send(message) {
  vscode.postMessage(message);
}

export function remembered(key, otherwise) {
  return unfolded.get(key) ?? otherwise;
}

export function remember(key, value) {
  unfolded.set(key, value);
  vscode.setState({ unfolded: [...unfolded] });
}

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== undefined && child !== false));
  return node;
}

export function number(value) {
  return value === undefined ? "–" : value.toLocaleString("en");
}

export function noteLink({ path, title, start, end }) {
  const link = element("button", "link", title);
  link.title = path;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    send({ path, start, end });
  });
  return link;
}

/** A list that draws a page at a time, so that ten thousand notes cost no more than a few. */
export function pagedList(items, draw) {
  const list = element("ul");
  const addPage = (from, size) => {
    const rows = items.slice(from, from + size).map((item) => element("li", "", draw(item)));
    list.append(...rows);
    const rest = items.length - from - size;
    if (rest <= 0) return rows;
    const more = element("button", "link more", `Show more (${number(rest)} left)`);
    const row = element("li", "", more);
    more.addEventListener("click", () => {
      row.remove();
      const [first] = addPage(from + size, size * 2);
      first.querySelector("summary, button").focus();
    });
    list.append(row);
    return rows;
  };
  addPage(0, PAGE);
  return list;
}

/** A disclosure whose content is made when first opened. */
export function fold(key, summary, content, isOpen = false) {
  const details = element("details", "", summary);
  summary.dataset.key = key;
  const fill = () => details.open && details.childElementCount === 1 && details.append(content());
  details.open = remembered(key, isOpen);
  fill();
  details.addEventListener("toggle", () => {
    if (details.open !== remembered(key, isOpen)) remember(key, details.open);
    fill();
  });
  return details;
}
