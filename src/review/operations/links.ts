/** The operations that add a link to a note's body, or mend one. Each is spelled when it is rendered. */

import * as z from "zod";
import { Conflict } from "../../base";
import { parseNote } from "../../brain/notes/parse-note";
import { lineEndOf, withLineEnds, withoutCode, withRelated } from "../../markdown";
import { define, type Effects, notePath } from "./definition";

/** Links a note to a related one in its body, since most tools see no link in frontmatter. */
const relate = define({
  schema: z.object({ op: z.literal("relate"), path: notePath, to: notePath }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: true, removes: "nothing" }),
  texts: (): string[] => [],
  render({ path, to }, files): void {
    const { brain } = files;
    const other = brain.notes.get(to);
    if (!other) throw new Conflict(`${to} is gone`);
    files.edit(path, ({ text, layout }) => {
      const { bodyStart, references } = parseNote(path, { text, editable: true }, layout);
      const links = references.filter(({ role }) => role === "link");
      if (links.some(({ target, isPath }) => brain.resolve(target, path, isPath)?.path === to)) return text;
      const link = layout.link(other, path, brain);
      const { lead, isOneToALine } = layout.related;
      const eol = lineEndOf(text);
      const header = text.slice(0, bodyStart).replace(/(?<=[^\n\uFEFF])$/, eol);
      const body = withRelated(text.slice(bodyStart), lead, link, isOneToALine);
      const edited = header + (text.includes("\n", bodyStart) ? body : withLineEnds(body, eol));
      if (!withoutCode(parseNote(path, { text: edited, editable: true }, layout).text.slice(bodyStart)).includes(link))
        throw new Conflict(`${path} ends in code or a comment that is not closed, where a link would not be seen`);
      return edited;
    });
  },
});

export const LINK_OPERATIONS = [relate];
