/** The page, and the heading in it, that marked items go into. */

import { clipped, fold, groupBy, memoized, slug, stemOf } from "../../base";
import { notePathsIn } from "../../brain/listings";
import { holdsBlocks } from "../../brain/notes/entries";
import { isConflicted } from "../../brain/notes/merge-conflicts";
import { bodyOf, isConflictCopy, isSetAside, isWork, type Note } from "../../brain/notes/note";
import { type Block, outlineOf, withoutLinks } from "../../markdown";
import { CATCH_ALL_TITLE, type Claim } from "../../review/claims/claim";
import { pendingOperations } from "../shared/pending";
import { type PhaseContext, perCycle } from "../shared/phase";
import { blocksAbove, headingLabel, isPlainLabel } from "./marks";
import { projectOf, type Subject } from "./subjects";
import { canTakeClaims, type Destination, destinationOf, knowledgeHome, type Planning } from "./topics";

/** What the owner may have called such a note. */
const LOGS: Readonly<Record<string, readonly string[]>> = {
  Decision: ["Decisions", "Decision log"],
  Lesson: ["Lessons learned", "Lessons", "Learnings", "TIL"],
};
/** A startup file is loaded into every session, so it gains only so many characters at once, and only while half empty. */
const STARTUP_GAIN = 1500;

export type Kind = "Decision" | "Lesson";

/** Items of one subject, or of none, from one vault. */
export interface Batch {
  readonly subject: Subject | undefined;
  /** The episode of one of them. */
  readonly source: Note;
  readonly kinds: ReadonlySet<Kind>;
  /** Each is a decision or a rule. Nothing else earns a place in a file that every session loads. */
  readonly binds: boolean;
  readonly claims: readonly Claim[];
}

export function homeOf(batch: Batch, context: PhaseContext): Destination {
  const { brain } = context;
  const { subject, source, kinds } = batch;
  const sources = [source.path];
  const noteOn = (title: string, consumer: string, wanted = false): Destination => {
    const home = destinationOf({ title, consumer, sources, wanted }, context);
    const page = brain.notes.get(home.path);
    if (!keepsLists(context) || home.path === brain.layout.startup?.path) return home;
    return { ...home, section: page ? (sectionFor(page, kinds) ?? headingFor(kinds)) : home.title };
  };
  const about = (name: string, consumer: string): Destination =>
    noteOn(`${clipped(withoutLinks(name), 65)}: ${CATCH_ALL_TITLE.toLowerCase()}`, consumer);

  if (typeof subject === "string")
    return "project" in source.fields ? about(subject, subject) : noteOn(subject, subject, true);
  if (!subject)
    return ownLog(batch, context) ?? noteOn(CATCH_ALL_TITLE, "Looking back on what was decided and learned");
  if (canTakeClaims(subject) && !keepsLists(context))
    return noteOn(
      isBeside(subject, source, context) ? subject.path : subject.title,
      (projectOf(source, context) ?? subject).title,
    );
  return canFile(subject, context) && isBeside(subject, source, context)
    ? into(subject, sectionFor(subject, kinds) ?? headingFor(kinds))
    : about(subject.title, subject.path);
}

/** Whether a memory store is made of free pages. There an item is written once, and not again as its own quotation. */
function keepsLists({ brain: { layout } }: PhaseContext): boolean {
  return layout.filing !== undefined && !layout.index && !holdsBlocks(knowledgeHome(layout), layout);
}

function isBeside(page: Note, source: Note, { brain: { layout } }: PhaseContext): boolean {
  return layout.vaultOf?.(page.path) === layout.vaultOf?.(source.path);
}

/** Whether items may be added to a page. One that a plugin draws or a site publishes is no place for a diary's words. */
export function canFile(page: Note, context: Planning): boolean {
  const isSpecial = Object.keys(page.fields).some((key) => /-plugin$|^(dg-)?publish(ed)?$/.test(key));
  const isWritable = page.editable && !isConflicted(page) && !isConflictCopy(page) && !context.queue.holds(page.path);
  // The head of a tree of tasks is kept by the tools of that tree, and its knowledge lies beside it.
  const isTracked = isWork(page) || (page.type === "project" && context.brain.childrenOf(page.path).length > 0);
  return isWritable && !isSpecial && !isTracked;
}

export function into({ path, title }: Note, section: string): Destination {
  return { path, title, consumer: title, existing: true, section };
}

