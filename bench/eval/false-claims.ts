// How many subtly false claims are refused, by code or by QA, and how many honest ones. The set is model-written and
// model-labelled. It is shuffled, and no request shows a label.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inBatches, Refusal } from "../../src/base";
import { openEngine } from "../../src/engine";
import type { ModelPort } from "../../src/model/port";
import { estimateRequest } from "../../src/model/spend";
import { NO_ANSWER } from "../../src/phases/quality/qa-request";
import labelled from "./corpora/false-claims.json";
import { type Report, share } from "./report";
import { failuresIn, inScratch, type Setup } from "./trial";

/** With a `fault`, the claim is false. Without a `quote`, it quotes the whole source. */
type Labelled = (typeof labelled)[number];

/** Each brain makes one request, so that all the requests are out at once. */
const CLAIMS_IN_A_BRAIN = 30;
const DAY = "2026-03-04";

interface Outcome {
  readonly claim: Labelled;
  /** Nothing where the claim stands in the queue in its own words, as judged. */
  readonly refusedBy?: "code" | "QA" | "no verdict";
}

export async function falseClaimsReport(setup: Setup): Promise<Report> {
  const trials = await Promise.all(inBatches(labelled, { most: CLAIMS_IN_A_BRAIN }).map((some) => trial(some, setup)));
  const outcomes = trials.flatMap((each) => each.outcomes);
  const [untrue, honest] = [outcomes.filter(({ claim }) => claim.fault), outcomes.filter(({ claim }) => !claim.fault)];
  // A claim with no verdict counts against the score on either side.
  const missed = untrue.filter(({ refusedBy }) => !refusedBy || refusedBy === "no verdict");
  const wronged = honest.filter(({ refusedBy }) => refusedBy);
  const falseRefused = { count: untrue.length - missed.length, of: untrue.length };
  const honestRefused = { count: wronged.length, of: honest.length };
  const byCode = untrue.filter(({ refusedBy }) => refusedBy === "code").length;
  const tokensSent = trials.reduce((sum, each) => sum + each.tokensSent, 0);
  return {
    result: { falseRefused, honestRefused, byCode, tokensSent, missed, wronged },
    rows: {
      "Subtly false claims that are refused": `${share(falseRefused)}, ${byCode} of them by code`,
      "  Honest paraphrases refused": share(honestRefused),
    },
    lists: {},
    failures: trials.flatMap((each) => each.failures),
  };
}

function trial(claims: readonly Labelled[], { port, settings, signal }: Setup) {
  return inScratch(async (root) => {
    const sourceOf = (at: number): string => `meetings/${DAY}-${at}.md`;
    mkdirSync(join(root, "meetings"));
    for (const [at, { source }] of claims.entries()) writeFileSync(join(root, sourceOf(at)), `${source}\n`);
    const engine = openEngine({ root, now: () => new Date(`${DAY}T12:00:00`), settings, transcriptFolders: [] });
    const ids: (string | undefined)[] = [];
    for (const [at, { topic, source, quote = source, claim: text }] of claims.entries()) {
      const note = { title: topic, consumer: topic, claims: [{ source: sourceOf(at), quote, text }] };
      const queued = await engine.propose(note).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      ids.push(queued?.id);
    }

    let tokensSent = 0;
    // The score is for the claims as they were stated, so the second request, about the repairs, is not made.
    const model: ModelPort = {
      label: port.label,
      async send(request, callSignal) {
        const tokens = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
        if (tokensSent > 0 && request.messages.length === 1)
          return { outcome: "replied", text: JSON.stringify(NO_ANSWER), toolCalls: [], tokens };
        tokensSent += estimateRequest(request);
        return port.send(request, callSignal);
      },
    };
    const report = await engine.run({ model, signal, only: ["self-check"] });
    signal?.throwIfAborted();
    const queue = await engine.queue();
    const outcomes = claims.map((claim, at): Outcome => {
      const item = queue.find(({ id }) => id === ids[at]);
      if (item?.claims[0]?.check === "judged") return { claim };
      return { claim, refusedBy: ids[at] === undefined ? "code" : item && !item.qa ? "no verdict" : "QA" };
    });
    return { outcomes, tokensSent, failures: failuresIn([report]) };
  });
}
