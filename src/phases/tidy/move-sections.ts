import { slug } from "../../base/names";
import { markdownLink } from "../../brain/layouts/plain";
import { entriesOf } from "../../brain/notes/entries";
import { overrun } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { asTitle, canTakeClaims } from "../knowledge/topics";
import { busyIn, leaving } from "../shared/passages";
import type { PhaseContext } from "../shared/phase";

/** A shorter section would save little more than its pointer takes. */
const LEAST_SECTION = 300;

/** Keeps a free-form startup file small: its largest sections move to topic files, and leave a link behind. */
export async function moveSections(note: Note, context: PhaseContext): Promise<number> {
  const { brain, settings, queue } = context;
  const { path } = note;
  const { startup } = brain.layout;
  const fault = startup && overrun(note.text, startup);
  if (fault) context.remark(`Warning: ${path} ${fault}.`);
  const budget = Math.min(settings.startupCharacters, startup?.characters ?? Number.POSITIVE_INFINITY);
  let excess = note.text.length - [...leaving(path, context)].join("").length - budget;
  if (excess <= 0) return 0;
  if (!context.shared.has(note)) {
    context.remark(`${path} is private, so none of it moves to a file that is not.`);
    return 0;
  }

  const isBusy = busyIn(path, context);
  const sections = entriesOf(note, brain.layout)
    .map(({ title, body }) => ({ title: asTitle(title), body: body.replace(/^\s*\n/, "") }))
    .filter(({ body }) => body.length >= LEAST_SECTION && !isBusy(body))
    .sort((a, b) => b.body.length - a.body.length);
  let proposed = 0;
  for (const { title, body } of sections) {
    if (excess <= 0) break;
    const named = [...brain.notes.values()].find(
      (each) => each !== note && canTakeClaims(each) && slug(each.title) === slug(title),
    );
    const to = named?.path ?? brain.layout.knowledgePath({ title, topic: title, wanted: false });
    if (queue.holds(to)) continue;
    const pointer = `See ${markdownLink({ ...note, path: to, title }, path)}.`;
    const passage = body.startsWith(pointer) ? body.slice(pointer.length).replace(/^\s*\n/, "") : body;
    const { status } = await context.propose({
      kind: "archive",
      about: slug(title),
      title: `Move the detail on “${title}” to ${to}`,
      reason: `${path} is loaded into every session, and is over ${budget} characters. The heading stays, with a link.`,
      targets: [path],
      operations: [
        { op: "transfer", path, to, passages: [passage], gap: "\n\n", opening: `# ${title}\n`, pointer, rebase: true },
      ],
    });
    if (status !== "refused") excess -= passage.length - pointer.length;
    if (status === "queued") proposed++;
  }
  if (excess > 0) context.remark(`${path} stays over ${budget} characters. Only what stands under a heading can move.`);
  return proposed;
}
