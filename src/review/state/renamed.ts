/** Finds the notes that a decision wrote, where they have been renamed since. */
import { Conflict, hashOf } from "../../base";
import { definitionOf } from "../operations";
import type { ReadFile } from "../operations/definition";
import { evidenceOf } from "../proposal";
import type { PastDecision } from "./records";

type Written = PastDecision["files"][number];
/** The brain's notes as they are on disk now. It is asked only when a file is missing. */
type Notes = () => readonly { readonly path: string; readonly text: string }[];

/** Fewer letters than this could stand in any note. */
const SHORTEST_TRACE = 16;

/**
 * The decision with each renamed note at its new path. A note that was also changed cannot be told for certain, so that
 * is a `Conflict`. `moves` holds the renames found so far, for older decisions on the same note.
 */
export function atCurrentPaths<Past extends PastDecision>(
  past: Past,
  read: ReadFile,
  notes: Notes,
  moves: Map<string, string>,
): Past {
  const own = new Set(past.files.map(({ path }) => path));
  const files = past.files.map((file) => {
    if (file.after === undefined || read(file.path)) return file;
    const others = notes().filter(({ path }) => !own.has(path));
    const same = others.filter(({ text }) => hashOf(text) === file.after);
    const path = moves.get(file.path) ?? (same.length === 1 ? same[0]?.path : undefined);
    if (path !== undefined) {
      moves.set(file.path, path);
      return { ...file, path };
    }
    // Undo refuses an edited note that is gone. A new one may simply have been deleted, which leaves nothing to do.
    const heir = file.before === undefined && (same[0] ?? others.find(likenessTo(past, file)));
    if (heir) throw new Conflict(`${file.path} seems to have been renamed to ${heir.path}, and changed, since`);
    return file;
  });
  return { ...past, files };
}

/** Tests whether a note holds half of what a new note was made of, however it has been formatted. */
function likenessTo({ proposal, files }: PastDecision, made: Written): (note: ReturnType<Notes>[number]) => boolean {
  const sources = new Set(evidenceOf(proposal).map(({ source }) => source));
  const brought = proposal.operations.flatMap((operation) => definitionOf(operation).texts(operation));
  const moved = files.flatMap(({ back }) => back.hunks.flatMap(({ lines }) => lines));
  const lines = [...brought, ...moved].flatMap((text) => text.split("\n"));
  const traces = [...new Set(lines.map(lettersOf))].filter(({ length }) => length >= SHORTEST_TRACE);
  const hashes = new Set(made.back.base);
  return ({ path, text }) => {
    if (sources.has(path)) return false;
    const letters = lettersOf(text);
    const keptTraces = traces.filter((trace) => letters.includes(trace)).length;
    const keptLines = new Set(text.split(/(?<=\n)/).map(hashOf));
    const share = [...keptLines].filter((hash) => hashes.has(hash)).length / hashes.size;
    // Notes of one kind have their frontmatter in common, so lines alone must agree more.
    return (keptTraces > 0 && keptTraces * 2 >= traces.length) || share >= 0.8;
  };
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}
