/** A map of content lists the knowledge notes on one subject. Code makes it, from each note's own first words. */

import { clipped, counted, folderOf, oneLine, slug } from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import { endsInBullet, withoutLinks } from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import { type Draft, filesOf } from "../../review/proposal";
import { identicalNotes, notesWhere, standingKnowledge } from "../shared/notes";
import { countQueued } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { observationsIn, proseIn } from "./statements";
import { knowledgeHome, type Place, unusedPlace } from "./topics";

const LONGEST_ANNOTATION = 160;
/** Tags and folders that say what kind of note it is, and not what it is about. */
const NO_SUBJECT =
  /^(knowledge|notes?|pages|general|misc|inbox|archive|drafts?|wip|todo|til|seedling|budding|evergreen|permanent|zettel|references?|insights?|observations?|(type|status)\/.*|[\d\W]+)$/i;

interface Group {
  readonly subject: string;
  /** What relates them, in words that can follow "5 knowledge notes", such as "tagged soil". */
  readonly tie: string;
  readonly project?: Note;
  readonly notes: Note[];
}

/** Proposes maps and additions. A note is offered to a map only once, so one that the owner removes stays out. */
export async function proposeMaps(context: PhaseContext): Promise<void> {
  const { brain, settings, queue, readings } = context;
  const groups = groupsOf(context);
  const maps = groups.length > 0 ? notesWhere(brain, (note) => note.type === "map") : [];
  const listed = new Map(maps.map((map) => [map, new Set(brain.edgesFrom(map.path).map(({ to }) => to))]));
  const queued = countQueued(context);
  for (const group of groups) {
    const existing = mapOf(group, listed);
    const isPending = (map: Note): boolean =>
      [...queue.pending.values()].some((each) => filesOf(each).includes(map.path));
    if (existing && (!existing.editable || queue.holds(existing.path) || isPending(existing))) continue;
    const isFresh = ({ path }: Note): boolean => {
      const offered = readings.marks("map", path);
      return existing
        ? !listed.get(existing)?.has(path) && !offered.map(context.moves.now).includes(existing.path)
        : offered.length === 0;
    };
    const fresh = group.notes.filter(isFresh);
    if (fresh.length < (existing ? 1 : Math.max(settings.mapNotes, group.notes.length / 2))) continue;
    if (queued() >= settings.maps) {
      context.next("Make or update more maps of content.");
      break;
    }
    const { path, title } = existing ?? unusedPlace(`Map of ${group.subject}`, "notes", group.subject, context);
    const notes = existing ? fresh : group.notes;
    const { status, id } = await context.propose(draftOf({ ...group, notes }, { path, title }, existing, context));
    if (status !== "refused") for (const note of notes) readings.record("map", note.path, path, [id]);
  }
}

/** Notes that share a project, a tag or a folder: projects first, then the largest. */
function groupsOf(context: PhaseContext): Group[] {
  const { brain, shared, settings } = context;
  const groups = new Map<string, Group>();
  // The folder in which the layout keeps all knowledge, such as a Dendron vault, is no subject either.
  const home = folderOf(knowledgeHome(brain.layout));
  for (const note of standingKnowledge(context)) {
    const join = (subject: string, tie: string, project?: Note): void => {
      const group = groups.get(tie) ?? { subject, tie, project, notes: [] };
      if (group.notes.at(-1) !== note) group.notes.push(note);
      groups.set(tie, group);
    };
    for (const { to } of brain.edgesFrom(note.path)) {
      const project = shared.note(to ?? "");
      if (project?.type === "project") join(project.title, `for ${project.path}`, project);
    }
    for (const tag of note.tags)
      if (!NO_SUBJECT.test(tag)) join(tag.replace(/[-_/]/g, " "), `tagged ${tag.toLowerCase()}`);
    const folder = folderOf(note.path);
    const name = folder.split("/").at(-2) ?? "";
    if (!home.startsWith(folder) && !NO_SUBJECT.test(name)) join(name.replace(/[-_]/g, " "), `in ${folder}`);
  }
  const sized = [...groups.values()].filter(
    ({ notes }) => notes.length >= settings.mapNotes && notes.length <= settings.mapLargest,
  );
  // Private notes are left out, since a model may read the map. So are copies, which `prune` is about to merge.
  const copies = new Set(identicalNotes([...new Set(sized.flatMap(({ notes }) => notes))]).flat());
  return sized
    .map((group) => ({ ...group, notes: shared.only(group.notes).filter((note) => !copies.has(note)) }))
    .filter(({ notes }) => notes.length >= settings.mapNotes)
    .sort((a, b) => Number(!a.project) - Number(!b.project) || b.notes.length - a.notes.length);
}

/** The map that is named for the subject, else the one that lists most of the group, if that is half. */
function mapOf(group: Group, listed: ReadonlyMap<Note, ReadonlySet<string | undefined>>): Note | undefined {
  const subjectOf = (title: string): string => slug(title.replace(/\b(map( of content)?( of| for)?|moc)\b/gi, ""));
  let best: { map?: Note; count: number } = { count: group.notes.length / 2 - 0.5 };
  for (const [map, paths] of listed) {
    if (subjectOf(map.title) === subjectOf(group.subject)) return map;
    const count = group.notes.filter(({ path }) => paths.has(path)).length;
    if (count > best.count) best = { map, count };
  }
  return best.map;
}

function draftOf(group: Group, { path, title }: Place, existing: Note | undefined, context: PhaseContext): Draft {
  const { notes, tie, project } = group;
  const { brain, today } = context;
  const { layout } = brain;
  const entries = notes.toSorted((a, b) => a.title.localeCompare(b.title)).map((note) => entryOf(note, path, brain));
  const list = entries.map(({ line }) => `${line}\n`).join("");
  const lead = project ? `Knowledge for ${layout.link(project, path, brain)}.\n\n` : "";
  const text = existing
    ? `${endsInBullet(existing.text) ? "" : "\n"}${list}`
    : `${layout.blankNote({ path, title, type: "moc", date: today })}\n${lead}${list}`;
  return {
    kind: "map",
    title: existing ? `Add ${counted(notes.length, "note")} to “${title}”` : `New map “${title}”`,
    reason: `${counted(notes.length, "knowledge note")} ${tie}. Each annotation is its note's own words.`,
    about: path,
    targets: notes.map((note) => note.path),
    evidence: entries.flatMap(({ evidence }) => evidence ?? []),
    operations: [{ op: existing ? "append" : "create", path, text }],
  };
}

function entryOf(note: Note, from: string, brain: Snapshot): { line: string; evidence?: Evidence } {
  const link = brain.layout.link(note, from, brain);
  const first = proseIn(note, brain)[0] ?? observationsIn(note, brain)[0];
  if (!first) return { line: `- ${link}` };
  const quote = (first.written.quote === first.says ? first.says.split("\n")[0] : first.says) ?? first.says;
  const words = clipped(oneLine(withoutLinks(quote, brain.layout.labelFirst)), LONGEST_ANNOTATION);
  const start = note.text.indexOf(quote) - note.bodyStart;
  return { line: `- ${link} — ${words}`, evidence: { source: note.path, origin: "note", quote, start } };
}
