/** One small call, with no text of any brain, that shows whether a model can be reached. */
import { type Failure, failure } from "./failures";
import type { ModelPort, ModelRequest } from "./port";

/** A local server may have to load the model first. */
const PATIENCE_SECONDS = 120;

const TRIAL: ModelRequest = {
  tier: "routine",
  system: "This is a test of the connection.",
  messages: [{ role: "user", text: 'Answer with {"ready": true}.' }],
  tools: [],
  schema: { type: "object", properties: { ready: { type: "boolean" } }, required: ["ready"] },
  maxTokens: 256,
};

/** Gives why the model cannot be used, or nothing if it answered. */
export async function tryModel(port: ModelPort, cancel: AbortSignal): Promise<Failure | undefined> {
  const timeout = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const signal = AbortSignal.any([cancel, timeout]);
  const silence = failure(`${port.label} did not answer in ${PATIENCE_SECONDS} seconds. Check that it is running.`);
  const ended = new Promise<Failure>((resolve) => signal.addEventListener("abort", () => resolve(silence)));
  const reply = await Promise.race([ended, port.send(TRIAL, signal)]);
  // A model that thinks first may not get to its answer in so few tokens, but it is there.
  return reply.outcome === "replied" || reply.cause === "cut-off" ? undefined : reply;
}
