/** The brain's own guidance file: what the person wants of every prompt. */
import type { Description, Layout, NoteFacts } from "../../brain/layouts/layout";
import { bodyOf } from "../../brain/note";
import type { PhaseContext } from "../phase";
import { isPrivate } from "../privacy";
import type { Settings } from "../settings";

export function guidancePath({ guidanceFile }: Settings): string {
  return guidanceFile.replaceAll("\\", "/").replace(/^\.?\//, "");
}

/** Empty where there is none, or it is private. A long one is cut between words, so that no half of a secret is left. */
export function guidanceOf(context: Pick<PhaseContext, "brain" | "settings">): string {
  const note = context.brain.notes.get(guidancePath(context.settings));
  const text = note && !isPrivate(note, context) ? bodyOf(note).trim() : "";
  const most = context.settings.guidanceCharacters;
  if (text.length <= most) return text;
  const start = text.slice(0, most + 1);
  return start.slice(0, start.search(/\s\S*$/)).trimEnd();
}

/** The same layout, to which the guidance file is an index whatever its name: no episode, no task and no orphan. */
export function withGuidanceFile(layout: Layout, settings: Settings): Layout {
  const path = guidancePath(settings);
  return {
    ...layout,
    describe: (note: NoteFacts): Description =>
      note.path === path ? { ...layout.describe(note), type: "index" } : layout.describe(note),
  };
}
