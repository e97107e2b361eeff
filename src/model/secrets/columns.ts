/** Secrets in a table or in pasted CSV, where the name heads a column. */
import { cellsOf, type Range } from "../../markdown";
import type { Name, NameKind } from "./names";
import { isSecretValue, wordsIn } from "./nearby";
import { isPlaceholder } from "./values";

/** A cell that is longer than this is a sentence, and no heading. */
const LONGEST_HEADING = 30;

export function findSecretsInColumns(text: string, names: readonly Name[]): Range[] {
  if (names.length === 0) return [];
  const spans: Range[] = [];
  /** The columns of the table being read that hold secrets. */
  let table: { readonly separator: string; readonly kinds: (NameKind | undefined)[] } | undefined;
  let next = 0;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const first = next;
    while ((names[next]?.start ?? Infinity) < index + line.length) next++;
    if (table && !line.includes(table.separator) && (line !== "" || text[index - 1] !== "\r")) table = undefined;
    const separator = table?.separator ?? (next > first ? /[|\t]|[,;](?! )/.exec(line.trim())?.[0] : undefined);
    if (!separator) continue;
    const cells = cellsOf(line, separator).map(([start, end]): Range => [index + start, index + end]);
    if (!table) {
      const kinds = headingKinds(cells, names.slice(first, next));
      if (kinds.some(Boolean)) table = { separator, kinds };
      continue;
    }
    for (const [column, cell] of cells.entries()) {
      const kind = table.kinds[column];
      if (kind) spans.push(...secretsInCell(text, cell, kind));
    }
  }
  return spans;
}

/** For each cell, the kind of secret that it names. */
function headingKinds(cells: readonly Range[], names: readonly Name[]): (NameKind | undefined)[] {
  let at = 0;
  return cells.map(([start, end]) => {
    while ((names[at]?.start ?? Infinity) < start) at++;
    const name = names[at];
    return name && name.start < end && end - start <= LONGEST_HEADING ? name.kind : undefined;
  });
}

function secretsInCell(text: string, [start, end]: Range, kind: NameKind): Range[] {
  const words = wordsIn(text, start, Math.min(end, start + 400));
  const isAlone = words.length === 1;
  const isSecret = (value: string): boolean =>
    isSecretValue(kind, value, isAlone ? "adjacent" : "near") ||
    (kind === "password" && isAlone && /^[a-z]{6,}$/.test(value) && !isPlaceholder(value));
  return words.filter(({ value }) => isSecret(value)).map(({ span }) => span);
}
