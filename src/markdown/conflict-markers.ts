/** Reads the markers that git leaves where it could not merge a file. */
import { withoutCode } from "./code";

const MARKER = /^(?:(<{7,}|>{7,}|\|{7,})(?: .*)?|(={7,})[ \t]*)\r?\n?$/;

/** One conflict that has opened and not yet closed. */
interface Open {
  readonly size: number;
  /** It stands in a code block, as an example. */
  readonly isShown: boolean;
  part: "ours" | "base" | "theirs";
}

/**
 * The two whole texts between which git could not choose. Conflicts inside a side stay in it, and the common ancestor
 * that diff3 shows is in neither. Nothing where there is no conflict, or where its markers have no one plain reading.
 */
export function sidesOf(text: string): [ours: string, theirs: string] | undefined {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const prose = withoutCode(text);
  const sides = { ours: bom, theirs: bom, base: "" };
  const open: Open[] = [];
  let [at, conflicts] = [bom.length, 0];
  for (const line of text.slice(at).split(/(?<=\n)/)) {
    const [, labelled, bare] = MARKER.exec(line) ?? [];
    const marker = labelled ?? bare ?? "";
    const isCode = prose[at] !== text[at];
    at += line.length;
    if (open.at(-1)?.isShown && !isCode) open.pop();
    if (marker.startsWith("<")) open.push({ size: marker.length, isShown: isCode, part: "ours" });
    const [outer, inner] = [open.find(({ isShown }) => !isShown), open.at(-1)];
    const isMarker = marker.length === inner?.size;
    if (!isMarker || inner !== outer) {
      if (!outer && !isCode && /^>{7} /.test(line)) return undefined;
      for (const side of outer ? [outer.part] : (["ours", "theirs"] as const)) sides[side] += line;
    } else if (marker.startsWith(">")) {
      if (inner.part !== "theirs") return undefined;
      conflicts++;
    } else if (!marker.startsWith("<")) {
      // A heading's underline looks just like the divider, so with two of them either may be meant.
      if (inner.part === "theirs") return undefined;
      inner.part = bare ? "theirs" : "base";
    }
    if (isMarker && marker.startsWith(">")) open.pop();
  }
  return conflicts > 0 && open.every(({ isShown }) => isShown) ? [sides.ours, sides.theirs] : undefined;
}
