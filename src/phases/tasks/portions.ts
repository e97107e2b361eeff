import * as z from "zod";
import type { Note } from "../../brain/notes/note";
import type { PhaseContext } from "../shared/phase";

const pageSchema = z.array(z.string());

/** A bounded share of many notes. */
export interface Portion {
  readonly notes: readonly Note[];
  /** How many have not had a turn yet. */
  readonly waiting: number;
  /** Sends them to the back of the line. */
  finish(notes?: readonly Note[]): void;
}

/** Those that never had a turn come first, in the order given, and then those whose turn is longest ago. */
export function nextPortion(page: string, notes: readonly Note[], limit: number, { notebook }: PhaseContext): Portion {
  if (notes.length <= limit) return { notes, waiting: 0, finish: (): void => undefined };
  const byPath = new Map(notes.map((note) => [note.path, note]));
  const served = new Set((pageSchema.safeParse(notebook.get(page)).data ?? []).filter((path) => byPath.has(path)));
  const line = [
    ...notes.filter(({ path }) => !served.has(path)),
    ...[...served].flatMap((path) => byPath.get(path) ?? []),
  ];
  const taken = line.slice(0, limit);
  return {
    notes: taken,
    waiting: Math.max(notes.length - served.size - limit, 0),
    finish(done: readonly Note[] = taken): void {
      for (const { path } of done) {
        served.delete(path);
        served.add(path);
      }
      notebook.set(page, [...served]);
    },
  };
}
