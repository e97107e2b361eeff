/** The parents that a task or an epic could have: the one that its title names, and those of the tasks like it. */

import { addTo, counted } from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { ancestorsOf } from "../../brain/tree";
import { bracketed, firstText, isTrue } from "../../markdown";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { rankParents } from "../../search";
import { parentKey, set, titleEvidence, unchanged } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import { wordsOf } from "./bodies";
import { isContainer, type TaskContext } from "./context";
import type { Option } from "./placing";

const OFFERED = 4;
/** A likeness below this is chance, and from `RELATED` on it is worth the person's time. */
const FAINT = 0.05;
const RELATED = 0.2;

/** The proposal to put a note under a parent. `more` are further operations to go with it. */
export function reparentDraft(
  note: Note,
  parent: Note,
  reason: string,
  brain: Snapshot,
  more: readonly Operation[] = [],
): Draft & Choice {
  const { layout } = brain;
  return {
    kind: "reparent",
    title: `Move “${note.title}” under “${parent.title}”`,
    reason,
    targets: [note.path, parent.path],
    evidence: titleEvidence(note),
    operations: [
      set(note, parentKey(note, brain), layout.reference(parent, note.path, brain)),
      ...more,
      ...unlisting(note, brain).filter(({ path }) => path !== parent.path),
      unchanged(parent, "superseded_by"),
    ],
  };
}

/** Takes a note out of every `children` list. A former parent would otherwise go on claiming it. */
export function unlisting(note: Note, brain: Snapshot): Operation[] {
  return brain
    .edgesTo(note.path)
    .filter(({ reference }) => reference.role === "child")
    .map(({ from, reference: { target } }) => ({
      op: "list",
      path: from,
      key: "children",
      add: [],
      remove: [target, bracketed(target)],
    }));
}

function parentOption(note: Note, parent: Note, reason: string, context: TaskContext): Option {
  return {
    target: parent,
    strength: 1,
    isSafe: (): boolean => context.graph.staysOpen(parent) && !context.graph.isWithin(parent, note),
    change: (): Choice =>
      reparentDraft(note, parent, reason, context.brain, isTrue(note.fields.refile) ? unflagging(note) : []),
  };
}

/** The move to the parent that a title names. A task that names a project with epics belongs under one of those. */
export function namedOption(note: Note, parent: Note | undefined, context: TaskContext): Option | undefined {
  if (!parent || parent === context.brain.parentOf(note.path) || epicsFor(note, parent, context).length > 0)
    return undefined;
  if (defiesProject(note, parent, context.brain)) return undefined;
  const reason = `Its title names this ${parent.type === "project" ? "project" : "epic"}.`;
  return parentOption(note, parent, reason, context);
}

/** A note's possible new parents, best first: those of the most similar tasks, and those that it names or links to. */
export function parentOptions(note: Note, named: Note | undefined, context: TaskContext): Option[] {
  const { brain, graph } = context;
  const present = brain.parentOf(note.path);
  const mayBeParent = (parent: Note | undefined): parent is Note =>
    parent !== undefined &&
    parent !== present &&
    graph.staysOpen(parent) &&
    (note.type === "epic" ? parent.type === "project" : isContainer(parent, brain)) &&
    epicsFor(note, parent, context).length === 0 &&
    !defiesProject(note, parent, brain) &&
    !graph.isWithin(parent, note);
  const above = (path: string): string | undefined => {
    const parent = brain.parentOf(path);
    const grandparent = note.type === "epic" && parent?.type === "epic" ? brain.parentOf(parent.path) : undefined;
    return parent && graph.successorOf(grandparent ?? parent).path;
  };
  const votes = rankParents(context.index("work"), documentOf(note), above, (path) =>
    mayBeParent(brain.notes.get(path)),
  );

  const options = new Map<Note, Option>();
  const offer = (parent: Note | undefined, reason: string, strength: number, clear = false): void => {
    if (parent && strength > (options.get(parent)?.strength ?? 0) && mayBeParent(parent))
      options.set(parent, { ...parentOption(note, parent, reason, context), strength, clear });
  };
  for (const [place, { key, score, voters, nearest, clear }] of votes.entries()) {
    if (nearest < FAINT) continue;
    const leads = place === 0 && score >= 0.5 && score >= 2 * (votes[1]?.score ?? 0) && nearest >= RELATED;
    const example = context.shared.note(voters.find((voter) => voter !== key) ?? "");
    const reason = `${counted(voters.length, "similar task")} ${voters.length === 1 ? "points" : "point"} there, with ${Math.round(score * 100)}% of the vote${example ? `, such as “${example.title}”` : ""}.`;
    // Less than half of the vote is a guess, which a model may weigh but the person is not asked about.
    const strength = score * Math.min(nearest / RELATED, 1) * (score < 0.5 ? 0.5 : 1);
    offer(brain.notes.get(key), reason, strength, clear || leads);
  }
  const linked = brain.edgesFrom(note.path).flatMap(({ to }) => brain.notes.get(to ?? "") ?? []);
  for (const other of new Set([...(named ? [named] : []), ...linked])) {
    const epics = epicsFor(note, other, context);
    const tie = other === named ? "names" : other === present ? "is directly under" : "links to";
    for (const parent of epics.length > 0 ? epics : [other])
      offer(parent, `It ${tie} “${other.title}”.`, (other === named ? 0.9 : 0.5) / Math.sqrt(epics.length || 1));
  }
  return [...options.values()].sort((a, b) => b.strength - a.strength).slice(0, OFFERED);
}

