import { daysBetween, parseDay } from "../../base/dates";
import { counted } from "../../base/wording";
import { isKnowledge, isWork, type Note } from "../../brain/notes/note";
import { type FieldValue, firstText, isTrue } from "../../markdown/fields";
import type { Choice } from "../../review/proposal";
import { canEdit, closing, lastChange, openWork, set } from "../shared/changes";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, tally } from "../shared/phase";
import { askAbout, type Member, type QuestionGroup } from "../shared/questions";
import { brokenParents, duplicateIds, loops } from "./graph-faults";
import { isVague } from "./misfiling";
import { parentNamer } from "./named-parents";
import { PendingGraph } from "./pending-graph";

/** The most notes that one choice changes, which keeps its diff readable. */
const CHANGED_AT_ONCE = 100;

export const sweep: Phase = {
  name: "sweep",
  section: "Pruned",
  lightest: "nap",
  focus: /sweep|orphan|vague|stale knowledge|\btasks? only|graph/,
  needs: "tasks",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const [did, graph] = [tally(context), new PendingGraph(context)];
    for (const find of [loops, brokenParents, duplicateIds, orphans, unlinkedKnowledge, vagueTasks]) {
      const group = find(graph);
      const members = group.members.filter(({ note }) => !context.queue.holds(note.path));
      if (members.length > 0) context.remark(group.title(members.length));
      await askAbout({ ...group, members }, context);
    }
    return resultOf(did());
  },
};

function orphans(graph: PendingGraph): QuestionGroup {
  const { brain, health } = graph.context;
  const namedParent = parentNamer(graph);
  const isInHand = (note: Note): boolean =>
    isWork(note) && (isTrue(note.fields.refile) || graph.getsParent(note) || namedParent(note) !== undefined);
  return {
    by: "orphans",
    title: (count) => `${counted(count, "note is", "notes are")} orphaned or under the wrong kind of parent`,
    reason: "An orphan has no link in or out. A task belongs under an epic, not directly under a project or goal.",
    members: [...health.findings.wrong_parent_count, ...health.findings.orphan_count].flatMap(({ path, detail }) => {
      const note = brain.notes.get(path);
      // Where there are no epics, a task that stands alone is normal.
      const isNormal = note?.type === "task" && health.findings.flat_tasks[0]?.normal;
      return !note || isNormal || isInHand(note) ? [] : [{ note, detail: detail ? `under “${detail}”` : "no links" }];
    }),
    forAll: (members) =>
      flagging(
        members.filter(({ note }) => isWork(note)),
        "refile",
        true,
        (count) =>
          `Flag ${count === 1 ? `“${members.find(({ note }) => isWork(note))?.note.title}”` : counted(count, "task")} for refiling`,
      ),
  };
}

function unlinkedKnowledge({ context: { brain, settings, today } }: PendingGraph): QuestionGroup {
  const touched = (note: Note): string => {
    const days = ["last_reviewed", "synthesized"].flatMap((key) => parseDay(firstText(note.fields, key) ?? "") ?? []);
    const stated = days.filter((day) => day !== "ambiguous");
    return (
      [...stated, ...(stated.length > 0 ? [note.modified ?? ""] : [lastChange(note, brain)])].sort().at(-1) ?? today
    );
  };
  const reviewed = (members: readonly Member[]): Choice[] =>
    flagging(
      members,
      "last_reviewed",
      today,
      (count) => `Mark ${count === 1 ? `“${members[0]?.note.title}”` : count} as reviewed`,
    );
  return {
    by: "unlinked-knowledge",
    title: (count) => `${counted(count, "knowledge note is", "knowledge notes are")} old and linked from nowhere`,
    reason: `Untouched for ${settings.unlinkedKnowledgeDays} days or more. Link to what still matters, so that it is found.`,
    members: [...brain.notes.values()]
      .filter(
        (note) =>
          isKnowledge(note) &&
          !note.fields.superseded_by &&
          brain.edgesTo(note.path).every(({ from }) => from === note.path),
      )
      .filter((note) => daysBetween(touched(note), today) >= settings.unlinkedKnowledgeDays)
      .map((note) => ({ note, detail: `last touched on ${touched(note)}` })),
    forAll: reviewed,
  };
}

function vagueTasks({ context }: PendingGraph): QuestionGroup {
  return {
    by: "vague-tasks",
    title: (count) => `${counted(count, "task is", "tasks are")} too vague to act on`,
    reason: "Neither the title nor the body says what to do.",
    members: openWork(context.brain)
      .filter((note) => note.type === "task" && !isTrue(note.fields.needs_triage) && isVague(note, context))
      .filter((note) => context.brain.childrenOf(note.path).length === 0)
      .map((note) => ({ note, choices: (): Choice[] => [closing("archive", note, "Too vague to act on.", context)] })),
    forAll: (members) =>
      flagging(members, "needs_triage", true, (count) => `Flag ${counted(count, "task")} for triage`),
  };
}

function flagging(
  members: readonly Member[],
  key: string,
  value: FieldValue,
  title: (count: number) => string,
): Choice[] {
  const notes = members
    .map(({ note }) => note)
    .filter(canEdit)
    .slice(0, CHANGED_AT_ONCE);
  const operations = notes.map((note) => set(note, key, value));
  const reason = `Sets \`${key}: ${value}\`.`;
  return notes.length === 0
    ? []
    : [{ kind: "reclassify", title: title(notes.length), reason, evidence: [], operations }];
}
