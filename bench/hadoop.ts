// Hadoop's issues as task files, with the pairs that its maintainers labelled as duplicates.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { yamlHeader } from "../src/markdown/yaml";

function rowsOf(file: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, bare, end] of readFileSync(file, "utf8").matchAll(
    /(?:"([^"]*(?:""[^"]*)*)"|([^,\r\n]*))(,|\r?\n|$)/g,
  )) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? bare ?? "");
    if (end !== ",") rows.push([]);
  }
  return rows.filter((row) => row.length > 1).slice(1);
}

export function writeTask(root: string, id: string, fields: Record<string, string | undefined>, body: string): string {
  const given = Object.entries({ id, type: "task", status: "ready", ...fields }).filter(([, value]) => value);
  mkdirSync(join(root, "tasks"), { recursive: true });
  writeFileSync(join(root, `tasks/${id}.md`), `${yamlHeader(Object.fromEntries(given))}\n${body}\n`);
  return `tasks/${id}.md`;
}

/** Gives the titles by path, and each pair as two paths with a space between. */
export function writeHadoop(data: string, root: string): { titles: Map<string, string>; pairs: Set<string> } {
  const titles = new Map<string, string>();
  for (const [title = "", id = "", , , , created = "", , , body = ""] of rowsOf(join(data, "issues.csv"))) {
    const day = new Date(`${created.replace(/^(\d+)\/(\w+)\/(\d\d) /, "$1 $2 20$3 ")} UTC`).toISOString().slice(0, 10);
    titles.set(writeTask(root, id, { title, created: day }, body), title);
  }
  const labelled = rowsOf(join(data, "duplicates.csv")).flatMap(([id, others = ""]) =>
    others.split(",").map((other) => [id, other.trim()].map((each) => `tasks/${each}.md`).sort()),
  );
  const pairs = new Set(
    labelled.filter((pair) => pair.every((path) => titles.has(path))).map((pair) => pair.join(" ")),
  );
  return { titles, pairs };
}
