import * as z from "zod";
import type { State } from "./state";

const pageSchema = z.object({ value: z.unknown() });

/** The phases' local notes, one file to a page under `local/notebook/`. */
export class StoredNotebook {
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
