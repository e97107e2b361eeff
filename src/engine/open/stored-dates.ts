/** Keeps git's dates from one cycle to the next. */
import * as z from "zod";
import { once } from "../../base";
import { GitDates } from "../../git/dates";
import type { State } from "../../review/state/state";

const FILE = "local/git-dates.json";

/** Made at first use, so that `health` starts without it. */
const schema = once(() => {
  const day = z.string().optional();
  const dated = z.object({ created: day, modified: day, blob: z.string(), isGone: z.boolean().optional() });
  const files = z.record(z.string(), dated);
  return z.object({
    head: z.string().regex(/^\w+$/),
    latest: z.number(),
    basis: z.string(),
    isWhole: z.boolean(),
    files,
  });
});

export class StoredDates {
  private unsaved: GitDates["known"];

  constructor(
    private readonly root: string,
    private readonly state: State,
  ) {}

  read(): GitDates {
    const earlier = this.state.withoutWriting().read(FILE, schema());
    const dates = new GitDates(this.root, earlier);
    this.unsaved = dates.known === earlier ? undefined : dates.known;
    return dates;
  }

  /** Writes nothing unless git was asked and had news. */
  save(): void {
    if (this.unsaved) this.state.write(FILE, this.unsaved);
    this.unsaved = undefined;
  }
}
