/**
 * Moves what the person typed onto another rendering of the same file. Each claim is merged on its own, and the text
 * around the claims is merged with one marker line in place of each, so no typed line can land in another claim.
 */

import type { ObservationForm } from "../brain/notes/observation";
import { isListItem, lineEndOf } from "../markdown";
import { idOf, isBlank, type Placed, passageOf, placeRendered, placeTyped } from "./claim-places";
import type { Claim } from "./claims/claim";
import { changesBetween, type Hunk, linesOf, mergeText } from "./merge-text";
import type { DroppedClaim, Retyped } from "./proposal";

const MARKER = "\0";

/** A file as it is rendered now. */
export interface Rendering {
  readonly text: string;
  /** The claims that it holds. One that has just been restored brings its typing with it. */
  readonly claims: readonly DroppedClaim[];
  /** The claims that it may have held when the person typed, and holds no longer. */
  readonly gone: readonly Claim[];
  readonly form: ObservationForm;
}

export interface Carried {
  readonly text: string;
  /** What was typed in the claims that are gone, by `idOf`. */
  readonly left: ReadonlyMap<string, Retyped>;
  /** What was typed over other lines that went with them, such as a heading or a summary. */
  readonly leftBeside: readonly Retyped[];
}

/**
 * `cause` says why the rendering has changed. After an edit to the notes, a change to the lines that were typed over
 * gives nothing. A drop takes such typing along with its claim, and a restoration leaves it standing.
 */
export function carry(edit: Retyped, rendering: Rendering, cause: "edit" | "drop" | "restore"): Carried | undefined {
  const { claims, gone, form } = rendering;
  const eol = lineEndOf(rendering.text);
  const ended = (text: string): string => (/(^|\n)$/.test(text) ? text : text + eol);
  const base = placeRendered(ended(edit.base), [...gone, ...claims.filter(({ typed }) => !typed)], form);
  const typed = placeTyped(base, ended(edit.text), form);
  const now = placeRendered(ended(rendering.text), claims, form);

  const left = new Map<string, Retyped>();
  const leaving = [...base.places.keys()].filter((id) => !now.places.has(id));
  for (const id of leaving) {
    const [was, text] = [passageOf(base, id) ?? "", passageOf(typed, id)];
    if (text === undefined || text === was) continue;
    if (!gone.some((claim) => idOf(claim) === id)) return undefined;
    left.set(id, { base: was, text });
  }

  const leftBeside: Retyped[] = [];
  const merge = (was: string, ours: string, theirs: string, leave?: Retyped[]): string | undefined =>
    cause === "edit" ? mergeText(was, ours, theirs) : mergeAnyway(was, ours, theirs, leave);
  const [baseFrame = "", typedFrame = "", nowFrame = ""] = [base, typed, now].map((each) =>
    frameOf(each, leaving, form),
  );
  let text = merge(baseFrame, nowFrame, typedFrame, cause === "drop" ? leftBeside : undefined);
  if (text === undefined) return undefined;
  for (const beside of claims.flatMap(({ typedBeside = [] }) => typedBeside))
    text = `\n${text}`.replace(`\n${beside.base}`, () => `\n${beside.text}`).slice(1);

  const passages = linesOf(text).map((line) => {
    if (!line.startsWith(MARKER)) return line;
    const id = line.slice(MARKER.length, -1);
    const rendered = passageOf(now, id) ?? "";
    const restored = claims.find((claim) => idOf(claim) === id)?.typed;
    if (restored) return mergeAnyway(restored.base, rendered, restored.text);
    return merge(passageOf(base, id) ?? rendered, rendered, passageOf(typed, id) ?? rendered);
  });
  if (passages.includes(undefined)) return undefined;
  const last = edit.text.endsWith("\n") === edit.base.endsWith("\n") ? rendering.text : edit.text;
  return { text: last.endsWith("\n") ? passages.join("") : passages.join("").replace(/\r?\n$/, ""), left, leftBeside };
}

/** The text with a marker line for each claim, and without the claims that are `leaving` or the gaps that they had. */
function frameOf({ lines, places }: Placed, leaving: readonly string[], form: ObservationForm): string {
  const frame = [...lines];
  for (const [id, { from, to }] of [...places].toSorted(([, a], [, b]) => b.from - a.from)) {
    if (!leaving.includes(id)) {
      frame.splice(from, to - from, `${MARKER}${id}\n`);
      continue;
    }
    frame.splice(from, to - from);
    const [isGapAbove, isGapBelow] = [from > 0 && isBlank(frame[from - 1]), isBlank(frame[from])];
    if (isGapAbove && isGapBelow) frame.splice(from - 1, 1);
    else if (isGapBelow && form.gap !== "\n" && !isListItem(lines[from] ?? "")) frame.splice(from, 1);
  }
  return frame.join("");
}

/** Merges as `mergeText` does, but never fails. Where both changed a line the typing stands, or else goes to `leave`. */
function mergeAnyway(base: string, rendered: string, typed: string, leave?: Retyped[]): string {
  const lines = linesOf(base);
  const clash = (a: Hunk, b: Hunk): boolean => a.from < b.to && b.from < a.to && a.from < a.to && b.from < b.to;
  const made = changesBetween(lines, linesOf(rendered));
  const own = changesBetween(lines, linesOf(typed)).filter((hunk) => {
    if (!leave || !made.some((each) => clash(each, hunk))) return true;
    const passage = { base: lines.slice(hunk.from, hunk.to).join(""), text: hunk.lines.join("") };
    if (isBlank(passage.text) || (passage.base + passage.text).includes(MARKER)) return true;
    leave.push(passage);
    return false;
  });
  const standing = made.filter(
    (hunk) => hunk.lines.join("").includes(MARKER) || !own.some((each) => clash(each, hunk)),
  );
  let [merged, at] = ["", 0];
  for (const hunk of [...own, ...standing].sort((a, b) => a.from - b.from || a.to - b.to)) {
    merged += lines.slice(at, hunk.from).join("") + hunk.lines.join("");
    at = Math.max(at, hunk.to);
  }
  return merged + lines.slice(at).join("");
}
