import type { Snapshot } from "../../brain/brain";
import { firstText, listOf } from "../../brain/fields";
import { referenceIn } from "../../brain/links";
import { bodyOf, type Note } from "../../brain/note";
import { counted } from "../../brain/wording";
import type { Draft, Operation } from "../../review/proposal";
import { canEdit, set, titleEvidence } from "./operations";

const PRIORITY_WORDS = ["critical", "high", "medium", "low"];

/** The most connected, then the fullest, then the oldest. Children weigh most: they are the dearest to move. */
export function survivorOf(notes: readonly Note[], brain: Snapshot): Note {
  const ties = (note: Note): number =>
    [...brain.edgesTo(note.path), ...brain.edgesFrom(note.path)].filter((edge) => edge.to).length;
  const children = (note: Note): number => brain.childrenOf(note.path).length;
  return notes.reduce((best, note) => {
    const lead =
      children(note) - children(best) ||
      ties(note) - ties(best) ||
      bodyOf(note).trim().length - bodyOf(best).trim().length;
    return (lead || (best.created ?? "~").localeCompare(note.created ?? "~")) > 0 ? note : best;
  });
}

/** Closes the duplicates in favour of the survivor. No file is removed, and no body is touched. */
export function mergeDraft(notes: readonly Note[], reason: string, brain: Snapshot): Draft {
  const { layout } = brain;
  const survivor = survivorOf(notes, brain);
  const losers = notes.filter((note) => note !== survivor);
  const members = new Set(notes.map((note) => note.path));
  const target = (value: string, from: string): string | undefined =>
    brain.resolve(referenceIn(value, "field", "", layout.labelFirst).target, from)?.path;
  const gain = (key: string, add: string[], remove: string[] = []): Operation[] =>
    add.length + remove.length > 0 ? [{ op: "list", path: survivor.path, key, add, remove }] : [];

  const inherited = (key: string): Operation[] => {
    const own = listOf(survivor.fields[key]);
    const has = new Set([...members, ...own.map((value) => target(value, survivor.path))]);
    const theirs = losers.flatMap((loser) =>
      listOf(loser.fields[key]).filter((value) => !has.has(target(value, loser.path) ?? "")),
    );
    return gain(
      key,
      theirs,
      own.filter((value) => members.has(target(value, survivor.path) ?? "")),
    );
  };
  const parent = notes.map((note) => brain.parentOf(note.path)).find((each) => each && !members.has(each.path));
  const ownParent = brain.parentOf(survivor.path);
  const urgent = notes.reduce((best, note) => (priorityOf(note) < priorityOf(best) ? note : best), survivor);
  const priority = firstText(urgent.fields, "priority") ?? "";
  const due = notes.flatMap((note) => note.due ?? []).sort()[0];

  const operations: Operation[] = [
    ...gain(
      layout.keys.tags,
      losers.flatMap((loser) => listOf(loser.fields[layout.keys.tags])),
    ),
    ...[layout.keys.dependencies, "soft_depends_on", "blocks", "soft_blocks", "children", "contributes_to"].flatMap(
      inherited,
    ),
    ...(!ownParent || members.has(ownParent.path)
      ? parent || ownParent
        ? [set(survivor, layout.keys.parent, parent ? layout.reference(parent, survivor.path, brain) : null)]
        : []
      : []),
    ...(urgent === survivor ? [] : [set(survivor, "priority", /^\d$/.test(priority) ? Number(priority) : priority)]),
    ...(due && due !== survivor.due ? [set(survivor, "due", due)] : []),
    ...gain(
      "supersedes",
      losers.map((loser) => layout.reference(loser, survivor.path, brain)),
    ),
    ...losers.flatMap((loser) => [
      set(loser, "status", layout.statusWords.superseded),
      set(loser, "superseded_by", layout.reference(survivor, loser.path, brain)),
    ]),
  ];
  for (const { from, reference, to } of losers.flatMap((loser) => brain.edgesTo(loser.path))) {
    const referrer = brain.notes.get(from);
    const { key, role } = reference;
    if (!referrer || !key || members.has(from) || !canEdit(referrer) || role === "implied" || role === "field")
      continue;
    const name = layout.reference(survivor, from, brain);
    const values = listOf(referrer.fields[key]);
    const add = values.some((value) => target(value, from) === survivor.path) ? [] : [name];
    const remove = values.filter((value) => target(value, from) === to);
    operations.push(role === "parent" ? set(referrer, key, name) : { op: "list", path: from, key, add, remove });
  }
  return {
    kind: "merge",
    title: `Merge ${counted(losers.length, "duplicate")} into “${survivor.title}”`,
    reason: `${reason} ${survivor.path} stays open, as the most connected and fullest.`,
    targets: [...members],
    holds: [...members],
    evidence: notes.flatMap(titleEvidence),
    operations,
  };
}

/** Lower is more urgent. */
function priorityOf(note: Note): number {
  const written = firstText(note.fields, "priority")?.toLowerCase() ?? "";
  const rank = PRIORITY_WORDS.includes(written)
    ? PRIORITY_WORDS.indexOf(written)
    : Number.parseInt(written.replace(/^p/, ""), 10);
  return Number.isNaN(rank) ? Number.POSITIVE_INFINITY : rank;
}
