import * as z from "zod";
import { folderOf } from "../../base/names";
import type { Note } from "../../brain/notes/note";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { closing, openWork, quotationOf, set } from "../shared/changes";
import { type Admission, type Phase, type PhaseContext, type PhaseResult, resultOf, tally } from "../shared/phase";
import { askAbout, type Member, wasAsked } from "../shared/questions";
import { ANSWER_RULES, type Brief, type Case, isJudged, judgeCases, sharedDeadline } from "./judging";
import { type Misfiling, misfiling } from "./misfiling";
import { PendingGraph } from "./pending-graph";

export type Classification = "unsure" | "task" | "memory" | "archive";

export const MISFILED: Brief<Classification> = {
  by: "misfiled",
  verdicts: ["unsure", "task", "memory", "archive"],
  system: `You look after a person's task list. Each case holds a note that is filed as an open task but may not be one. Decide what it is.

- "task": someone could act on it. A clear title is enough, a reported fault asks to be fixed, and age alone is no reason to drop it.
- "memory": there is nothing to do, but it holds a fact, a contact or a preference that is worth keeping.
- "archive": there is nothing to do and nothing to keep, such as a notice whose date has passed, or a fragment that no longer says what was meant.
- "unsure": only the person can tell.

${ANSWER_RULES}`,
};

const ASKED = "not-tasks";

export const misfiled: Phase = {
  name: "misfiled",
  section: "Pruned",
  lightest: "nap",
  focus: /misfil|\btasks? only|graph/,
  needs: "tasks",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue, settings, notebook } = context;
    const [did, isLate, graph] = [tally(context), sharedDeadline(context), new PendingGraph(context)];
    // What the model could not tell, kept until a question has room for it.
    const unsure = new Set(z.array(z.string()).safeParse(notebook.get(ASKED)).data);
    const members: Member[] = [];
    const cases: Case<Classification>[] = [];
    let room = settings.misfiledTasks;
    for (const task of openWork(brain)) {
      const found = graph.isFree(task) && !graph.isPointedAt(task) && !graph.isMoving(task) && misfiling(task, context);
      if (!found || wasAsked(ASKED, task, context)) continue;
      const draft = (change: Choice): Draft => ({ ...change, targets: [task.path], holds: [task.path] });
      const archive = (reason: string): Choice => closing("archive", task, reason, context);
      const memory = (reason: string): Choice => asMemory(task, found, reason, context);
      const member = { note: task, choices: (): Choice[] => [memory(found.reason), archive(found.reason)] };
      if (queue.isKnown(draft(archive(""))) || queue.isKnown(draft(memory("")))) continue;
      if (isJudged(MISFILED.by, { notes: [task] }, context)) {
        if (unsure.has(task.path)) members.push(member);
        continue;
      }
      if (room === 0 || isLate()) {
        context.next("misfiled: more tasks wait to be looked at.");
        break;
      }
      // With no model a doubtful one costs only a line in a question, and must not crowd out the rest.
      if (context.judge || found.sign !== "factual") room--;
      if (found.sign === "email") {
        await graph.propose({ ...draft(archive(found.reason)), obvious: true });
        continue;
      }
      cases.push({
        notes: [task],

        async settle(given): Promise<Admission[]> {
          const verdict =
            given?.verdict ?? (found.sign === "sparse" ? "archive" : found.sign === "declared" ? "memory" : "unsure");
          const reason = given?.reason || found.reason;
          if (verdict === "unsure") members.push(member);
          if (verdict === "unsure" && context.judge) notebook.set(ASKED, [...unsure.add(task.path)]);
          if (verdict === "unsure" || verdict === "task") return [];
          return [await graph.propose(draft(verdict === "memory" ? memory(reason) : archive(reason)))];
        },
      });
    }
    const setbacks = await judgeCases(context, MISFILED, cases, isLate);
    await askAbout(
      {
        by: ASKED,
        members: members.slice(0, settings.misfiledTasks),
        title: (count) => (count === 1 ? "Is this really a task?" : `Are these ${count} notes really tasks?`),
        reason: "Filed as tasks, but with nothing in them to do:",
      },
      context,
    );
    return resultOf(did(), setbacks);
  },
};

/** Out of a folder of tasks and into `memories` beside it, unless a link or its privacy rests on where it is. */
function asMemory(task: Note, { quote }: Misfiling, reason: string, context: PhaseContext): Choice {
  const { brain } = context;
  const to = task.path.replace(/(^|\/)(tasks|todos?|drafts)\//i, "$1memories/");
  const isPinned =
    !context.shared.mayCarry(task, { ...task, path: to }) ||
    brain.edgesTo(task.path).some(({ reference }) => reference.target.includes("/")) ||
    brain.edgesFrom(task.path).some(({ reference }) => reference.target.startsWith("./"));
  const moves = folderOf(to) !== folderOf(task.path) && !isPinned && !brain.notes.has(to);
  const move: Operation[] = moves ? [{ op: "move", path: task.path, to }] : [];
  const filed = moves ? { ...task, path: to } : task;
  return {
    kind: "reclassify",
    title: `Keep “${task.title}” as a memory`,
    reason,
    evidence: quotationOf(task, quote),
    operations: [...move, set(filed, "type", "memory")],
  };
}
