/**
 * Keeps the index that an agent loads at its start, in which each note has one line. Missing lines are added and dead
 * ones removed. What is over the agent's limit moves to a second file, the overflow.
 */

import { counted, hashOf, isMarkdown } from "../../base";
import type { Edge } from "../../brain/graph";
import { indexFiles } from "../../brain/notes/layout";
import { type NoteIndex, overrun } from "../../brain/notes/memory";
import { isConflictCopy, isKnowledge, type Note } from "../../brain/notes/note";
import { endOfItem } from "../../markdown";
import { entryLine, indexLines, mentions, withLine, withoutNote } from "../../review/operations/index-lines";
import { withoutPassages } from "../../review/operations/transfer";
import type { Choice, Operation, TransferOperation } from "../../review/proposal";
import { choice, withCause } from "../shared/changes";
import { countQueued, pendingOperations } from "../shared/pending";
import { type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";

/** Proposes one change for all that is plain, and asks a question where new lines do not fit. */
export async function keepIndex(index: NoteIndex, context: PhaseContext): Promise<PhaseResult> {
  const { brain, shared, queue } = context;
  const text = brain.notes.get(index.path)?.text ?? "";
  const fault = overrun(text, index);
  if (fault) context.remark(`Warning: ${index.path} ${fault}.`);
  const own = [...queue.pending.values()].filter(({ phase }) => phase === "index");
  if (own.length > 0) return { status: "skipped", reason: `A change to ${index.path} awaits review already.` };

  const entering = new Set(pendingOperations(context, "enter").map(({ note }) => note));
  const coming = context.ifAccepted(() => [...entering].flatMap((path) => shared.note(path) ?? []));
  const listings = indexFiles(brain.layout).flatMap((path) => brain.notes.get(path) ?? []);
  const linked = new Set(listings.flatMap(({ path }) => brain.edgesFrom(path).map(({ to }) => to)));
  const isUnlisted = ({ path }: Note): boolean =>
    !linked.has(path) && !listings.some((listing) => mentions(listing.text, listing.path, path));
  // Private notes are not listed, since the agent sends its index to a model in every session.
  const missing = shared.notes.filter(
    (note) =>
      isKnowledge(note) &&
      !isConflictCopy(note, brain) &&
      !entering.has(note.path) &&
      !queue.holds(note.path) &&
      isUnlisted(note),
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
  const overflow = overflowFor(cleaned, [], index);
  const changes = [
    ...(dead.length > 0 ? [`remove ${counted(dead.length, "dead entry", "dead entries")}`] : []),
    ...(fits && missing.length > 0 ? [`add ${counted(missing.length, "missing entry", "missing entries")}`] : []),
    ...(overflow ? [`move its last ${counted(linesIn(overflow), "line")} to ${index.overflow}`] : []),
  ];
  const queued = countQueued(context);
  if (changes.length > 0) {
    const mending = [...strikes, ...(overflow ? [overflow] : []), ...(fits ? entries(missing, index.path) : [])];
    await context.propose({
      kind: "index",
      about: hashOf(JSON.stringify(mending)),
      title: `${index.path}: ${changes.join(", ")}`,
      reason: `${fault ? `${index.path} ${fault}. ` : ""}Headings, prose and the wording of every other entry stay.`,
      targets: [],
      operations: mending,
      losses: dead.map(({ line }) => line),
      flags: overflow
        ? [withCause("Index overflow", `the lines that move to ${index.overflow} are no longer loaded at the start.`)]
        : [],
      obvious: !overflow,
    });
  }
  const lacksRoom = !fits && additions.length > 0;
  if (lacksRoom) {
    const room = overflowFor(text, additions, index);
    const one = overflowFor(text, [], index, true);
    const names = additions.map(({ path }) => path);
    const answer = (title: string, reason: string, made: Operation[]): Choice => ({
      ...choice("index", title, reason, made),
      requires: [...queue.pending.values()]
        .filter((each) => made.length > 0 && each.operations.some((op) => op.op === "enter" && names.includes(op.note)))
        .map(({ id }) => id),
    });
    const moving = `The last ${counted(room ? linesIn(room) : 0, "line")} move to ${index.overflow}.`;
    await context.propose({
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

  if (changes.length === 0 && !lacksRoom) return resultOf(`${index.path} is up to date.`);
  return resultOf(`Proposed ${counted(queued(), "change")}.`);
}

/** A wikilink to an unwritten memory is normal, so only an entry with a path to a missing file is dead. */
function deadEntries(
  { path, text }: Note,
  coming: ReadonlySet<string>,
  { brain }: PhaseContext,
): { path: string; note: string; line: string }[] {
  const isBroken = (edge: Edge): boolean =>
    edge.to === undefined && Boolean(edge.reference.isPath) && !brain.surroundings.leadsSomewhere(edge);
  const edges = brain.edgesFrom(path).filter(isBroken);
  const broken = new Set(edges.map(({ reference }) => reference.target));
  return indexLines(text).flatMap(({ text: line, links: [link], isEntry }) => {
    const note = link?.target.replace(/^\.\//, "") ?? "";
    const isOwn = isMarkdown(note) && !/^[/~]|^\.\./.test(note);
    const isDead = isEntry && isOwn && broken.has(link?.target ?? "") && !coming.has(note);
    return isDead ? [{ path, note, line: line.replace(/\r?\n$/, "") }] : [];
  });
}

function linesIn({ passages }: TransferOperation): number {
  return passages.join("\n").split("\n").length;
}

/** The lines of an index that can be moved. An entry and what is indented under it count as one. */
function movableIn(text: string): { line: string; isEntry: boolean; at: number }[] {
  const lines = indexLines(text);
  let end = 0;
  return lines.flatMap(({ isEntry }, at) => {
    if (at < end) return [];
    end = isEntry ? endOfItem(lines, at) : at + 1;
    const own = lines.slice(at, end).map((each) => each.text.replace(/\r?\n$/, ""));
    return [{ line: own.join("\n"), isEntry, at }];
  });
}

/** The index with lines for these notes added, good only for measuring its size. */
function withLines(text: string, notes: readonly Note[], { path }: NoteIndex): string {
  const [first, ...rest] = notes;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const start = first ? withLine(text, entryLine(first, path), first) : text;
  return start + rest.map((note) => entryLine(note, path) + eol).join("");
}

/**
 * Moves the fewest lines from the end that let the index fit with `additions`: entries first, and the owner's other
 * lines only if those are not enough. `linked` asks for the link to the overflow even where everything fits.
 */
function overflowFor(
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
  const moving = (count: number): TransferOperation => {
    const inOrder = lines.slice(0, count).sort((a, b) => a.at - b.at);
    const passages = inOrder.map(({ line }) => line);
    const opening = "# More memories\n\n";
    return { op: "transfer", path: index.path, to: index.overflow, passages, gap: "\n", opening, pointer };
  };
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
