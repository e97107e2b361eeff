/** What an agent has replied in its cycle, kept on this machine so that it is never asked the same thing twice. */

import * as z from "zod";
import { AGENT_CYCLE } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import { cycleScope } from "./tool";

const replySchema = z.union([
  z.object({ text: z.string() }),
  z.object({ calls: z.array(z.object({ name: z.string(), input: z.unknown() })) }),
  z.object({ refused: z.literal(true) }),
]);

const storedSchema = z.object({
  /** Absent once the cycle has been stopped. `at` stays its clock, so that its requests are the same on a later day. */
  unfinished: z.object({ scope: z.object(cycleScope), at: z.iso.datetime() }).optional(),
  /** By the hash of the conversation that each one continues. */
  replies: z.record(z.string(), replySchema),
});

export type Reply = z.infer<typeof replySchema>;
export type Stored = z.infer<typeof storedSchema>;

export function readStored({ state }: OpenBrain): Stored {
  return state.read(AGENT_CYCLE, storedSchema) ?? { replies: {} };
}

/** Works on the file as it is now, since `forget` or another agent may have changed it. Giving nothing removes it. */
export function changeStored(open: OpenBrain, change: (stored: Stored) => Stored | undefined): Promise<void> {
  return open.writing(() => {
    const changed = change(readStored(open));
    if (changed) open.state.write(AGENT_CYCLE, changed);
    else open.state.remove(AGENT_CYCLE);
  });
}
