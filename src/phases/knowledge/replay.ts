/**
 * The `replay` phase looks over what changed since the last cycle, and ranks the subjects in it by how much they
 * deserve to become knowledge. The unread episodes on the best subjects are read first. It proposes nothing.
 */

import { addDays, bestFirst, clipped, counted, isSince, oneLine } from "../../base";
import { isConflictCopy, isEpisode, type Note } from "../../brain/notes/note";
import { quotableBody } from "../../brain/sources";
import { withoutLinks } from "../../markdown";
import type { Phase, PhaseContext, PhaseResult } from "../shared/phase";
import { summariesOf } from "../shared/transcripts";
import { type Episode, unreadEpisodes } from "./episodes";
import { type RankedText, type Subject, scoresOf, subjectsOf } from "./replay-subjects";
import { recalledFirst, recalledFrom, recentSearches } from "./sought";
import { isSubjectName, pageFinder } from "./subjects";

const SUBJECTS_SHOWN = 5;
const EPISODES_SHOWN = 3;

const SCANNED_CHARACTERS = 8000;
const FOUND_PER_SEARCH = 10;
/** Words with capitals in the middle of a sentence. Where a page has that name, they are as good as a link to it. */
const PROPER_NAME = /(?<=[a-z,] )[A-Z][\p{L}\d]+(?: [A-Z][\p{L}\d]+){0,2}/gu;

export const replay: Phase = {
  name: "replay",
  section: "Slept on",
  lightest: "nap",
  focus: /replay|knowledge/,
  needs: "upkeep",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { since, changed, subjects, episodes } = await replayOf(unreadEpisodes(context), context);
    if (changed.notes + changed.sessions + changed.commits + episodes.length === 0)
      return { status: "skipped", reason: `Nothing has changed since ${since}, and no episode is unread.` };
    for (const [index, subject] of subjects.slice(0, SUBJECTS_SHOWN).entries())
      context.remark(`Rank ${index + 1}, ${quoted(subject)}: ${reasonsFor(subject)}.`);
    const recalled = recalledFrom(context);
    for (const { note } of episodes.slice(0, EPISODES_SHOWN)) {
      const name = recalled.get(note.path)?.at(-1);
      const its = subjects.filter(({ sources }) => sources.some(({ id }) => id === note.path)).slice(0, 2);
      if (name) context.remark(`Worth reading first: ${note.path}, from which ${quoted({ name })} was recalled.`);
      else if (its.length > 0)
        context.remark(`Worth reading first: ${note.path}, for ${its.map(quoted).join(" and ")}.`);
    }
    const counts = `${counted(changed.notes, "changed note")}, ${counted(changed.sessions, "session")} and ${counted(changed.commits, "commit")}`;
    return {
      status: "done",
      reason: `Since ${since}: ${counts}. Ranked ${counted(episodes.length, "unread episode")}.`,
    };
  },
};

function quoted({ name }: Pick<Subject, "name">): string {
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
  const since = scope.since ?? context.previous?.day ?? addDays(today, -settings.replayDays);
  const searches = recentSearches(context).flatMap(({ query, sources }) => (sources ? [] : query));

  // Knowledge notes are left out, since they only repeat their sources.
  const changed = context.shared.notes
    .filter((note) => isEpisode(note) || note.type === "note" || note.type === "project")
    .filter((note) => !isConflictCopy(note, brain))
    .map((note) => ({ note, day: brain.roughDay(note, "modified") }))
    .filter(({ day }) => isSince(day, since))
    .sort((a, b) => b.day - a.day);
  // With no model nothing is read in this order, and the ranking is only for the report.
  const most = context.judge ? settings.replaySources : Math.ceil(settings.replaySources / 6);
  const older = new Set(unread.slice(most).map(({ note }) => note.path));
  const sought = (older.size > 0 ? [...new Set(searches)] : [])
    .flatMap((query) => context.index("notes").search(query, FOUND_PER_SEARCH, (path) => older.has(path)))
    .flatMap(({ key }) => brain.notes.get(key) ?? []);
  const notes = new Set([
    ...[unread, changed].flatMap((list) => list.slice(0, most).map(({ note }) => note)),
    ...sought,
  ]);
  const sessions = (await summariesOf(context)).filter(({ transcript }) => isSince(transcript.began, since));
  const commits = (context.outside.commits() ?? []).filter(
    ({ date, message }) => date >= since && !/^sleep[ -]cycle/i.test(message),
  );

  const pageCalled = pageFinder(context);
  const log = commits.map(({ message }) => message).join("\n");
  const sources: RankedText[] = [
    ...Array.from(notes, (note) => sourceOf(note, pageCalled, context)),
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
    episodes: recalledFirst(bestFirst(unread, score), ({ note }) => note.path, context),
  };
}

function sourceOf(note: Note, pageCalled: ReturnType<typeof pageFinder>, context: PhaseContext): RankedText {
  const { brain } = context;
  const linked = brain.edgesFrom(note.path).flatMap(({ to, reference: { role, target, isPath } }) => {
    const page = brain.notes.get(to ?? "");
    const isNavigation = page && (["daily", "index", "template"].includes(page.type) || !context.shared.has(page));
    if (role !== "link" || isNavigation) return [];
    // An address is no name, so such a page goes by its title.
    return isPath || /[/.]/.test(target) ? (page?.title ?? []) : target;
  });
  const body = withoutLinks(quotableBody(note).slice(0, SCANNED_CHARACTERS), brain.layout.labelFirst);
  const proper = (body.match(PROPER_NAME) ?? []).filter((name) => pageCalled(name, note));
  const tags = note.tags.filter((tag) => !/^(daily|journal|meetings?)$/i.test(tag));
  return {
    id: note.path,
    kind: "note",
    text: note.type === "daily" ? body : `${note.title}\n${body}`,
    names: [...new Set([...linked, ...proper, ...tags])].filter((name) => isSubjectName(name, context)),
  };
}
