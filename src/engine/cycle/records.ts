import { addTo } from "../../base";
import type { Moves } from "../../brain/moves";
import type { Readings } from "../../phases/shared/phase";
import type { CycleRecord, Reading } from "../../review/state/records";
import type { Intake } from "../queue/intake";

/** What earlier cycles read, and what this one adds. */
export class ReadingLog implements Readings {
  readonly added: Reading[] = [];
  private readonly all = new Map<string, Reading[]>();

  constructor(
    cycles: readonly CycleRecord[],
    private readonly intake: Pick<Intake, "accountsFor" | "wasRejected">,
    private readonly moves: Moves,
  ) {
    for (const each of cycles.flatMap((cycle) => cycle.readings))
      addTo(this.all, `${each.by} ${each.source}`, { ...each });
  }

  marks(by: string, source: string): string[] {
    return this.counting(by, source).map(({ mark }) => mark);
  }

  has(by: string, source: string): boolean {
    return this.of(by, source).length > 0;
  }

  includes(by: string, source: string, mark: () => string, exact: () => readonly string[]): boolean {
    const readings = this.counting(by, source);
    if (readings.length === 0) return false;
    const wanted = mark();
    if (readings.some((each) => each.mark === wanted)) return true;
    const forms = exact();
    const found = readings.find((each) => forms.includes(each.mark));
    if (found) this.record(by, source, wanted, found.proposals);
    return found !== undefined;
  }

  wasRejected(by: string, source: string): boolean {
    return this.of(by, source).some(({ proposals }) => proposals.some((id) => this.intake.wasRejected(id, source)));
  }

  private of(by: string, source: string): Reading[] {
    return this.moves
      .pathsOf(source)
      .reverse()
      .flatMap((path) => this.all.get(`${by} ${path}`) ?? []);
  }

  private counting(by: string, source: string): Reading[] {
    return this.of(by, source).filter(({ proposals }) => proposals.every((id) => this.intake.accountsFor(id)));
  }

  /** Has the readings that led to a proposal count by the one that takes its place, in other clones too. */
  follow(from: string, to: string): void {
    for (const reading of [...this.all.values()].flat().filter(({ proposals }) => proposals.includes(from))) {
      reading.proposals = reading.proposals.map((id) => (id === from ? to : id));
      if (!this.added.includes(reading)) this.added.push(reading);
    }
  }

  record(by: string, source: string, mark: string, proposals: readonly string[]): void {
    const reading = { by, source, mark, proposals: [...proposals] };
    this.added.push(reading);
    addTo(this.all, `${by} ${source}`, reading);
  }
}
