/** The operations that add a link to a note's body, or mend one. Each is spelled when it is rendered. */

import { basename } from "node:path/posix";
import * as z from "zod";
import { Conflict, withoutExtension } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { wikilink } from "../../brain/layouts/plain";
import { addressesOf } from "../../brain/links/astray";
import { Meanings } from "../../brain/links/meanings";
import { parseNote } from "../../brain/notes/parse-note";
import {
  isWikilink,
  lineEndOf,
  pathLike,
  spellWikilink,
  unbracketed,
  withLineEnds,
  withoutCode,
  withRelated,
  withWikilinkName,
  withWordsLinked,
} from "../../markdown";
import { define, type Effects, notePath } from "./definition";

/** Links a note to a related one in its body, since most tools see no link in frontmatter. */
const relate = define({
  schema: z.object({
    op: z.literal("relate"),
    path: notePath,
    to: notePath,
    /** The link is made of these words, which stand so far into this sentence. Otherwise it joins the related notes. */
    at: z.object({ sentence: z.string(), offset: z.number(), words: z.string() }).optional(),
  }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: true, removes: "nothing" }),
  texts: (): string[] => [],
  render({ path, to, at }, files): void {
    const { brain } = files;
    const other = brain.notes.get(to);
    if (!other) throw new Conflict(`${to} is gone`);
    files.edit(path, ({ text, layout }) => {
      const { bodyStart, references } = parseNote(path, { text, editable: true }, layout);
      const links = references.filter(({ role }) => role === "link");
      if (links.some(({ target, isPath }) => brain.resolve(target, path, isPath)?.path === to)) return text;
      const link = (layout.resolves.isGuess && prefersWikilinks(brain) ? wikilink : layout.link)(other, path, brain);
      if (at) {
        const found = text.indexOf(at.sentence, bodyStart);
        if (found < 0) throw new Conflict(`${path} no longer has the sentence that names ${to}`);
        const [start, end] = [found + at.offset, found + at.offset + at.words.length];
        // A tool that links by title may know no labels, and such a link says what the words did.
        const isTitle = isWikilink(link) && unbracketed(link) === other.title;
        return isTitle
          ? text.slice(0, start) + link + text.slice(end)
          : withWordsLinked(text, [start, end], link, layout.labelFirst);
      }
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

/** So many links show a habit. */
const LINKS_SAMPLED = { least: 10, most: 500 };

/** Where no tool is known, the owner's own links say how to write one. */
function prefersWikilinks(brain: Snapshot): boolean {
  let [wikilinks, all] = [0, 0];
  for (const { references } of brain.notes.values()) {
    const links = references.filter(({ role }) => role === "link");
    wikilinks += links.filter(({ isPath }) => !isPath).length;
    all += links.length;
    if (all > LINKS_SAMPLED.most) break;
  }
  return all >= LINKS_SAMPLED.least && wikilinks > 0.75 * all;
}

/** Leads each link, picture, embed or definition whose address is `written` to the note or attachment `to`. */
const readdress = define({
  schema: z.object({
    op: z.literal("readdress"),
    path: notePath,
    written: z.string(),
    isPath: z.boolean(),
    to: notePath,
    /** The old name is what the reader sees, and stays as the link's label. */
    keepsWords: z.boolean().optional(),
  }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "nothing" }),
  texts: (): string[] => [],
  render({ path, written, isPath, to, keepsWords = false }, files): void {
    const { brain } = files;
    if (!brain.notes.has(to) && !brain.surroundings.has(to)) throw new Conflict(`${to} is gone`);
    files.edit(path, ({ text, layout }) => {
      const note = parseNote(path, { text, editable: true }, layout);
      const old = addressesOf(note, layout).filter(
        (each) => each.written === written && isPath !== (each.form === "wikilink"),
      );
      const found = old[0] && new Meanings(brain).leadsTo(old[0], path);
      if (found && found !== to) throw new Conflict(`"${written}" in ${path} leads to ${found} by now`);
      const { labelFirst } = layout;
      const edited = old.reduceRight(
        (whole, address) =>
          isPath
            ? whole.slice(0, address.start) + pathLike(address, to, path) + whole.slice(address.end)
            : withWikilinkName(whole, address, nameOf(to, written, path, brain), { keepsWords, labelFirst }),
        text,
      );
      if (layout.readHeader(edited).state !== note.frontmatter)
        throw new Conflict(`The link cannot be mended without breaking the frontmatter of ${path}`);
      return edited;
    });
  },
});

export const LINK_OPERATIONS = [relate, readdress];

/** How a wikilink names a file: by its path if the old one did, and otherwise as the layout would. */
function nameOf(to: string, old: string, from: string, brain: Snapshot): string {
  const { layout, notes, surroundings } = brain;
  const note = notes.get(to);
  const usual = note && [layout.link(note, from, brain), wikilink(note, from, brain)].find(isWikilink);
  const namesakes = (): string[] => [...surroundings.attachments].filter((each) => basename(each) === basename(to));
  const short = note ? usual && unbracketed(usual) : namesakes().length === 1 && basename(to);
  const name = short && !old.includes("/") ? short : note ? withoutExtension(to) : to;
  if (!spellWikilink(name)) throw new Conflict(`A wikilink cannot spell ${to}`);
  return name;
}