/** A task that states its project gains nothing under that project itself, and does not belong in another. */
function defiesProject(note: Note, parent: Note, brain: Snapshot): boolean {
  const statedBy = (each: Note): Note | undefined => noteNamedBy(firstText(each.fields, "project") ?? "", each, brain);
  const own = note.type === "task" && !isTrue(note.fields.refile) ? statedBy(note) : undefined;
  if (own?.type !== "project") return false;
  const theirs = ancestorsOf(brain, parent.path).find(({ type }) => type === "project") ?? statedBy(parent) ?? own;
  return parent.type === "project" || theirs !== own;
}

function epicsFor(note: Note, parent: Note, context: TaskContext): Note[] {
  if (note.type !== "task" || parent.type !== "project") return [];
  return context.brain
    .childrenOf(parent.path)
    .filter((child) => child.type === "epic" && context.graph.staysOpen(child));
}

/** Gives a way to find the one open epic or project whose whole title stands in a note's title. */
export function parentNamer(context: TaskContext): (note: Note) => Note | undefined {
  const { containers, graph } = context;
  const byName = new Map<string, Note[]>();
  const lengths = new Map<string, Set<number>>();
  for (const note of containers.filter((each) => graph.staysOpen(each))) {
    const words = wordsOf(bareTitle(note));
    const [first = ""] = words;
    addTo(byName, words.join(" "), note);
    lengths.set(first, (lengths.get(first) ?? new Set<number>()).add(words.length));
  }

  return (note: Note): Note | undefined => {
    if (byName.size === 0) return undefined;
    const words = wordsOf(note.title);
    const found = words.flatMap((word, start) =>
      [...(lengths.get(word) ?? [])].flatMap((length) => {
        // The very same title is a duplicate's, not a child's.
        const fits = start + length <= words.length && length < words.length;
        const parents = (fits && byName.get(words.slice(start, start + length).join(" "))) || [];
        return parents
          .filter((parent) => parent !== note && (note.type === "task" || parent.type === "project"))
          .filter((parent) => length > 1 || isUsedAsName(bareTitle(parent), note.title))
          .map((parent) => ({ parent, start, end: start + length }));
      }),
    );
    const whole = found.filter(
      (a) => !found.some((b) => b.start <= a.start && b.end >= a.end && b.end - b.start > a.end - a.start),
    );
    const parents = [...new Set(whole.map(({ parent }) => parent))];
    // A title may name both an epic and the project above it.
    const [lowest, other] = parents.filter((a) => !parents.some((b) => b !== a && graph.isWithin(b, a)));
    return lowest && !other && !graph.isWithin(lowest, note) ? lowest : undefined;
  };
}

function bareTitle({ title }: Note): string {
  return title.replace(/^\s*\[?(epic|project)(:|\])\s*/i, "");
}

/** One word, such as "Website", names a parent only as a label or as a proper noun. */
function isUsedAsName(name: string, title: string): boolean {
  const label = /^\[([^\]]+)\]|^([^:]+?)(?::| [-–—] )/.exec(title);
  if ((label?.[1] ?? label?.[2])?.toLowerCase() === name.toLowerCase()) return true;
  const [, ...later] = title.split(/[^\p{L}\p{N}]+/u);
  return /^\p{Lu}/u.test(name) && later.includes(name) && later.some((word) => /^\p{Ll}{4}/u.test(word));
}

/** Takes the flag off a refiled task. That for triage goes too, in case the one was swapped for the other. */
export function unflagging(note: Note): Operation[] {
  const held = note.fields.needs_triage === undefined ? ["true"] : [String(note.fields.needs_triage)];
  return [set(note, "refile", null), { op: "set", path: note.path, key: "needs_triage", value: null, was: held }];
}
