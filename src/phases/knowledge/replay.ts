/**
 * The `replay` phase looks over what changed since the last cycle, and ranks the subjects in it by how much they
 * deserve to become knowledge. The unread episodes on the best subjects are read first. It proposes nothing.
 */

import * as z from "zod";
import { addDays, clipped, counted, isSince, oneLine } from "../../base";
import { isConflictCopy, isEpisode, type Note } from "../../brain/notes/note";
import { quotableBody } from "../../brain/sources";
import { isHeading, withoutLinks } from "../../markdown";
import { type Line, LineIndex, recurringPhrases, termSet, terms, type Vocabulary } from "../../search";
import { type Phase, type PhaseContext, type PhaseResult, storedList } from "../shared/phase";
import { summariesOf } from "../shared/transcripts";
import { type Episode, unreadEpisodes } from "./episodes";

const SUBJECTS_SHOWN = 5;
const EPISODES_SHOWN = 3;

const SCANNED_CHARACTERS = 8000;
const FOUND_PER_SEARCH = 10;

export const replay: Phase = {
  name: "replay",
  section: "Slept on",
  lightest: "nap",
  focus: /replay|knowledge/,
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { since, changed, subjects, episodes } = await replayOf(unreadEpisodes(context), context);
    if (changed.notes + changed.sessions + changed.commits + episodes.length === 0)
      return { status: "skipped", reason: `Nothing has changed since ${since}, and no episode is unread.` };
    for (const [index, subject] of subjects.slice(0, SUBJECTS_SHOWN).entries())
      context.remark(`Rank ${index + 1}, ${quoted(subject)}: ${reasonsFor(subject)}.`);
    for (const { note } of episodes.slice(0, EPISODES_SHOWN)) {
      const its = subjects.filter(({ sources }) => sources.some(({ id }) => id === note.path)).slice(0, 2);
      if (its.length > 0) context.remark(`Worth reading first: ${note.path}, for ${its.map(quoted).join(" and ")}.`);
    }
    const counts = `${counted(changed.notes, "changed note")}, ${counted(changed.sessions, "session")} and ${counted(changed.commits, "commit")}`;
    return {
      status: "done",
      reason: `Since ${since}: ${counts}. Ranked ${counted(episodes.length, "unread episode")}.`,
    };
  },
};

function quoted({ name }: Subject): string {
  return `“${clipped(oneLine(name), 60)}”`;
}

function reasonsFor({ searches, independent, mentions, sources }: Subject): string {
  const has = (kind: string): boolean => sources.some((source) => source.kind === kind);
  const reasons = [
    searches > 0 && `searched for ${counted(searches, "time")} with no result`,
    `in ${counted(independent, "independent source")}`,
    counted(mentions, "mention"),
    has("session") && "came up in a session",
    has("commits") && "named in a commit",
  ];
  return reasons.filter(Boolean).join(", ");
}

interface Replay {
  readonly since: string;
  readonly changed: { readonly notes: number; readonly sessions: number; readonly commits: number };
  readonly subjects: readonly Subject[];
  /** The most deserving first; otherwise in the order given. */
  readonly episodes: readonly Episode[];
}

/** Counts what changed, and ranks the subjects and the unread episodes. */
export async function replayOf(unread: readonly Episode[], context: PhaseContext): Promise<Replay> {
  const { brain, settings, scope, today } = context;
  const horizon = addDays(today, -settings.replayDays);
  const since = scope.since ?? context.previous?.day ?? horizon;
  const searches = storedList(context.notebook, "searches", z.object({ query: z.string(), day: z.string() })).flatMap(
    ({ query, day }) => (day >= horizon ? [query] : []),
  );

  // Knowledge notes are left out, since they only repeat their sources.
  const changed = context.shared.notes
    .filter((note) => isEpisode(note) || note.type === "note" || note.type === "project")
    .filter((note) => !isConflictCopy(note, brain))
    .map((note) => ({ note, day: brain.roughDay(note, "modified") }))
    .filter(({ day }) => isSince(day, since))
    .sort((a, b) => b.day - a.day);
  const older = new Set(unread.slice(settings.replaySources).map(({ note }) => note.path));
  const sought = (older.size > 0 ? [...new Set(searches)] : [])
    .flatMap((query) => context.index("notes").search(query, FOUND_PER_SEARCH, (path) => older.has(path)))
    .flatMap(({ key }) => brain.notes.get(key) ?? []);
  const notes = new Set([
    ...[unread, changed].flatMap((list) => list.slice(0, settings.replaySources).map(({ note }) => note)),
    ...sought,
  ]);
  const sessions = (await summariesOf(context)).filter(({ transcript }) => isSince(transcript.began, since));
  const commits = (context.outside.commits() ?? []).filter(
    ({ date, message }) => date >= since && !/^sleep[ -]cycle/i.test(message),
  );

  const log = commits.map(({ message }) => message).join("\n");
  const sources: RankedText[] = [
    ...Array.from(notes, (note) => sourceOf(note, context)),
    ...sessions.map(({ transcript: { id }, summary: { summary, accomplishments, friction } }): RankedText => {
      return { id, kind: "session", names: [], text: [summary, ...accomplishments, ...friction].join("\n") };
    }),
    // Commits describe the notes, so together they are one source.
    { id: "git log", kind: "commits", names: [], text: log.slice(0, SCANNED_CHARACTERS) },
  ];
  const subjects = subjectsOf(sources, searches, context.vocabulary);
  const scores = scoresOf(subjects);
  const score = ({ note }: Episode): number => scores.get(note.path) ?? 0;
  return {
    since,
    changed: { notes: changed.length, sessions: sessions.length, commits: commits.length },
    subjects,
    episodes: unread.toSorted((a, b) => score(b) - score(a)),
  };
}

