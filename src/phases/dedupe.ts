import { fold } from "../brain/names";
import { isOpen, isWork, type Note } from "../brain/note";
import { counted } from "../brain/wording";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "./phase";
import { mergeDraft } from "./tasks/merge";
import { bodyWords, canEdit } from "./tasks/operations";

export const dedupe: Phase = {
  name: "dedupe",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue, settings } = context;
    const byTitle = new Map<string, Note[]>();
    for (const note of brain.notes.values()) {
      if (!isWork(note) || !isOpen(note) || !canEdit(note) || queue.holds(note.path)) continue;
      const title = `${note.type} ${fold(note.title)
        .replace(/\s+/g, " ")
        .replace(/[ .!?。]+$/, "")}`;
      byTitle.set(title, [...(byTitle.get(title) ?? []), note]);
    }
    let proposed = 0;
    for (const notes of byTitle.values()) {
      const same: Note[] = [];
      for (const note of notes) if (same.every((other) => isObvious(note, other, settings.sameBody))) same.push(note);
      if (same.length < 2 || proposed >= settings.merges) continue;
      const { status } = await context.propose(
        mergeDraft(same, "The titles are the same, and the bodies do not differ.", brain),
      );
      if (status === "queued") proposed++;
    }
    return resultOf(`Proposed ${counted(proposed, "merge")}.`);
  },
};

function isObvious(a: Note, b: Note, sameBody: number): boolean {
  if (a.due && b.due && a.due !== b.due) return false;
  const [ours, theirs] = [new Set(bodyWords(a)), new Set(bodyWords(b))];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return ours.size === 0 || theirs.size === 0 || shared >= sameBody * Math.max(ours.size, theirs.size);
}
