/** A lead is a passage of a later note, commit, message or event that mentions an old task. It may show it done. */

import { compareDays, daysBetween, fold, isSince, stemOf } from "../../base";
import { isConflictCopy, isRecord, isWork, type Note } from "../../brain/notes/note";
import { commitName, quotableBody } from "../../brain/sources";
import type { Commit } from "../../git/history";
import { sentencesOf, withoutWholeLinks } from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import { coverage, termSet } from "../../search";
import type { MailItem } from "../shared/outside";
import type { PhaseContext } from "../shared/phase";
import { wordsOf } from "./bodies";
import { readSign, type Sign } from "./completion-signs";

const NOTES_READ = 8;
/** A finished task tells of its own work, and so seldom shows that another is done. */
const TASKS_READ = 4;

const LEADS_KEPT = 6;
const LONGEST_PASSAGE = 600;
/** The share of a title's terms that a passage needs in order to mention the task, and to be surely about it. */
const MENTIONS = 0.5;
const IS_ABOUT = 0.8;
/** The share of such a passage's terms that must be the title's. */
const DENSITY = 0.25;
/** The most words that may stand beside a task's name, for "done" among them to be about that task. */
const TERSE = 10;
/** With no more terms than this beside a task's name, as in "chore: mark TASK-7 done", a commit has no matter of its own. */
const BARE_COMMIT = 3;
/** A commit with one of these words probably edits the task list, and says nothing of the work. */
const BOOKKEEPING = /\b(tasks?|todos?|notes?|plans?|backlog|capture|ticket|issue|draft|sync)\b/i;

export interface Lead {
  readonly evidence: Evidence;
  readonly sign: Sign;
  /** It names the task by id or link, not merely by its words. */
  readonly named: boolean;
  /** The share of the title's terms that it has. */
  readonly share: number;
}

interface Log {
  /** The repository's name. The brain's own has none. */
  readonly name?: string;
  readonly commits: readonly Commit[];
}

type LeadFinder = (task: Note, items: readonly MailItem[]) => Lead[];

/** Gives a way to find a task's leads, the strongest first. */
export function leadFinder(logs: readonly Log[], context: PhaseContext): LeadFinder {
  const { brain, today } = context;
  const commits = logs.flatMap(({ name, commits }) =>
    commits
      .filter(({ message }) => !/sleep[- ]cycle/i.test(message))
      .map((commit) => ({ ...commit, name, folded: fold(commit.message), terms: termSet(commit.message) })),
  );
  return (task: Note, items: readonly MailItem[]): Lead[] => {
    const since = brain.roughDay(task, "created");
    const wanted = termSet(task.title);
    const names = [...task.identifiers, stemOf(task.path)]
      .map(fold)
      .filter((name) => /^(?=.*\d)(?=.*[a-z]).{4,}$|-.+-/.test(name))
      // An id that several notes hold may mean any of them.
      .filter((name) => brain.holdersOf(name).length <= 1);
    const mayMention = (held: ReadonlySet<string>, folded: string): boolean =>
      coverage(wanted, held) >= MENTIONS || names.some((name) => folded.includes(name));
    const leads: Lead[] = [];
    const read = (
      text: string,
      place: Omit<Evidence, "quote" | "start">,
      isDeed: boolean,
      links: number[] = [],
    ): void => {
      for (const [start, end] of passagesOf(text)) {
        const quote = text.slice(start, end);
        const named = links.some((at) => at >= start && at < end) || names.some((name) => hasName(fold(quote), name));
        const words = termSet(quote);
        const share = coverage(wanted, words);
        if (!named && (share < MENTIONS || share * wanted.size < Math.min(2, wanted.size))) continue;
        const restates = share >= IS_ABOUT && wanted.size > 1 && wanted.size >= DENSITY * words.size;
        // Another task's body tells of its own work, in much the same words.
        const source = brain.notes.get(place.source);
        const isOfOtherWork = source !== undefined && isWork(source);
        const isAbout =
          !isOfOtherWork &&
          ((named && (isTerse(quote) || closes(fold(quote), names))) || (restates && hasFigures(quote, task.title)));
        const sign = isAbout ? readSign(quote, task.title, isDeed && start === 0 && share >= IS_ABOUT) : "none";
        leads.push({ evidence: { ...place, quote, start }, sign, named, share });
      }
    };

    // A link by a bare name that other notes have too, such as "request", may mean any of them.
    const stem = fold(stemOf(task.path));
    const hasNamesake = brain.namesakesOf(task.path).length > 1;
    for (const note of laterNotes(task, context)) {
      const links = brain
        .edgesFrom(note.path)
        .flatMap(({ to, reference: { start, target } }) =>
          to === task.path && start !== undefined && !(fold(target) === stem && hasNamesake)
            ? [start - note.bodyStart]
            : [],
        );
      read(quotableBody(note), { source: note.path, origin: "note", date: brain.dateOf(note) }, false, links);
    }
    for (const { hash, date, message, name, folded, terms: held } of commits) {
      if (!isSince(date, since) || !mayMention(held, folded)) continue;
      if (isOfAnotherMatter(folded, names, wanted)) continue;
      const isDeed =
        name !== undefined ||
        (daysBetween(since, date) > 0 && date !== brain.modified(task) && !BOOKKEEPING.test(message));
      read(message, { source: commitName(hash, name), origin: "external", date }, isDeed);
    }
    for (const { origin, text, date } of items) {
      if (date && (!isSince(date, since) || date > today)) continue;
      const source = `${origin === "mail" ? "Message" : "Calendar event"}${date ? ` of ${date}` : ""}`;
      const tookPlace =
        origin === "calendar" && date !== undefined && !/cancel|declin|remind|deadline|\bdue\b/i.test(text);
      const isMeeting = /^(meet|attend|call|visit|hold|host|present|interview|give)/i.test(task.title);
      read(text, { source, origin: "external", date }, tookPlace && isMeeting);
    }
    const weight = ({ sign, named, share }: Lead): number =>
      ({ done: 4, undone: 2, none: 0 })[sign] + Number(named) + share;
    return leads
      .sort((a, b) => weight(b) - weight(a) || compareDays(b.evidence.date, a.evidence.date))
      .filter((lead, at) => at < LEADS_KEPT || lead.sign === "undone");
  };
}