function sourceOf(note: Note, context: PhaseContext): RankedText {
  const { brain } = context;
  const linked = brain.edgesFrom(note.path).flatMap(({ to, reference }) => {
    const page = brain.notes.get(to ?? "");
    const isNavigation = page?.type === "daily" || page?.type === "index" || brain.layout.readDay(reference.target);
    if (reference.role !== "link" || isNavigation || (page && !context.shared.has(page))) return [];
    return reference.isPath ? (page?.title ?? []) : reference.target;
  });
  const body = withoutLinks(quotableBody(note).slice(0, SCANNED_CHARACTERS), brain.layout.labelFirst);
  return {
    id: note.path,
    kind: "note",
    text: note.type === "daily" ? body : `${note.title}\n${body}`,
    names: [...new Set([...linked, ...note.tags.filter((tag) => !/^(daily|journal|meetings?)$/i.test(tag))])],
  };
}

interface RankedText {
  readonly id: string;
  readonly kind: "note" | "session" | "commits";
  readonly text: string;
  /** The pages and tags that it names. */
  readonly names: readonly string[];
}

interface Subject {
  readonly name: string;
  readonly sources: readonly RankedText[];
  /** The sources that mention it in words of their own. */
  readonly independent: number;
  readonly mentions: number;
  /** Searches for it that found nothing. */
  readonly searches: number;
  readonly score: number;
}

/** Two words become a subject by chance more easily than a link does, so they need more sources and count half. */
const PHRASE_SOURCES = 3;
/** A subject in more sources than both of these is routine, like the command that ends every task. */
const ROUTINE = { sources: 15, share: 0.1 };
/** A search is a person's guess at the wording, so most of its terms are enough. */
const SEARCH_SHARE = 0.6;

/** The subjects, best first. Searches and independent sources count for far more than the number of mentions. */
function subjectsOf(sources: readonly RankedText[], searches: readonly string[], vocabulary: Vocabulary): Subject[] {
  const lines = new LineIndex<RankedText>(vocabulary);
  const texts = sources.map((source) => {
    const headingless = source.text.split("\n").filter((line) => !isHeading(line) || line.includes("["));
    for (const text of headingless) lines.add(text, source);
    for (const name of source.names) if (!source.text.includes(name)) lines.add(`${name} ${source.id}`, source);
    return headingless.join("\n");
  });
  const recurring = recurringPhrases(texts, PHRASE_SOURCES).filter((phrase) => terms(phrase).length === 2);
  const keyOf = (name: string): string => [...termSet(name)].sort().join(" ");
  const searched = searches.map(keyOf);
  const subjects = new Map<string, Subject | undefined>();
  const named = new Set([...searches, ...sources.flatMap(({ names }) => names)]);
  for (const name of [...named, ...recurring]) {
    const key = keyOf(name);
    if (key === "" || subjects.has(key)) continue;
    const count = searched.filter((each) => each === key).length;
    const subject = measured(name, lines.holding(name, count > 0 ? SEARCH_SHARE : 1), count);
    const isRoutine = subject.sources.length > Math.max(ROUTINE.sources, ROUTINE.share * sources.length);
    const deserves = count > 0 ? subject.mentions > 0 : subject.independent > 1 && !isRoutine;
    const score = named.has(name) ? subject.score : subject.score / 2;
    subjects.set(key, deserves ? { ...subject, score } : undefined);
  }
  return [...subjects.values()]
    .flatMap((each) => each ?? [])
    .sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
}

function measured(name: string, lines: readonly Line<RankedText>[], searches: number): Subject {
  const sources: RankedText[] = [];
  let independent = 0;
  let lastCounted: RankedText | undefined;
  for (const { source, isRepeatedLater } of lines) {
    if (source !== sources[sources.length - 1]) sources.push(source);
    // A line that several sources repeat counts for one of them.
    if (isRepeatedLater || source === lastCounted) continue;
    lastCounted = source;
    independent++;
  }
  const score = 3 * Math.log2(Math.max(independent, 1)) + 8 * Math.log2(1 + searches) + Math.min(lines.length, 10) / 10;
  return { name, sources, independent, mentions: lines.length, searches, score };
}

/** Scores by source id. Each further subject weighs a third of the last, so that mere length does not win. */
function scoresOf(subjects: readonly Subject[]): Map<string, number> {
  const scores = new Map<string, number>();
  const weights = new Map<string, number>();
  for (const { sources, score } of subjects) {
    for (const { id } of sources) {
      const weight = weights.get(id) ?? 1;
      scores.set(id, (scores.get(id) ?? 0) + weight * score);
      weights.set(id, weight / 3);
    }
  }
  return scores;
}
