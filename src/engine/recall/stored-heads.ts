/** Keeps what the head of each transcript's file said, so that a recall opens only the files that have changed. */
import * as z from "zod";
import { attempt, hashOf } from "../../base";
import { readIfPresent } from "../../review/state/disk";
import { RECALL_FOLDER, type State } from "../../review/state/state";
import { type Sniffer, sniff } from "../../transcripts/sniff";

const FILE = `${RECALL_FOLDER}/heads.json`;

type Head = Awaited<ReturnType<Sniffer>>;

/** The hash stands in for a schema of every reader's header: a file that has it is as it was written. */
const schema = z.object({ heads: z.string(), hash: z.string() });

/** Runs `discover` with a sniffer that answers from what is kept, and keeps what it was asked. */
export async function withStoredHeads<Result>(
  state: State,
  edition: string,
  discover: (sniffer: Sniffer) => Promise<Result>,
): Promise<Result> {
  const stored = attempt(() => schema.parse(JSON.parse(readIfPresent(state.file(FILE)) ?? "")));
  const isWhole = stored && stored.hash === hashOf(edition + stored.heads);
  const known = new Map<string, Head | null>(isWhole ? JSON.parse(stored.heads) : []);
  const asked = new Map<string, Head | null>();
  const result = await discover(async (found) => {
    const key = hashOf(JSON.stringify([found.file, found.bytes, found.modifiedMs]));
    const head = known.has(key) ? known.get(key) : await sniff(found.file);
    // The pattern has done its work, and would not survive as JSON.
    asked.set(key, typeof head === "object" && head ? structuredClone({ ...head, unless: undefined }) : (head ?? null));
    return head ?? undefined;
  });
  const heads = JSON.stringify([...asked]);
  if (!isWhole || heads !== stored.heads) attempt(() => state.write(FILE, { heads, hash: hashOf(edition + heads) }));
  return result;
}
