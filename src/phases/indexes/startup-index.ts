/** `index` for a store with one line to a note: missing entries, dead entries, and the limit on what is loaded. */
import { hashOf } from "../../base/hash";
import { isMarkdown } from "../../base/names";
import { counted } from "../../base/wording";
import { indexFiles } from "../../brain/notes/layout";
import { type NoteIndex, overrun } from "../../brain/notes/memory";
import { isKnowledge, type Note } from "../../brain/notes/note";
import { indexLines, mentions, withoutNote } from "../../review/operations/index-lines";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { linesIn, spillFor, withLines } from "./overflow";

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
