/** The answers that an agent gets. */
import type { Figures, Metric } from "../../brain/health/metrics";
import type { Note, NoteType, Status } from "../../brain/notes/note";
import type { QueueItem } from "./engine";

export interface Paging {
  readonly offset?: number;
  readonly limit?: number;
}

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly total: number;
  /** The offset of the next page, where there is one. */
  readonly nextOffset?: number;
}

export interface Listed extends Pick<Note, "path" | "title" | "type"> {
  /** Only for tasks, epics and projects. */
  readonly status?: Status;
  readonly parent?: string;
  /** In a list of wanted pages: the page that this note is the first to want, and how many do. */
  readonly wants?: string;
}

export interface GraphStats extends Figures {
  /** The metrics that mean something in this brain. */
  readonly applies: readonly Metric[];
  /** For each metric that has found a fault, what mends it. */
  readonly remedies: Readonly<Partial<Record<Metric, string>>>;
  readonly layout: string;
  readonly types: Readonly<Partial<Record<NoteType, number>>>;
  readonly pending: number;
}

/** One page of a note or a transcript. */
export interface Excerpt {
  /** The name by which to quote it. */
  readonly source: string;
  /** A day, or "unknown". */
  readonly date: string;
  readonly page: number;
  readonly pages: number;
  readonly note?: Listed & { readonly children: readonly string[] };
  readonly text: string;
}

export interface Pair {
  readonly score: number;
  readonly notes: readonly [Listed, Listed];
}

export type Queued = Pick<QueueItem, "id" | "kind" | "title" | "files">;
