import { stemOf } from "../../brain/names";
import { filesOf } from "../../review/proposal";
import { asTitle } from "../knowledge/topics";
import type { PhaseContext } from "../phase";

/** A title and a path that no note or pending proposal answers to. `suffix` is added where the subject is taken. */
export function vacancyFor(
  subject: string,
  suffix: string,
  topic: string,
  { brain, queue }: Pick<PhaseContext, "brain" | "queue">,
): { readonly title: string; readonly path: string } {
  const pending = new Set([...queue.pending.values()].flatMap(filesOf).map(stemOf));
  // Short enough that the suffix survives in the file's name.
  const stem = asTitle(subject).slice(0, 50).trim();
  for (let attempt = 0; ; attempt++) {
    const title = attempt === 0 ? asTitle(subject) : `${stem} ${suffix}${attempt > 1 ? ` ${attempt}` : ""}`;
    const path = brain.layout.knowledgePath({ title, topic, wanted: false });
    const isTaken = pending.has(stemOf(path)) || brain.resolve(title, path) || brain.resolve(stemOf(path), path);
    if (!isTaken || attempt > 20) return { title, path };
  }
}
