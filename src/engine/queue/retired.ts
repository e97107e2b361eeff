import * as z from "zod";
import { queueFile } from "../../review/state/records";
import type { State } from "../../review/state/state";

const FILE = "local/retired.json";
const retiredSchema = z.object({ ids: z.record(z.string(), z.boolean()) });

/** The ids that have left the queue with no decision of their own. None is used again, since it may have been shown. */
export class Retired {
  /** By id, whether what it proposed has been dealt with, so that its sources need no second reading. */
  private readonly ids: Map<string, boolean>;
  private readonly unsaved = new Map<string, boolean>();

  constructor(private readonly state: State) {
    this.ids = new Map(Object.entries(this.read()));
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  isDealtWith(id: string): boolean {
    return this.ids.get(id) === true;
  }

  get isSaved(): boolean {
    return this.unsaved.size === 0;
  }

  add(id: string, isDealtWith: boolean): void {
    for (const ids of [this.ids, this.unsaved]) ids.set(id, isDealtWith);
  }

  /** Removes their files from the queue. Callers hold the write lock, and have written the replacements. */
  save(): void {
    if (this.isSaved) return;
    this.state.write(FILE, { ids: { ...this.read(), ...Object.fromEntries(this.unsaved) } });
    for (const id of this.unsaved.keys()) this.state.remove(queueFile(id));
    this.unsaved.clear();
  }

  private read(): Record<string, boolean> {
    return this.state.read(FILE, retiredSchema)?.ids ?? {};
  }
}
