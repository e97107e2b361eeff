/** What an agent sees of the engine. */
import type { Figures, Metric } from "../../brain/health/metrics";
import type { NoteType, Status } from "../../brain/notes/note";
import type { Candidate } from "../../phases/shared/phase";
import type { Kind } from "../../review/proposal";
import type { NoteInput } from "./engine";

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

export interface Listed {
  readonly path: string;
  readonly title: string;
  readonly type: NoteType;
  /** Only for tasks, epics and projects. */
  readonly status?: Status;
  readonly parent?: string;
}

export interface GraphStats extends Figures {
  readonly layout: string;
  readonly types: Readonly<Partial<Record<NoteType, number>>>;
  readonly pending: number;
}

/** One page of a note or a transcript. */
export interface Excerpt {
  /** The name by which to quote it. */
  readonly source: string;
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

export interface Queued {
  readonly id: string;
  readonly kind: Kind;
  readonly title: string;
  readonly files: readonly string[];
}

/**
 * The part of the facade that an agent may use: it reads and proposes, and can neither decide nor write a note.
 * Each call sees the brain as it is on disk. Private notes do not exist, and every result and refusal is redacted.
 */
export interface AgentEngine {
  /** Refuses a missing folder or wrong settings, without reading a note. */
  check(): Promise<void>;
  stats(): Promise<GraphStats>;
  /** A search that finds nothing is remembered on this machine, for `replay`. */
  search(query: string, paging?: Paging, type?: NoteType): Promise<Page<Listed & { readonly snippet: string }>>;
  /** Pages count from 1. */
  read(source: string, page?: number): Promise<Excerpt>;
  /** The notes that one metric counts. */
  findings(metric: Metric, paging?: Paging): Promise<Page<Listed>>;
  /** The likeliest pairs among open tasks, or with a path the notes nearest to that one. */
  duplicates(path?: string, paging?: Paging): Promise<Page<Pair>>;
  candidates(paging?: Paging): Promise<Page<Candidate>>;
  pending(paging?: Paging): Promise<Page<Queued>>;
  /** The guidance file and recent rejection reasons, as they end a model's prompt. */
  steering(): Promise<string>;

  proposeNote(input: NoteInput): Promise<Queued>;
  proposeMerge(paths: readonly string[], reason: string): Promise<Queued>;
  proposeReparent(path: string, parent: string, reason: string): Promise<Queued>;
  /** Takes sources off the candidates. Each must have been read to its end through `read`, and be unchanged since. */
  finish(sources: readonly string[]): Promise<{ readonly finished: readonly string[] }>;
}
