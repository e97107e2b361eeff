import { documentOf } from "../brain/documents";
import { isTrue } from "../brain/fields";
import { isOpen, isWork } from "../brain/note";
import { rankParents } from "../brain/ranking/parent-votes";
import { counted } from "../brain/wording";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "./phase";
import { set } from "./tasks/operations";
import { epicFinder, reparentDraft } from "./tasks/parents";

export const refile: Phase = {
  name: "refile",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue } = context;
    const flagged = [...brain.notes.values()].filter(
      (note) => isWork(note) && isTrue(note.fields.refile) && !queue.holds(note.path),
    );
    if (flagged.length === 0) return { status: "skipped", reason: "No task is flagged `refile: true`." };
    const namedEpic = epicFinder(context);
    let proposed = 0;
    for (const task of flagged) {
      const mayBeParent = (path: string): boolean => {
        const note = brain.notes.get(path);
        return note?.type === "epic" && isOpen(note) && note !== brain.parentOf(task.path);
      };
      const [best] = rankParents(
        context.index("work"),
        documentOf(task),
        (path) => brain.parentOf(path)?.path,
        mayBeParent,
      );
      const parent = namedEpic(task) ?? brain.notes.get(best?.key ?? "");
      if (!parent) continue;
      const reason = "It is flagged for refiling, and the tasks most like it are there.";
      if (
        (await context.propose(reparentDraft(task, parent, reason, brain, [set(task, "refile", null)]))).status ===
        "queued"
      )
        proposed++;
    }
    return resultOf(`Proposed ${counted(proposed, "reparent")}.`);
  },
};
