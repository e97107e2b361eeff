/** Keeps git's dates from one cycle to the next. */
import * as z from "zod";
import { once } from "../../base";
import { GitDates, type KnownDates } from "../../git/dates";
import type { State } from "../../review/state/state";

const FILE = "local/git-dates.json";

/** Made at first use, so that `health` starts without it. */
const schema = once(() => {
  const day = z.string().optional();
  const dated = z.object({ created: day, modified: day, blob: z.string(), isGone: z.boolean().optional() });
  const files = z.record(z.string(), dated);
  const hash = z.string().regex(/^\w+$/);
  const [latest, basis, isWhole] = [z.number(), z.string(), z.boolean()];
  return z.object({ head: hash, removing: z.array(hash), latest, basis, isWhole, files });
});

export class StoredDates {
  private saved: KnownDates | undefined;
  private latest: KnownDates | undefined;

  constructor(
    private readonly root: string,
    private readonly state: State,
  ) {}

  /** As of the commit that is checked out now. */
  read(): GitDates {
    this.saved ??= this.state.withoutWriting().read(FILE, schema());
    const dates = new GitDates(this.root, this.latest ?? this.saved);
    this.latest = dates.known;
    return dates;
  }

  /** Writes nothing unless git was asked and had news. */
  save(): void {
    if (this.latest && this.latest !== this.saved) this.state.write(FILE, this.latest);
    this.saved = this.latest;
  }
}
