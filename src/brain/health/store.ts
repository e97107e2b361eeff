/** What only an agent's memory can have wrong: a startup file that is too long, and memories that it does not lead to. */
import type { Snapshot } from "../brain";
import { belongsToProgram } from "../generated";
import { listingsOf } from "../listings";
import { loadOf, overrun } from "../notes/memory";
import { isConflictCopy, isKnowledge, isSetAside } from "../notes/note";
import { asksForPrivacy } from "../notes/private-mark";
import type { Findings } from "./metrics";

export interface StoreHealth extends Pick<Findings, "index_load" | "unlisted_memories"> {
  /** In percent of what the agent loads. */
  readonly load: number;
}

export function storeHealth(brain: Snapshot): StoreHealth {
  const { startup, index } = brain.layout;
  const file = startup && brain.notes.get(startup.path);
  const listed = index && listingsOf(brain);
  const isGenerated = file !== undefined && belongsToProgram(file);
  const unlisted = (listed ? [...brain.notes.values()] : [])
    .filter((note) => isKnowledge(note) && !listed?.has(note.path) && !isConflictCopy(note, brain))
    // What is private or put away is kept out of the index on purpose, as is all that a generated index leaves out.
    .map((note) => ({
      path: note.path,
      title: note.title,
      normal: isGenerated || isSetAside(note) || asksForPrivacy(note),
    }));
  if (!startup || !file) return { load: 0, index_load: [], unlisted_memories: unlisted };
  const detail = overrun(file.text, startup);
  const finding = { path: file.path, title: file.title, detail: detail ?? "is loaded whole", normal: !detail };
  return { load: loadOf(file.text, startup), index_load: [finding], unlisted_memories: unlisted };
}
