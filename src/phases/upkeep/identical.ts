import { addTo } from "../../brain/grouping";
import { bodyOf, type Note } from "../../brain/note";
import { isSubstantial } from "../../review/quotation";

/** Sets of notes whose bodies are the same but for white space and the title. Empty notes are not alike. */
export function identicalNotes(notes: readonly Note[]): Note[][] {
  const byBody = new Map<string, Note[]>();
  for (const note of notes) {
    const body = bodyOf(note)
      .replace(/^\s*# .*/, "")
      .replace(/\s{2,}|[^\S ]/g, " ")
      .trim();
    addTo(byBody, body, note);
  }
  return [...byBody].flatMap(([body, same]) => (same.length > 1 && isSubstantial(body) ? [same] : []));
}
