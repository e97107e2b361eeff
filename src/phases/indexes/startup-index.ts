/**
 * Keeps the index that an agent loads at its start, in which each note has one line. Missing lines are added and dead
 * ones removed. What is over the agent's limit moves to a second file, the overflow.
 */

import { counted, folderOf, hashOf, isMarkdown, slug } from "../../base";
import { belongsToProgram } from "../../brain/generated";
import type { Edge } from "../../brain/graph";
import { indexLines, listingsOf } from "../../brain/listings";
import { indexFiles } from "../../brain/notes/layout";
import { type NoteIndex, overrun } from "../../brain/notes/memory";
import { isConflictCopy, isKnowledge, isSetAside, type Note } from "../../brain/notes/note";
import { firstText, withoutLinks } from "../../markdown";
import { aboutWords } from "../../review/identity";
import { mentions, withoutNote } from "../../review/operations/index-lines";
import type { Choice, Draft, Operation, TransferOperation } from "../../review/proposal";
import { isRule } from "../knowledge/lasting";
import { choice, withCause } from "../shared/changes";
import { textLeftIn } from "../shared/index-items";
import { notesWhere } from "../shared/notes";
import { countQueued, pendingOperations } from "../shared/pending";
import { type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { isRuleMemory, namesRules } from "../shared/rules";
import { type Eviction, evictionFor, withLines } from "./eviction";

/** An address, code or a figure, which nobody could tell again from memory. */
const HARD_FACT = /:\/\/|[`@\d]/;

/** So many files do not go missing one by one. */
const MANY_MISSING = 5;

/** Proposes one change for all that is plain, and asks a question where new lines do not fit. */
export async function keepIndex(index: NoteIndex, context: PhaseContext): Promise<PhaseResult> {
  const { brain, shared, queue } = context;
  const file = brain.notes.get(index.path);
  const present = file?.text ?? "";
  const fault = overrun(present, index);
  const text = textLeftIn(index.path, context);
  if (fault) context.remark(`Warning: ${index.path} ${fault}.`);
  if (file && belongsToProgram(file))
    return { status: "skipped", reason: `${index.path} says that a program writes it.` };
  const own = [...queue.pending.values()].filter(({ phase }) => phase === "index");
  if (own.length > 0) return { status: "skipped", reason: `A change to ${index.path} awaits review already.` };

  const entering = new Set(
    pendingOperations(context, "enter").flatMap(({ note, onlyUpdate }) => (onlyUpdate ? [] : note)),
  );
  const coming = context.ifAccepted(() => [...entering].flatMap((path) => shared.note(path) ?? []));
  const listings = indexFiles(brain.layout).flatMap((path) => brain.notes.get(path) ?? []);
  const listed = listingsOf(brain);
  const isUnlisted = ({ path }: Note): boolean =>
    !listed.has(path) && !listings.some((listing) => mentions(listing.text, listing.path, path));
  // Private notes are not listed, since the agent sends its index to a model in every session. Nor is what the owner
  // has put away, as in `archive/`, or has marked as replaced.
  const unlisted = shared.notes.filter(
    (note) =>
      isKnowledge(note) &&
      !isConflictCopy(note, brain) &&
      !isSetAside(note) &&
      !/^\W*(?:superseded|obsolete|deprecated)\b/i.test(firstText(note.fields, "description") ?? "") &&
      !entering.has(note.path) &&
      !queue.holds(note.path) &&
      isUnlisted(note),
  );
  const missing = withoutDropped(unlisted, index, context);
  const additions = [...coming.filter(isUnlisted), ...missing];
  const isPartOfIndex = ({ path }: Note): boolean =>
    path === index.path || (brain.layout.originsOf?.(path) ?? []).includes(index.path);
  const fileless = notesWhere(brain, isPartOfIndex).flatMap((listing) => deadEntries(listing, entering, context));
  const dead = fileless.filter(({ unlinked }) => unlinked === undefined);
  const cleaned = dead
    .filter(({ path }) => path === index.path)
    .reduce((rest, { path, note }) => withoutNote(rest, path, note, brain), text);
  const strikes = dead.map(({ path, note }): Operation => ({ op: "strike", path, note }));

  const hasRoomIn = (lines: string): boolean => !overrun(withLines(lines, additions, index, brain), index);
  // Room that another proposal makes is used only once that has been accepted, since it may never be.
  const awaitsRoom = text !== present && hasRoomIn(cleaned) && !hasRoomIn(present);
  const fits = !awaitsRoom && hasRoomIn(cleaned);
  const overflow = evictionFor(cleaned, { index, spare: "nothing" }, context);
  const isMoving = (line: string): boolean => overflow?.transfer.passages.some((each) => each.includes(line)) ?? false;
  const unlinkings = fileless.flatMap(({ path, line, unlinked }): Operation[] =>
    unlinked === undefined || isMoving(line) ? [] : [{ op: "replace", path, find: line, text: unlinked }],
  );
  const changes = [
    ...(dead.length > 0 ? [`remove ${counted(dead.length, "dead entry", "dead entries")}`] : []),
    ...(unlinkings.length > 0
      ? [`keep the words of ${counted(unlinkings.length, "entry", "entries")} with no file`]
      : []),
    ...(fits && missing.length > 0 ? [`add ${counted(missing.length, "missing entry", "missing entries")}`] : []),
    ...(overflow ? [`move ${counted(linesIn(overflow.transfer), "line")} to ${index.overflow}`] : []),
  ];
  const queued = countQueued(context);
  if (changes.length > 0) {
    const mending = [
      ...strikes,
      ...(overflow ? [overflow.transfer] : []),
      ...unlinkings,
      ...(fits ? entries(missing, index.path) : []),
    ];
    await context.propose({
      kind: "index",
      about: aboutWords(mending),
      exactAbout: hashOf(JSON.stringify(mending)),
      title: `${index.path}: ${changes.join(", ")}`,
      reason: `${fault ? `${index.path} ${fault}. ` : ""}${overflow ? `${overflow.named} ` : ""}Headings, prose and the wording of every other entry stay.`,
      targets: [],
      operations: mending,
      losses: dead.map(({ line }) => line),
      flags: overflow
        ? [withCause("Index overflow", `the lines that move to ${index.overflow} are no longer loaded at the start.`)]
        : [],
      obvious: !overflow,
    });
  }
  // Only its owner can shorten an index whose bulk is prose and tables. Health says that it is too long.
  const isTooLong = !overflow && overrun(cleaned, index) !== undefined;
  const lacksRoom = !fits && !awaitsRoom && !isTooLong && !overflow && additions.length > 0;
  const question = lacksRoom ? questionOfRoom(text, additions, index, context) : undefined;
  if (question) await context.propose(question);
  const isStuck = isTooLong || (lacksRoom && !question);

  if (changes.length === 0 && awaitsRoom)
    return { status: "skipped", reason: `A pending proposal makes room in ${index.path}.` };
  if (changes.length === 0 && isStuck)
    return resultOf(`${index.path} has too few entries that can move. Shorten its other text by hand.`);
  if (changes.length === 0 && !lacksRoom) return resultOf(`${index.path} is up to date.`);
  return resultOf(`Proposed ${counted(queued(), "change")}.`);
}

/**
 * A memory whose line a commit took out was probably dropped on purpose, as when a newer one replaced it. Only an owner
 * who runs this phase by name is offered those too.
 */
function withoutDropped(unlisted: readonly Note[], index: NoteIndex, context: PhaseContext): readonly Note[] {
  if (context.scope.only?.includes("index")) return unlisted;
  const removed = unlisted.length > 0 ? context.outside.removedLines(index.path) : "";
  const dropped = unlisted.filter(({ path }) => mentions(removed, index.path, path));
  if (dropped.length > 0)
    context.remark(
      `Left out ${counted(dropped.length, "memory", "memories")} that ${index.path} once listed, such as ${dropped[0]?.path}. Delete those that are over, or have them listed again with --only index.`,
    );
  return unlisted.filter((note) => !dropped.includes(note));
}

function entries(notes: readonly Note[], path: string): Operation[] {
  return notes.map((note) => ({ op: "enter", path, note: note.path }));
}

/** Asks where the lines go that do not fit. Nothing, if too few entries can move for any answer to list them. */
function questionOfRoom(
  text: string,
  additions: readonly Note[],
  index: NoteIndex,
  context: PhaseContext,
): Draft | undefined {
  const rules = additions.filter(isRuleMemory);
  const roomFor = (notes: readonly Note[]): Eviction | undefined =>
    notes.length > 0 ? evictionFor(text, { index, additions: notes, spare: "rules" }, context) : undefined;
  const roomForAll = roomFor(additions);
  const room = roomForAll ?? roomFor(rules);
  const [admitted, others] = roomForAll ? [additions, []] : [rules, additions.filter((each) => !rules.includes(each))];
  const isLinked = mentions(text, index.path, index.overflow);
  const one = isLinked ? undefined : evictionFor(text, { index, spare: "rules", forLink: true }, context);
  // A list that nothing leads to would tell the agent nothing.
  const isReached = isLinked || one !== undefined;
  if (!room && !isReached) return undefined;

  const names = additions.map(({ path }) => path);
  const answer = (title: string, reason: string, made: Operation[]): Choice => ({
    ...choice("index", title, reason, made),
    requires: [...context.queue.pending.values()]
      .filter((each) => made.length > 0 && each.operations.some((op) => op.op === "enter" && names.includes(op.note)))
      .map(({ id }) => id),
  });
  const ways = [
    room &&
      answer(`Make room in ${index.path}${others.length > 0 ? " for the rules" : ""}`, room.named, [
        room.transfer,
        ...entries(admitted, index.path),
        ...entries(others, index.overflow),
      ]),
    isReached &&
      answer(
        `List them in ${index.overflow}`,
        `${index.path} links to that file, which is not loaded at the start.${one ? ` ${one.named}` : ""}`,
        [...(one ? [one.transfer] : []), ...entries(additions, index.overflow)],
      ),
  ];
  return {
    kind: "question",
    worth: 0.85,
    about: `index ${hashOf(names.join("\n"))}`,
    title: `${index.path} has no room for ${counted(names.length, "entry", "entries")}. Where should they go?`,
    reason: `Not listed: ${names.join(", ")}.`,
    targets: [],
    choices: [
      ...ways.filter((way) => typeof way === "object"),
      answer("Leave them unlisted", "The files stay, and the agent is not told of them.", []),
    ],
  };
}

interface DeadEntry {
  readonly path: string;
  readonly note: string;
  readonly line: string;
  /** The line without its link, where its words are all that is left of the memory. */
  readonly unlinked?: string;
}

/** A wikilink to an unwritten memory is normal, so only an entry with a path to a missing file is dead. */
function deadEntries({ path, text }: Note, coming: ReadonlySet<string>, { brain }: PhaseContext): DeadEntry[] {
  const isBroken = (edge: Edge): boolean =>
    edge.to === undefined && Boolean(edge.reference.isPath) && !brain.surroundings.leadsSomewhere(edge);
  const edges = brain.edgesFrom(path).filter(isBroken);
  const broken = new Set(edges.map(({ reference }) => reference.target));
  const dead = indexLines(text).flatMap(({ text: line, links: [link], isEntry }) => {
    const target = link?.target.replace(/^\.\//, "") ?? "";
    const note = folderOf(path) + target;
    const isOwn = isMarkdown(target) && !/^[/~]|^\.\./.test(target);
    const isDead = isEntry && isOwn && broken.has(link?.target ?? "") && !coming.has(note);
    if (!isDead || !link) return [];
    const whole = line.replace(/\r?\n$/, "");
    const rest = whole.slice(link.end);
    const unlinked = whole.slice(0, link.start) + withoutLinks(whole.slice(link.start, link.end)) + rest;
    // A file that git once had was deleted on purpose. Of any other, the line may be the only copy.
    const staysAsText =
      (HARD_FACT.test(rest) || isRule(unlinked) || namesRules(slug(target))) && !brain.surroundings.committed(note);
    return [{ path, note, line: whole, unlinked: staysAsText ? unlinked : undefined }];
  });
  // Where many files are missing that git never had, this is a part of a store whose rest is elsewhere.
  const unseen = dead.filter(({ note }) => !brain.surroundings.committed(note));
  const isPartial = unseen.length >= MANY_MISSING && brain.surroundings.committed(path) !== undefined;
  return isPartial ? dead.filter((each) => !unseen.includes(each)) : dead;
}

function linesIn({ passages }: TransferOperation): number {
  return passages.join("\n").split("\n").length;
}