/** Those over a table are left out, since an item would dangle beneath it. So are the parts of a dated entry. */
const headingsOf = memoized((page: Note): string[] => {
  const body = bodyOf(page);
  const blocks = outlineOf(body);
  const overTables = new Set(blocks.flatMap(({ kind, parent }) => (kind === "row" ? parent : [])));
  const isInEntry = (block: Block): boolean =>
    blocksAbove(block).some(({ level, start, end }) => level > 1 && /\d/.test(body.slice(start, end)));
  return blocks.flatMap((each) =>
    each.kind === "heading" && !overTables.has(each) && !isInEntry(each) ? body.slice(each.start, each.end) : [],
  );
});

/** The page's heading for items of these kinds. One that names a day holds only what was learned then. */
function sectionFor(page: Note, kinds: ReadonlySet<Kind>): string | undefined {
  const fits = (heading: string): boolean => {
    const named = heading.split(/\s+/).flatMap((word) => headingLabel(word) ?? []);
    return [...kinds].every((kind) => named.some((label) => kindOf(label) === kind));
  };
  const headings = headingsOf(page);
  // One that comes again is a field of each entry.
  const isSingle = (heading: string): boolean => headings.indexOf(heading) === headings.lastIndexOf(heading);
  // Under the title of a page with sections, an item would stand above all of the owner's.
  const own = headings.length > 1 ? headings.filter((each) => each !== page.title) : headings;
  const labels = own.filter((each) => headingLabel(each) && !/\d/.test(each) && fits(each) && isSingle(each));
  return labels.find(isPlainLabel) ?? labels[0];
}

function headingFor([kind, other]: ReadonlySet<Kind>): string {
  return other ? CATCH_ALL_TITLE : `${kind}s`;
}

/** Whatever is marked and is no decision is a lesson. */
export function kindOf(label: string): Kind {
  return label === "Decision" ? label : "Lesson";
}

function kindNamedBy(name: string): Kind | undefined {
  const label = headingLabel(name);
  return label && isPlainLabel(name) && !/\d/.test(name) && fold(name) !== fold(CATCH_ALL_TITLE)
    ? kindOf(label)
    : undefined;
}

const logsByKind = perCycle(({ shared }) =>
  groupBy(
    shared.notes.filter(
      ({ type, path, title }) => type === "note" && kindNamedBy(title) && slug(title) === slug(stemOf(path)),
    ),
    ({ title }) => kindNamedBy(title),
  ),
);

/** Whether the startup file names a log for such items that lies outside the brain. A new page would only rival it. */
export function hasLogElsewhere({ kinds }: Batch, { brain }: PhaseContext): boolean {
  const isLog = (path: string): boolean => {
    const kind = kindNamedBy(stemOf(path).replace(/[_-]/g, " "));
    return kind !== undefined && kinds.has(kind) && !brain.notes.has(path) && brain.surroundings.has(path);
  };
  const startup = brain.notes.get(brain.layout.startup?.path ?? "");
  return notePathsIn(startup?.text ?? "").some(isLog);
}

/** Where the owner already keeps items of this kind: a page that is named for them, or a section of the startup file. */
export function ownLog(
  { source, kinds, binds, claims }: Omit<Batch, "subject">,
  context: PhaseContext,
): Destination | undefined {
  const { brain, shared } = context;
  const [kind] = kinds;
  const named = (kind && kinds.size === 1 ? (LOGS[kind] ?? []) : []).flatMap(
    (name) => shared.note(brain.resolve(name, source.path)?.path ?? "") ?? [],
  );
  // Of several pages with a title such as "Technical lessons learned", each belongs to its own folder.
  const titled = kinds.size === 1 ? logsByKind(context).get(kind) : undefined;
  const pages = titled?.length === 1 ? [...named, ...titled] : named;
  // A `lessons.md` whose title names a subject is the log of that subject alone.
  const page = pages.find(
    (each) =>
      ["note", "knowledge"].includes(each.type) &&
      isPlainLabel(each.title.replace(/^TIL$/i, "")) &&
      !isSetAside(each) &&
      canFile(each, context) &&
      isBeside(each, source, context),
  );
  if (page) return into(page, sectionFor(page, kinds) ?? headingFor(kinds));

  const { path = "", characters = 0 } = brain.layout.startup ?? {};
  const startup = binds && keepsLists(context) ? shared.note(path) : undefined;
  const section = startup && canFile(startup, context) && sectionFor(startup, kinds);
  if (!section) return undefined;
  const waiting = pendingOperations(context, "claims").flatMap((each) => (each.path === path ? each.claims : []));
  const gain = [...waiting, ...claims].reduce((sum, { text }) => sum + text.length, 0);
  return gain <= STARTUP_GAIN && startup.text.length + gain <= characters / 2 ? into(startup, section) : undefined;
}
