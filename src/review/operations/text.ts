/** The operations on whole files and on plain text. */

import * as z from "zod";
import { Conflict, hashOf, isMergeScaffold } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { wikilink } from "../../brain/layouts/plain";
import type { Note } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { carried } from "../../brain/stray-links";
import {
  anchorOf,
  isDefinition,
  isWikilink,
  lineEndOf,
  repointedDefinition,
  repointedMarkdownLink,
  repointedWikilink,
  unbracketed,
  wikilinkTarget,
  withLineEnds,
  withoutLinks,
} from "../../markdown";
import { define, type Effects, notePath, type WorkingFiles } from "./definition";
import type { NoteText } from "./field-edit";

const create = define({
  schema: z.object({ op: z.literal("create"), path: notePath, text: z.string() }),
  effects: ({ path }): Effects => ({ writes: [path], creates: { note: path }, addsText: true, removes: "nothing" }),
  texts: ({ text }): string[] => [text],
  render: ({ path, text }, files): void => createFile(path, text, files),
});

/** `hash` is of the whole text that was reviewed. */
const remove = define({
  schema: z.object({ op: z.literal("delete"), path: notePath, hash: z.string() }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: false, removes: "note" }),
  texts: (): string[] => [],
  render({ path, hash }, files): void {
    if (hashOf(files.textOf(path)) !== hash) throw new Conflict(`${path} has changed since its removal was proposed`);
    // A merge tool's backup holds conflict markers as a matter of course.
    if (isMergeScaffold(path)) files.resolved.add(path);
    files.open(path).after = undefined;
  },
});

/** Its own relative links are respelled for the new folder. */
const move = define({
  schema: z.object({ op: z.literal("move"), path: notePath, to: notePath }),
  effects: ({ path, to }): Effects => ({ writes: [path, to], creates: { note: to }, addsText: false, removes: "path" }),
  texts: (): string[] => [],
  render({ path, to }, files): void {
    createFile(to, carried(files.textOf(path), path, to, files.brain), files);
    files.open(path).after = undefined;
  },
});

/** `find` must occur exactly once. */
const replace = define({
  schema: z.object({ op: z.literal("replace"), path: notePath, find: z.string().min(1), text: z.string() }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: true, removes: "passage" }),
  texts: ({ text }): string[] => [text],
  render({ path, find, text }, files): void {
    const old = files.textOf(path);
    const eol = lineEndOf(old);
    const sought = old.includes(find) ? find : withLineEnds(find, eol);
    const parts = old.split(sought);
    if (parts.length !== 2)
      throw new Conflict(`${path} has changed in the passage that begins "${sought.trim().slice(0, 40)}"`);
    files.open(path).after = parts.join(withLineEnds(text, eol));
  },
});

const append = define({
  schema: z.object({ op: z.literal("append"), path: notePath, text: z.string() }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: true, removes: "nothing" }),
  texts: ({ text }): string[] => [text],
  render({ path, text }, files): void {
    const old = files.textOf(path);
    files.open(path).after = old + withLineEnds(/(^|\n)$/.test(old) ? text : `\n${text}`, lineEndOf(old));
  },
});

/** Points the body's links to the note `from`, and those to the name `written`, at the note `to`. Labels and anchors stay. */
const relink = define({
  schema: z.object({
    op: z.literal("relink"),
    path: notePath,
    from: notePath,
    to: notePath,
    written: z.string().optional(),
  }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: true, removes: "nothing" }),
  texts: (): string[] => [],
  render({ path, from, to, written }, files): void {
    // Another change may have removed the note, and its links with it.
    if (files.open(path).after === undefined) return;
    const isMoved = !files.brain.notes.has(to) && files.opened.get(to)?.after !== undefined;
    files.edit(path, (note) => relinked(note, { from, to, name: written }, files.brain, isMoved));
  },
});

export const TEXT_OPERATIONS = [create, remove, move, replace, append, relink];

function createFile(path: string, text: string, files: WorkingFiles): void {
  const file = files.open(path);
  if (file.after !== undefined && file.after !== text) throw new Conflict(`${path} exists by now`);
  file.after = text;
}

/** A link that would lead a note to its own top is left as its words. If the note has only moved, links by name still hold. */
function relinked(
  { path, text, layout }: NoteText,
  { from, to, name }: { from: string; to: string; name?: string },
  brain: Snapshot,
  isMoved: boolean,
): string {
  const destination = brain.notes.get(to);
  if (!destination && !isMoved) throw new Conflict(`${to} is gone`);
  const names = new Set(brain.edgesFrom(path).flatMap((edge) => (edge.to === from ? [edge.reference.target] : [])));
  if (name) names.add(name);
  const { references } = parseNote(path, { text, editable: true }, layout);
  let [edited, done] = ["", 0];
  for (const { role, target, isPath, start, end = 0 } of references.toSorted(
    (a, b) => (a.start ?? 0) - (b.start ?? 0),
  )) {
    if (start === undefined || start < done) continue;
    const link = text.slice(start, end);
    // The text may have gained links since the brain was read, from a note that was folded into it.
    const isMeant = names.has(target) || brain.resolve(target, path, isPath)?.path === from;
    if (!isMeant || (role !== "link" && !isDefinition(link))) continue;
    edited += text.slice(done, start);
    if (role !== "link") edited += repointedDefinition(link, to, path);
    else if (!destination) edited += isPath ? repointedMarkdownLink(link, to, path) : link;
    else if (path === to && !anchorOf(link)) edited += withoutLinks(link, layout.labelFirst);
    else edited += repointed(link, destination, path, brain);
    done = end;
  }
  return edited + text.slice(done);
}

export function repointed(link: string, to: Note, from: string, brain: Snapshot): string {
  const { layout } = brain;
  const usual = layout.link(to, from, brain);
  const spelled = isWikilink(usual) ? usual : wikilink(to, from, brain);
  const renamed = repointedWikilink(link, wikilinkTarget(unbracketed(spelled), layout.labelFirst), layout.labelFirst);
  if (renamed === undefined) return repointedMarkdownLink(link, to.path, from);
  return isWikilink(spelled) ? renamed : spelled;
}
