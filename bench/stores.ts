/** Estimates the tokens of a cycle on a typical IJFW store, from the requests that it sends and the answers to them. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Mode, openEngine } from "../src/engine";
import type { ModelPort, ModelReply, ModelRequest } from "../src/model/port";
import { estimateRequest, estimateTokens } from "../src/model/spend";
import { emptyAnswer } from "../test/support/answers";

const LIMITS = { nap: 2200, full: 10_000 } as const;

/** Five sessions of six entries, as between two of IJFW's requests for a cycle. Each line is `tag: text`. */
const SESSIONS = `migrations: A migration locked the orders table for minutes because it built its index in one transaction
ui: The basket page now groups its items by supplier
tests: The checkout tests fail at random when two of them share one database
billing: Invoices are numbered per calendar year, as the accountant asked
build: Upgraded the bundler and cleared the warnings about dynamic imports
search: Added synonyms for courgette and aubergine to the product search

migrations: Build indexes concurrently in migrations so that the orders table stays writable
tests: Give each test worker its own database so that the tests cannot interfere
ui: Fixed the overlapping labels on the printed packing slip
email: The order confirmation now includes the delivery window
photos: Store product photos in the object store, no longer on the local disk
auth: Sessions expire after two weeks without a visit

api: Return a problem document with a stable code for every error from the public API
migrations: Put each concurrent index in a migration of its own, with the transaction turned off
delivery: Routes are planned the evening before, once orders close
ui: Added a dark theme to the account pages
stock: Weighed goods are reserved by their nominal weight
logging: Request ids are passed on to the payment provider

tests: The random failures have not come back since each worker got its own database
api: The mobile client broke on a plain text error, so the rate limiter returns a problem document too
billing: Refunds for missing items are credited to the next order
docs: Wrote the runbook for restoring last night's backup
search: Sold out products now rank below the others
build: The container image is built once and promoted between environments

migrations: The concurrent index on deliveries went out with no lock
api: Converted the last upload endpoint to problem documents with stable codes
tests: New fixtures create their rows in the worker's own database
email: Bounces are now recorded on the customer
stock: The stocktake screen works offline in the cold room
delivery: Drivers can mark a box as left with a neighbour`;

const KNOWLEDGE = `photos: Store product photos on the local disk.|There is only one server.
billing: Keep every price in pence as an integer.|Floating point sums were off by a penny.
auth: Sign in by emailed link, with no passwords.|Most customers order once a fortnight and forget passwords.
delivery: Orders close at eight on the evening before delivery.|The packers start at five.
stock: Never let stock go below zero; hold the order instead.|Negative stock hid a supplier's shortfall.
email: Send mail through the queue, never inside a request.|The provider sometimes takes half a minute.
build: Pin every dependency to an exact version.|A minor release broke the date picker.
ui: Every page must work without scripts.|Some customers use very old tablets.
logging: Keep addresses and phone numbers out of the logs.|The logs are kept by a third party.
search: Use the database's own text search.|A search server is too much to run for nine hundred products.
tests: Freeze the clock in tests that touch delivery days.|They failed on bank holidays.
api: Version the public API in the path.|The mobile client is updated slowly.`;

function writeStore(root: string): void {
  const journal = SESSIONS.split("\n\n").flatMap((session, day) => [
    ...session.split("\n").map((line, hour) => {
      const [tag, text] = line.split(": ");
      return `- [2026-12-${10 + 2 * day}T${10 + hour}:00:00.000Z] **observation** [${tag}]: ${text}`;
    }),
    `- [2026-12-${10 + 2 * day}T17:00:00Z] session-end: #${day + 1}`,
  ]);
  const knowledge = KNOWLEDGE.split("\n").map((line, day) => {
    const [tag, text, why] = line.split(/: |\|/);
    return `---\ntype: decision\nsummary: ${text}\nstored: 2026-10-${10 + day}T10:00:00.000Z\ntags: [${tag}]\n---\n${text}\n\n**Why:** ${why}`;
  });
  const memory = join(root, ".ijfw", "memory");
  mkdirSync(memory, { recursive: true });
  writeFileSync(join(memory, "project-journal.md"), `# project-journal\n${journal.join("\n")}\n`);
  writeFileSync(join(memory, "knowledge.md"), `# Knowledge Base\n${knowledge.join("\n")}\n`);
  writeFileSync(
    join(memory, "handoff.md"),
    "# Handoff\n\n## Next steps\n\n- Move the old photos to the object store\n",
  );
}

/** Makes a pattern of every topic that it is shown, which is the dearest answer, and finds nothing else. */
function answerTo(request: ModelRequest): unknown {
  const [first] = request.messages;
  const topics = [...(first?.text ?? "").matchAll(/<topic>\n(.*?)\n<\/topic>/gs)];
  if (topics.length === 0) return emptyAnswer(request);
  const patterns = topics.map(([, listed = ""]) => {
    const lines = Array.from(listed.matchAll(/^(\d+)\. (.*)/gm), ([, entry, text]) => ({ entry: Number(entry), text }));
    return { entries: lines.map(({ entry }) => entry), why: lines[0], rule: lines[1], how: lines[2] };
  });
  return { patterns };
}

async function measure(mode: Mode): Promise<{ calls: number; input: number; output: number; proposed: number }> {
  const root = mkdtempSync(join(tmpdir(), "sleep-cycle-stores-"));
  const spent = { calls: 0, input: 0, output: 0 };
  const model: ModelPort = {
    label: "a scripted model",
    async send(request: ModelRequest): Promise<ModelReply> {
      const text = JSON.stringify(answerTo(request));
      const tokens = { inputTokens: estimateRequest(request), outputTokens: estimateTokens(text), cachedTokens: 0 };
      spent.calls++;
      spent.input += tokens.inputTokens;
      spent.output += tokens.outputTokens;
      console.error(`${mode}: ${tokens.inputTokens} in, ${tokens.outputTokens} out: ${request.system.slice(0, 60)}…`);
      return { outcome: "replied", text, toolCalls: [], tokens };
    },
  };
  try {
    writeStore(root);
    const report = await openEngine({ root, now: () => new Date("2026-12-20T12:00:00") }).run({ mode, model });
    const failed = report.phases.find(({ status }) => status === "failed");
    if (failed) throw new Error(`${failed.name} failed: ${failed.reason}`);
    return { ...spent, proposed: report.proposed };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  console.log("| Mode | Calls | Tokens in | Tokens out | Total | Proposals |\n|---|---|---|---|---|---|");
  for (const mode of ["nap", "full"] as const) {
    const { calls, input, output, proposed } = await measure(mode);
    console.log(`| \`${mode}\` | ${calls} | ${input} | ${output} | ${input + output} | ${proposed} |`);
    if (input + output > LIMITS[mode]) process.exitCode = 1;
  }
}

void main();
