/** Invariant 6: a proposal gives an agent words to read, and nothing to run or to load. What the person types is theirs. */
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Conflict, folderOf } from "../base";
import type { Snapshot } from "../brain/brain";
import { isInstructionFile, placeOf } from "../brain/notes/instruction-places";
import { commandsRunBy, importsIn } from "../markdown";
import type { FileChange, Proposal } from "./proposal";

/** The keys that only say what a rule or a skill is for. Others can name hooks, servers and tools that need no asking. */
const DESCRIBING = ["name", "description", "paths", "applyTo"];

export function checkInstructions({ edits }: Proposal, changes: readonly FileChange[], brain: Snapshot): void {
  const { layout, surroundings } = brain;
  for (const { path, before = "", after = "" } of changes) {
    if (!layout.instructions || !isInstructionFile(path, layout.instructions)) continue;
    const proposed = edits.find((edit) => edit.path === path)?.base ?? after;
    const added = (find: (text: string) => string[]): string[] =>
      find(proposed).filter((each) => !find(before).includes(each) && find(after).includes(each));

    if (added(commandsRunBy).length > 0) throw new Conflict(`It would have an agent run a command from ${path}`);
    const file = added(importsIn).find((written) => {
      const target = posix.normalize(folderOf(path) + written);
      return /^[~/]/.test(written) || target.startsWith("../") || (!placeOf(target) && surroundings.has(target));
    });
    if (file) throw new Conflict(`It would have an agent load ${file} through ${path}`);

    const [old, header] = [layout.readHeader(before), layout.readHeader(proposed)];
    // Agents read frontmatter more leniently than YAML does, so what cannot be read here may still mean something.
    if (header.state === "invalid" && proposed.slice(0, header.bodyStart) !== before.slice(0, old.bodyStart))
      throw new Conflict(`It would give ${path} frontmatter that cannot be read`);
    const key = Object.keys(header.fields).find(
      (each) => !DESCRIBING.includes(each) && !isDeepStrictEqual(header.fields[each], old.fields[each]),
    );
    if (key) throw new Conflict(`It would set "${key}" in ${path}, which only you may do`);
  }
}
