/** Tells a template from a note, wherever it lies. A note that only talks about templates is none. */
import {
  holdsOnlyTemplateBlocks,
  holdsPlaceholder,
  holdsTemplateProperty,
  isForm,
  mayHoldPlaceholder,
  placeholderUse,
  titleOf,
  withoutCode,
} from "../../markdown";
import type { NoteFacts } from "./layout";
import type { NoteType } from "./note";

/** In the singular, since a note that is named for templates is about them. */
const WORD = "(?:template|tpl|tmpl|vorlage|plantilla|modèle|шаблон|模板|テンプレート|템플릿)";
/** Other languages' words for a template also mean a model or a payroll, so only plain ones mark a whole folder. */
const FOLDER = /(?:^|\/)[^\p{L}/]*(?:templates?|templater|vorlagen|plantillas|шаблоны|模板|テンプレート|템플릿)\//iu;
const NAME = new RegExp(`(?:^|[ ._(-])${WORD}(?:$|[ ._)-])`, "i");
/** A task is often about a template, so its whole name must say that it is one. */
const TASK_NAME = new RegExp(`^[\\d_ -]*(?:[a-z]+[ ._-])?${WORD}$`, "i");
/** Beyond this many statements, a note with a placeholder for its title is one whose tool failed to fill it in. */
const MOST_INSTRUCTIONS = 5;

export function isInTemplateFolder(path: string): boolean {
  return FOLDER.test(path);
}

/** `type` is what the note would be otherwise, `header` its frontmatter as written, and `prose` its body without code. */
export function isTemplate(note: NoteFacts, type: NoteType, header: string, prose: string): boolean {
  const { stem, fields, tags } = note;
  if (type === "template" || fields.foam_template !== undefined || holdsOnlyTemplateBlocks(prose)) return true;
  if (holdsTemplateProperty(header)) return true;
  const isNamed = (type === "task" || type === "epic" ? TASK_NAME : NAME).test(stem) || tags.some(isTemplateTag);
  if (!isNamed && !mayHoldPlaceholder(header) && !mayHoldPlaceholder(prose)) return false;
  // A day's note keeps its placeholders when its tool fails to fill them in.
  if (type === "daily" && /\d/.test(stem)) return false;
  const { slots, statements } = placeholderUse(prose);
  const isTitled = holdsPlaceholder(`${titleOf(prose) ?? ""} ${/^title:.*/im.exec(header)?.[0] ?? ""}`);
  const hasSlots = slots > 0 || holdsPlaceholder(withoutCode(header));
  if (isNamed)
    return (
      isTitled || ((hasSlots || isForm(note.body, prose) || header.includes("{{")) && statements <= MOST_INSTRUCTIONS)
    );
  return hasSlots && statements <= (isTitled ? MOST_INSTRUCTIONS : 0);
}

function isTemplateTag(tag: string): boolean {
  return tag.toLowerCase() === "template";
}
