/** The operations that list a note in its layout's index, and that take it out again. */

import * as z from "zod";
import { indexLines, isInHub } from "../../brain/listings";
import { indexFiles } from "../../brain/notes/layout";
import { overrun } from "../../brain/notes/memory";
import { parseNote } from "../../brain/notes/parse-note";
import { asksForPrivacy } from "../../brain/notes/private-mark";
import { define, type Effects, notePath, type WorkingFiles } from "./definition";
import { setField } from "./field-edit";
import { hookFrom, hookOf, isEntryOf, mentions, withoutNote } from "./index-lines";
import { withEntryFor } from "./index-places";
import { retraction } from "./retraction";
import { descriptionIn, isSummaryOf } from "./summaries";

/** Lists `note`, unless it is listed or private. A line that does not fit is left for the `index` phase to place. */
export const enter = define({
  schema: z.object({
    op: z.literal("enter"),
    path: notePath,
    note: notePath,
    title: z.string().optional(),
    /** The statement that replaces one which has just been superseded in `note`. */
    holds: z.string().optional(),
    /** A line that is there is brought up to date, and none is added. */
    onlyUpdate: z.boolean().optional(),
  }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: ({ title = "", holds = "" }): string[] => [title, holds],
  render({ path, note: listed, title, holds, onlyUpdate }, files): void {
    const { layout } = files.brain;
    updateSummaries(path, listed, holds, files);
    if (onlyUpdate || isInHub(listed, files.brain)) return;
    const [file, text] = [files.open(path), files.open(listed).after];
    const indexes = layout.index ? indexFiles(layout) : [path];
    if (text === undefined || indexes.some((each) => mentions(files.open(each).after ?? "", each, listed))) return;
    const note = parseNote(listed, { text, editable: true }, layout);
    if (asksForPrivacy(note)) return;
    const edited = withEntryFor(file.after ?? "", path, note, files.brain, title);
    if (layout.startup?.path !== path || !overrun(edited, layout.startup)) file.after = edited;
  },
});

export const strike = define({
  schema: z.object({ op: z.literal("strike"), path: notePath, note: notePath }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: (): string[] => [],
  render({ path, note }, files): void {
    const file = files.open(path);
    file.after &&= withoutNote(file.after, path, note, files.brain);
  },
});

/** Keeps a note's description and its line in `path` true, once the note has been corrected or has a later fact. */
function updateSummaries(path: string, note: string, holds: string | undefined, files: WorkingFiles): void {
  const { layout } = files.brain;
  const [listing, memory] = [files.open(path), files.open(note)];
  if (!memory.before || memory.after === undefined || memory.after === memory.before.text) return;
  const mend = retraction(memory.before.text, memory.after, layout, holds) ?? ((summary: string): string => summary);
  const [former, description] = [descriptionIn(memory.before.text, layout), descriptionIn(memory.after, layout)];
  if (description && mend(description) !== description)
    memory.after = setField({ path: note, text: memory.after, layout }, "description", mend(description));
  listing.after &&= indexLines(listing.after)
    .map((line) => {
      if (!isEntryOf(line, path, note)) return line.text;
      const hook = hookOf(line);
      const follows = former && description && description !== former && isSummaryOf(hook, hookFrom(former));
      const at = line.text.lastIndexOf(hook);
      return (
        line.text.slice(0, at) + (follows ? hookFrom(description) : mend(hook)) + line.text.slice(at + hook.length)
      );
    })
    .join("");
}
