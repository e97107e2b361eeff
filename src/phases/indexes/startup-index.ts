/** `index` for a store with one line to a note: missing entries, dead entries, and the limit on what is loaded. */

import { hashOf } from "../../base/hash";
import { isMarkdown } from "../../base/names";
import { counted } from "../../base/wording";
import { indexFiles } from "../../brain/notes/layout";
import { type NoteIndex, overrun } from "../../brain/notes/memory";
import { isKnowledge, type Note } from "../../brain/notes/note";
import { endOfItem } from "../../markdown/lists";
import { entryLine, indexLines, mentions, withLine, withoutNote } from "../../review/operations/index-lines";
import { withoutPassages } from "../../review/operations/transfer";
import type { Choice, Draft, Operation, TransferOperation } from "../../review/proposal";
import { type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";

export async function keepIndex(index: NoteIndex, context: PhaseContext): Promise<PhaseResult> {
  const { brain, shared, queue } = context;
  const text = brain.notes.get(index.path)?.text ?? "";
  const fault = overrun(text, index);
  if (fault) context.remark(`Warning: ${index.path} ${fault}.`);
  const own = [...queue.pending.values()].filter(({ phase }) => phase === "index");
  if (own.length > 0) return { status: "skipped", reason: `A change to ${index.path} awaits review already.` };

  const operations = [...queue.pending.values()].flatMap((proposal) => proposal.operations);
  const entering = new Set(operations.flatMap((each) => (each.op === "enter" ? [each.note] : [])));
  const coming = context.ifAccepted(() => [...entering].flatMap((path) => shared.note(path) ?? []));
  const listings = indexFiles(brain.layout).flatMap((path) => brain.notes.get(path) ?? []);
  const linked = new Set(listings.flatMap(({ path }) => brain.edgesFrom(path).map(({ to }) => to)));
  const isUnlisted = ({ path }: Note): boolean =>
    !linked.has(path) && !listings.some((listing) => mentions(listing.text, listing.path, path));
  // The agent sends its index to a model in every session.
  const missing = shared.notes.filter(
    (note) => isKnowledge(note) && !entering.has(note.path) && !queue.holds(note.path) && isUnlisted(note),
  );
  const additions = [...coming.filter(isUnlisted), ...missing];
  const dead = listings.flatMap((listing) => deadEntries(listing, entering, context));
  const cleaned = dead
    .filter(({ path }) => path === index.path)
    .reduce((rest, { path, note }) => withoutNote(rest, path, note, brain), text);
  const strikes = dead.map(({ path, note }): Operation => ({ op: "strike", path, note }));
  const entries = (notes: readonly Note[], path: string): Operation[] =>
    notes.map((note) => ({ op: "enter", path, note: note.path }));

  const fits = !overrun(withLines(cleaned, additions, index), index);
  const spill = spillFor(cleaned, [], index);
  const changes = [
    ...(dead.length > 0 ? [`remove ${counted(dead.length, "dead entry", "dead entries")}`] : []),
    ...(fits && missing.length > 0 ? [`add ${counted(missing.length, "missing entry", "missing entries")}`] : []),
    ...(spill ? [`move its last ${counted(linesIn(spill), "line")} to ${index.overflow}`] : []),
  ];
  const drafts: Draft[] = [];
  if (changes.length > 0) {
    const mending = [...strikes, ...(spill ? [spill] : []), ...(fits ? entries(missing, index.path) : [])];
    drafts.push({
      kind: "index",
      about: hashOf(JSON.stringify(mending)),
      title: `${index.path}: ${changes.join(", ")}`,
      reason: `${fault ? `${index.path} ${fault}. ` : ""}Headings, prose and the wording of every other entry stay.`,
      targets: [],
      operations: mending,
      losses: dead.map(({ line }) => line),
      flags: spill
        ? [`Index overflow: the lines that move to ${index.overflow} are no longer loaded at the start.`]
        : [],
      obvious: !spill,
    });
  }
  if (!fits && additions.length > 0) {
    const room = spillFor(text, additions, index);
    const one = spillFor(text, [], index, true);
    const names = additions.map(({ path }) => path);
    const answer = (title: string, reason: string, made: Operation[]): Choice => ({
      kind: "index",
      title,
      reason,
      evidence: [],
      operations: made,
      requires: [...queue.pending.values()]
        .filter((each) => made.length > 0 && each.operations.some((op) => op.op === "enter" && names.includes(op.note)))
        .map(({ id }) => id),
    });
    const moving = `The last ${counted(room ? linesIn(room) : 0, "line")} move to ${index.overflow}.`;
    drafts.push({
      kind: "question",
      about: `index ${hashOf(names.join("\n"))}`,
      title: `${index.path} has no room for ${counted(names.length, "entry", "entries")}. Where should they go?`,
      reason: `Not listed: ${names.join(", ")}.`,
      targets: [],
      choices: [
        ...(room ? [answer(`Make room in ${index.path}`, moving, [room, ...entries(additions, index.path)])] : []),
        answer(
          `List them in ${index.overflow}`,
          `${index.path} links to that file, which is not loaded at the start.`,
          [...(one ? [one] : []), ...entries(additions, index.overflow)],
        ),
        answer("Leave them unlisted", "The files stay, and the agent is not told of them.", []),
      ],
    });
  }

  let proposed = 0;
  for (const draft of drafts) if ((await context.propose(draft)).status === "queued") proposed++;
  return resultOf(drafts.length === 0 ? `${index.path} is up to date.` : `Proposed ${counted(proposed, "change")}.`);
}

/** A wikilink to an unwritten memory is normal, so only an entry with a path to a missing file is dead. */
function deadEntries(
  { path, text }: Note,
  coming: ReadonlySet<string>,
  { brain }: PhaseContext,
): { path: string; note: string; line: string }[] {
  const broken = new Set(
    brain
      .edgesFrom(path)
      .filter((edge) => edge.to === undefined && edge.reference.isPath && !brain.surroundings.leadsSomewhere(edge))
      .map(({ reference }) => reference.target),
  );
  return indexLines(text).flatMap(({ text: line, links: [link], isEntry }) => {
    const note = link?.target.replace(/^\.\//, "") ?? "";
    const isOwn = isMarkdown(note) && !/^[/~]|^\.\./.test(note);
    const isDead = isEntry && isOwn && broken.has(link?.target ?? "") && !coming.has(note);
    return isDead ? [{ path, note, line: line.replace(/\r?\n$/, "") }] : [];
  });
}

// Keeps a store's index within what the agent loads, by moving its last lines to a second file.

export function linesIn({ passages }: TransferOperation): number {
  return passages.join("\n").split("\n").length;
}

/** The lines of an index, but an entry is one with what is indented under it. */
function movableIn(text: string): { line: string; isEntry: boolean; at: number }[] {
  const lines = indexLines(text);
  let end = 0;
  return lines.flatMap(({ isEntry }, at) => {
    if (at < end) return [];
    end = isEntry ? endOfItem(lines, at) : at + 1;
    const line = lines
      .slice(at, end)
      .map((each) => each.text.replace(/\r?\n$/, ""))
      .join("\n");
    return [{ line, isEntry, at }];
  });
}

export function withLines(text: string, notes: readonly Note[], { path }: NoteIndex): string {
  // Only the size counts here, and each line after the first adds just its own.
  const [first, ...rest] = notes;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const start = first ? withLine(text, entryLine(first, path), first) : text;
  return start + rest.map((note) => entryLine(note, path) + eol).join("");
}

/**
 * Moves the fewest lines from the end that let the index fit with `additions`: entries first, and the owner's other
 * lines only if those are not enough. `linked` asks for the link to the overflow even where everything fits.
 */
export function spillFor(
  text: string,
  additions: readonly Note[],
  index: NoteIndex,

  linked = false,
): TransferOperation | undefined {
  const pointer = `- [More memories](${index.overflow}) — the entries that do not fit here`;
  const needsLink = linked && !mentions(text, index.path, index.overflow);
  if (!needsLink && !overrun(withLines(text, additions, index), index)) return undefined;
  const lines = movableIn(text)
    .filter(({ line }) => line.trim() && !line.includes(index.overflow))
    .sort((a, b) => Number(b.isEntry) - Number(a.isEntry) || b.at - a.at);
  const moving = (count: number): TransferOperation => ({
    op: "transfer",
    path: index.path,
    to: index.overflow,
    passages: lines
      .slice(0, count)
      .sort((a, b) => a.at - b.at)
      .map(({ line }) => line),
    gap: "\n",
    opening: "# More memories\n\n",
    pointer,
  });
  const isEnough = (count: number): boolean =>
    !overrun(withLines(withoutPassages(text, moving(count)).rest, additions, index), index);
  if (lines.length === 0 || !isEnough(lines.length)) return undefined;
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isEnough(middle)) high = middle;
    else low = middle + 1;
  }
  return moving(low);
}
