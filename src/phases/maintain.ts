import { isTrue } from "../brain/fields";
import { counted } from "../brain/wording";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "./phase";
import { epicFinder, reparentDraft } from "./tasks/parents";

export const maintain: Phase = {
  name: "maintain",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue, settings } = context;
    const namedEpic = epicFinder(context);
    let proposed = 0;
    for (const { path } of context.health.findings.flat_tasks) {
      const task = brain.notes.get(path);
      const epic = task && !queue.holds(path) && !isTrue(task.fields.refile) && namedEpic(task);
      if (!epic || proposed >= settings.maintainChanges) continue;
      const { status } = await context.propose(
        reparentDraft(task, epic, "It has no parent, and its title names this epic.", brain),
      );
      if (status === "queued") proposed++;
    }
    return resultOf(`Proposed ${counted(proposed, "reparent")}.`);
  },
};