/** The lead that shows completion, unless something as late or later says otherwise. */
export function proofIn(leads: readonly Lead[]): Lead | undefined {
  const isContradicted = ({ evidence }: Lead): boolean =>
    leads.some((other) => other.sign === "undone" && (other.evidence.date ?? "") >= (evidence.date ?? ""));
  return leads.find((lead) => lead.sign === "done" && !isContradicted(lead));
}

function laterNotes(task: Note, context: PhaseContext): Note[] {
  const { brain, today } = context;
  const since = brain.roughDay(task, "created");
  const isLater = (path: string): boolean => {
    const note = brain.notes.get(path);
    if (!note || !isRecord(note) || isConflictCopy(note, brain)) return false;
    return isSince(brain.roughDay(note, "ended"), since) && (note.date ?? today) <= today;
  };
  const linking = brain
    .edgesTo(task.path)
    .map(({ from }) => from)
    .filter(isLater);
  const query = `${task.title} ${task.id ?? ""}`;
  // Only a model can read in a finished task that another is done. It shows all the same that a deadline was not forgotten.
  const readsTasks = context.judge !== undefined || task.due !== undefined;
  const found = [
    ...context.index("logs").search(query, NOTES_READ, isLater),
    ...(readsTasks
      ? context.index("work").similar({ key: task.path, title: query, body: "" }, TASKS_READ, isLater)
      : []),
  ];

  return [...new Set([...linking, ...found.map(({ key }) => key)])].flatMap((path) => brain.notes.get(path) ?? []);
}

/** Sentences, with each line of a list apart and the lines of a wrapped sentence together. */
function passagesOf(text: string): (readonly [number, number])[] {
  return Array.from(text.matchAll(/\S.*(?:\r?\n[ \t]*\p{Ll}.*){0,10}/gu))
    .flatMap(({ index, 0: line }) => sentencesOf(text, [index, index + line.trimEnd().length]))
    .filter(([start, end]) => end - start <= LONGEST_PASSAGE);
}

/** Whether a word for "done" in it can only be about the task that it names. */
function isTerse(quote: string): boolean {
  const rest = withoutWholeLinks(quote);
  return wordsOf(rest).length <= TERSE && !/[,;]|\b(and|then|but|see|after|for)\b/i.test(rest);
}

/** Whether a commit shares no word with a task's title, and tells of something else. Numbers are given out again, and mistyped. */
function isOfAnotherMatter(message: string, names: readonly string[], title: ReadonlySet<string>): boolean {
  const rest = termSet(names.reduce((text, name) => text.replaceAll(name, " "), message));
  return coverage(title, rest) === 0 && rest.size > BARE_COMMIT && !closes(message, names);
}

function closes(text: string, names: readonly string[]): boolean {
  return ["closes", "fixes", "resolves"].some((verb) => names.some((name) => hasName(text, `${verb} ${name}`)));
}

/** Whether a text has a name as a whole: "task-1" is not in "task-12" or "task-1.2". */
function hasName(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    if (!/\w/.test(text[at - 1] ?? "") && !/^(\w|\.\d)/.test(text.slice(at + name.length))) return true;
  return false;
}

function hasFigures(quote: string, title: string): boolean {
  const held = new Set(wordsOf(quote));
  return wordsOf(title).every((word) => !/\d/.test(word) || held.has(word));
}
