import * as z from "zod";
import { addTo } from "../../base";
import type { Notebook, Readings } from "../../phases/shared/phase";
import type { CycleRecord, Reading } from "../../review/state/records";
import type { State } from "../../review/state/state";

/** What earlier cycles read, and what this one adds. */
export class ReadingLog implements Readings {
  readonly added: Reading[] = [];
  private readonly all = new Map<string, Reading[]>();

  constructor(
    cycles: readonly CycleRecord[],
    private readonly isPendingOrDecided: (id: string) => boolean,
  ) {
    for (const each of cycles.flatMap((cycle) => cycle.readings)) addTo(this.all, `${each.by} ${each.source}`, each);
  }

  marks(by: string, source: string): string[] {
    const readings = this.all.get(`${by} ${source}`) ?? [];
    return readings.filter(({ proposals }) => proposals.every(this.isPendingOrDecided)).map(({ mark }) => mark);
  }

  has(by: string, source: string): boolean {
    return this.all.has(`${by} ${source}`);
  }

  record(by: string, source: string, mark: string, proposals: readonly string[]): void {
    const reading = { by, source, mark, proposals: [...proposals] };
    this.added.push(reading);
    addTo(this.all, `${by} ${source}`, reading);
  }
}

const pageSchema = z.object({ value: z.unknown() });

/** The phases' local notes, one file to a page under `local/notebook/`. */
export class StoredNotebook implements Notebook {
  private readonly unsaved = new Map<string, unknown>();

  constructor(private readonly state: State) {}

  get isSaved(): boolean {
    return this.unsaved.size === 0;
  }

  get(page: string): unknown {
    return this.unsaved.has(page)
      ? this.unsaved.get(page)
      : this.state.read(`local/notebook/${page}.json`, pageSchema)?.value;
  }

  set(page: string, value: unknown): void {
    this.unsaved.set(page, value);
  }

  save(): void {
    for (const [page, value] of this.unsaved) this.state.write(`local/notebook/${page}.json`, { value });
    this.unsaved.clear();
  }
}
