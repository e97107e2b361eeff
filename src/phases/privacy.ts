import ignore, { type Ignore } from "ignore";
import type { Snapshot } from "../brain/brain";
import { isTrue } from "../brain/fields";
import { isKnowledge, type Note } from "../brain/note";
import type { Settings } from "./settings";

const patterns = new WeakMap<Settings, Ignore>();

/** Whether no word of a note, not even its title, may go to a model. Knowledge that quotes such a note is private too. */
export function isPrivate(
  note: Note,
  { brain, settings }: { readonly brain: Snapshot; readonly settings: Settings },
): boolean {
  const folders = patterns.get(settings) ?? ignore().add(settings.private);
  patterns.set(settings, folders);
  const isMarked = (each: Note): boolean =>
    isTrue(each.fields.private) ||
    // Frontmatter that cannot be read may still be asking for privacy.
    (each.frontmatter !== "valid" && /^\s*private::? *["']?(true|yes)/im.test(each.text.slice(0, 2000))) ||
    (settings.private.length > 0 && folders.ignores(each.path));

  const reached = new Set([note]);
  for (const each of reached) {
    if (isMarked(each)) return true;
    for (const { reference, to } of isKnowledge(each) ? brain.edgesFrom(each.path) : []) {
      const source = reference.key === "sources" && brain.notes.get(to ?? "");
      if (source) reached.add(source);
    }
  }
  return false;
}
