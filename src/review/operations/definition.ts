/** What every operation says about itself, and the files that it is rendered on. */

import * as z from "zod";
import { Conflict, type Decoded } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { holdsConflict } from "../../brain/notes/merge-conflicts";
import type { NoteText } from "./field-edit";

export const notePath = z.string().min(1);

/** One row of the table of operations. */
export interface Definition<Schema extends z.ZodType> {
  /** Its form in a queue file. */
  readonly schema: Schema;
  effects(operation: z.infer<Schema>): Effects;
  /** Every text that it brings into a note, all of which must be free of secrets. Paths of notes do not count. */
  texts(operation: z.infer<Schema>): readonly string[];
  /** Makes the change in memory. Throws a `Conflict` where it no longer fits. */
  render(operation: z.infer<Schema>, files: WorkingFiles): void;
}

export interface Effects {
  /** The paths that it names and may write. */
  readonly writes: readonly string[];
  /** The note that it makes, with a title for its line in an index. */
  readonly creates: { readonly note: string; readonly title?: string } | null;
  /** Whether it puts new prose or links into a note, which `self-check` then reads. */
  readonly addsText: boolean;
  /** What the brain no longer has afterwards: a passage of a note, only the note's path, or the whole note. */
  readonly removes: "nothing" | "passage" | "path" | "note";
}

/** Gives a row's functions the type of its schema. */
export function define<Schema extends z.ZodType>(row: Definition<Schema>): Definition<Schema> {
  return row;
}

/** A file before and after. An absent side means creation or deletion. */
export interface FileChange {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** A file as it is now, or nothing where there is none. It refuses a path that may not be written. */
export type ReadFile = (path: string) => Decoded | undefined;

interface WorkingFile {
  readonly before: Decoded | undefined;
  after: string | undefined;
}

/** The files of one proposal, in memory, as its operations so far leave them. */
export class WorkingFiles {
  readonly opened = new Map<string, WorkingFile>();
  /** The files whose merge conflicts an operation has resolved, so that their markers are no obstacle. */
  readonly resolved = new Set<string>();

  constructor(
    readonly brain: Snapshot,
    private readonly read: ReadFile,
  ) {}

  open(path: string): WorkingFile {
    const before = this.opened.has(path) ? undefined : this.read(path);
    const file = this.opened.get(path) ?? { before, after: before?.text };
    this.opened.set(path, file);
    return file;
  }

  /** The text of a file that must exist. */
  textOf(path: string): string {
    const text = this.open(path).after;
    if (text === undefined) throw new Conflict(`${path} is gone`);
    return text;
  }

  /** Gives a note that must exist its new text. */
  edit(path: string, change: (note: NoteText) => string): void {
    this.open(path).after = change({ path, text: this.textOf(path), layout: this.brain.layout });
  }

  /** Why a file cannot be rewritten safely, if it cannot. */
  obstacleIn({ text, editable, problem }: Decoded, path = ""): string | undefined {
    if (!editable) return problem ?? "it is not UTF-8";
    return !this.resolved.has(path) && holdsConflict(text, this.brain.layout)
      ? "it holds merge-conflict markers"
      : undefined;
  }
}
