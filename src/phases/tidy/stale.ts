/** Asks about memories that may no longer hold, because a date in them has passed or a file that they name is gone. */

import { clipped, hashOf, oneLine } from "../../base";
import { indexFiles } from "../../brain/notes/layout";
import { bodyOf, type Note } from "../../brain/notes/note";
import { commitName } from "../../brain/sources";
import type { Evidence } from "../../review/claims/claim";
import type { Choice, Draft, SupersedeOperation } from "../../review/proposal";
import { type Statement, statementsOf } from "../knowledge/statements";
import { choice, noChange, summaryCheck } from "../shared/changes";
import { standingKnowledge } from "../shared/notes";
import { countQueued } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";

const LIMIT =
  /\b(?:until|till|through|expires?(?: on)?|ends(?: on)?|deadline(?: is|:)?|due(?: on| by)?)\s+(?:\w+day,? )?(\d{4}-\d\d-\d\d)/gi;
/** A sentence about the past is as true after its date as before. */
const PAST = /\b(?:was|were|had|did|used to|ran|lasted)\b/i;
const FILE = /(?<![\w/.~:-])(?:[\w-][\w.-]*\/)+[\w.-]+\.[a-z]\w{0,7}\b|(?<=`)[\w-][\w.-]*\.[a-z]\w{0,7}(?=`)/gi;

interface Sign {
  readonly why: string;
  readonly evidence: readonly Evidence[];
}

/** Asks one question for each such statement. Age alone is never a reason. */
export async function askAboutStale(context: PhaseContext): Promise<void> {
  const { brain, settings } = context;
  const asked = countQueued(context);
  for (const note of standingKnowledge(context)) {
    for (const statement of statementsOf(note, context)) {
      const sign = signOf(statement.says, context);
      if (!sign) continue;
      if (asked() >= settings.staleMemories) {
        context.next("Ask about more stale memories.");
        return;
      }
      if ((await context.propose(questionOf(statement, sign, context))).status !== "queued") continue;
      // One answer may remove the file that a second question is about.
      if (brain.layout.index) break;
    }
  }
}

function signOf(says: string, { today, outside }: PhaseContext): Sign | undefined {
  if (PAST.test(says)) return undefined;
  const days = Array.from(says.matchAll(LIMIT), (match) => match[1] ?? "");
  const last = days.sort().at(-1);
  if (last && last < today) return { why: `its date, ${last}, has passed`, evidence: [] };
  for (const file of says.match(FILE) ?? []) {
    const commit = outside.removal(file);
    if (!commit) continue;
    const quote = commit.message.split("\n")[0] || commit.hash;
    const { hash, date } = commit;
    const evidence: Evidence = { source: commitName(hash), origin: "external", quote, start: 0, date };
    return { why: `${file} was removed on ${date}`, evidence: [evidence] };
  }
  return undefined;
}

function questionOf(statement: Statement, sign: Sign, { brain, today }: PhaseContext): Draft {
  const { path, topic, written } = statement;
  const evidence = [statement.evidence, ...sign.evidence];
  const note = brain.notes.get(path);
  const { index } = brain.layout;
  const isLinked = brain.edgesTo(path).some(({ from }) => ![path, ...indexFiles(brain.layout)].includes(from));
  const why = `${today}, ${sign.why}`;
  const mark: SupersedeOperation = { op: "supersede", path, text: written.text, quote: written.quote, why };
  const removal = (memory: Note): Choice => ({
    kind: "archive",
    title: `Remove the memory “${topic}”`,
    reason: `It is stale: ${sign.why}. Its line in the index goes too.`,
    evidence,
    operations: [{ op: "delete", path, hash: hashOf(memory.text) }],
    losses: bodyOf(memory)
      .split(/\r?\n/)
      .filter((line) => line.trim()),
  });
  return {
    kind: "question",
    about: "stale",
    title: `Does “${clipped(oneLine(statement.says), 80)}” still hold?`,
    reason: `It stands in ${path}, and ${sign.why}. Nothing changes until you choose.`,
    targets: [path],
    evidence,
    choices: [
      ...(note && index && !isLinked ? [removal(note)] : []),
      {
        ...choice("supersede", "Mark it as no longer holding", `It stays in the file.${summaryCheck(mark, brain)}`, [
          mark,
        ]),
        evidence: [...sign.evidence],
      },
      noChange("It still holds", "supersede"),
    ],
  };
}
