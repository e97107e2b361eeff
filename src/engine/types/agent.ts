/** The answers that an agent gets. */
import type { Figures } from "../../brain/health/metrics";
import type { NoteType, Status } from "../../brain/notes/note";
import type { Kind } from "../../review/proposal";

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
