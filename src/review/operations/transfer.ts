import * as z from "zod";
import { addTo } from "../../base";
import { carried } from "../../brain/stray-links";
import { isListItem, lineEndOf, withLineEnds } from "../../markdown";
import { define, type Effects, notePath } from "./definition";

const schema = z.object({
  op: z.literal("transfer"),
  path: notePath,
  to: notePath,
  passages: z.array(z.string().min(1)),
  gap: z.enum(["\n", "\n\n"]),
  opening: z.string(),
  pointer: z.string().optional(),
  /** The pointer goes at the end of the file, and not where the lines were. */
  pointsLast: z.boolean().optional(),
  /** Relative links are respelled for the new folder. */
  rebase: z.boolean().optional(),
});
export type TransferOperation = z.infer<typeof schema>;

/** Moves whole lines to the end of `to`, which starts with `opening` if it is new. `pointer` stays in their place. */
export const transfer = define({
  schema,
  effects: ({ path, to }): Effects => ({ writes: [path, to], creates: null, addsText: false, removes: "nothing" }),
  texts: ({ passages, opening, pointer = "" }): string[] => [...passages, opening, pointer],
  render(operation, files): void {
    const { path, to, opening, gap } = operation;
    const [source, destination] = [files.open(path), files.open(to)];
    const { rest, taken } = withoutPassages(source.after ?? "", operation);
    if (taken.length === 0) return;
    source.after = rest;
    const held = destination.after;
    const eol = lineEndOf(held ?? rest);
    const moved = taken
      .map((passage) => (operation.rebase ? carried(passage, path, to, files.brain) : passage))
      .join(gap);
    const start = held ?? withLineEnds(opening, eol);
    const lead = /(^|\n\r?\n)$/.test(start) ? "" : start.endsWith("\n") ? gap.slice(1) : gap;
    destination.after = start + withLineEnds(`${lead}${moved}\n`, eol);
  },
});

/** Each passage is whole lines, and is taken once. One that is no longer there is passed over. */
export function withoutPassages(
  text: string,
  { passages, pointer, pointsLast, gap }: Pick<TransferOperation, "passages" | "pointer" | "pointsLast" | "gap">,
): { rest: string; taken: string[] } {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = text.slice(bom.length).split(/(?<=\n)/);
  const bare = (line = ""): string => line.replace(/\r?\n$/, "");
  const starts = new Map<string, number[]>();
  for (const [at, line] of lines.entries()) addTo(starts, bare(line), at);
  const gone = new Set<number>();
  const taken: string[] = [];
  let first: number | undefined;
  for (const passage of passages) {
    const wanted = passage.replace(/^\uFEFF/, "").split(/\r?\n/);
    const at = starts
      .get(wanted[0] ?? "")
      ?.find((from) => wanted.every((line, offset) => !gone.has(from + offset) && bare(lines[from + offset]) === line));
    if (at === undefined) continue;
    for (let offset = 0; offset < wanted.length; offset++) gone.add(at + offset);
    // The blank line that set a block apart goes with it.
    if (gap !== "\n" && (!pointer || pointsLast) && at > 0 && bare(lines[at - 1]) === "") gone.add(at - 1);
    first ??= at;
    taken.push(passage);
  }
  const left = pointer && !starts.has(pointer) ? pointer + lineEndOf(text) : "";
  const rest = lines.map((line, at) => (at === first && !pointsLast ? left : gone.has(at) ? "" : line)).join("");
  if (!pointsLast || !left || taken.length === 0) return { rest: bom + rest, taken };
  const last = rest.trimEnd().split("\n").at(-1) ?? "";
  const lead = last === "" ? "" : lineEndOf(text).repeat(isListItem(last) ? 1 : 2);
  return { rest: bom + rest.replace(/(?:\r?\n)+$/, "") + lead + left, taken };
}
