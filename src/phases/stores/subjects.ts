import { isPrivate } from "../../brain/shared-view";
import { sectionsOf } from "../../markdown/sections";
import { knownStatements } from "../knowledge/recurring";
import { isShared, observationsIn, proseIn, standingKnowledge } from "../knowledge/statements";
import type { PhaseContext } from "../shared/phase";

/** A store's topics, with what it says on each, as far as a model may see. What cannot be added to has no title. */
export function subjectsInStore(context: PhaseContext): { title: string; claims: string[] }[] {
  const { brain } = context;
  const { entries, sections } = brain.layout.store ?? {};
  if (entries)
    return [{ title: "", claims: knownStatements(context).flatMap(({ text, shared }) => (shared ? [text] : [])) }];
  return standingKnowledge(context)
    .filter((note) => !isPrivate(note, context))
    .flatMap((note) => {
      const claims = [...observationsIn(note, brain), ...proseIn(note, brain)]
        .filter((statement) => isShared(statement, context))
        .map(({ says }) => says);
      if (note.path !== sections?.path) return [{ title: note.title, claims }];
      return [{ title: "", claims }, ...sectionsOf(note.text).map(({ title }) => ({ title, claims: [] }))];
    });
}
