/** Slips in the agent's stance. Each is noted, and one that recurs in separate sessions becomes a rule. */
import * as z from "zod";
import { clipped, counted, oneLine } from "../../base/wording";
import type { PhaseContext } from "../shared/phase";
import type { DreamAnswer } from "./prompt";
import { proposeRule } from "./rules";
import { type ShownSources, verifyCitation } from "./shown";
import { STANCE_NAMES, STANCES } from "./stances";

const PAGE = "drift";
const SIGHTINGS_KEPT = 40;
const QUOTED_CHARACTERS = 160;

const sightingSchema = z.object({
  stance: z.enum(STANCE_NAMES),
  evidence: z.object({
    source: z.string(),
    origin: z.literal("transcript"),
    quote: z.string().min(1),
    start: z.number().int(),
    date: z.string().optional(),
    speaker: z.literal("assistant"),
    session: z.string().optional(),
    turn: z.number().int().optional(),
  }),
});

/** Gives the journal's lines, and the proposals. */
export async function noteDrift(
  { drifts = [] }: DreamAnswer,
  exhibits: ShownSources,
  context: PhaseContext,
): Promise<{ lines: string[]; ids: string[] }> {
  const { notebook, readings, settings } = context;
  const sightings = z.array(sightingSchema).catch([]).parse(notebook.get(PAGE));
  const lines: string[] = [];
  for (const drift of drifts) {
    const { stance } = drift;
    const verdict = await verifyCitation(exhibits, drift, "assistant");
    if ("fault" in verdict) {
      const source = exhibits.get(drift.source)?.name ?? drift.source;
      context.leaveOut({ source, text: `Drift: ${stance}`, reason: verdict.fault });
      continue;
    }
    const { source, quote } = verdict.verified;
    if (sightings.some((each) => each.stance === stance && each.evidence.source === source)) continue;
    sightings.push(sightingSchema.parse({ stance, evidence: verdict.verified }));
    lines.push(`Drift, ${stance}: “${clipped(oneLine(quote), QUOTED_CHARACTERS)}” (${source})`);
    notebook.set(PAGE, sightings.slice(-SIGHTINGS_KEPT));
  }

  const ids: string[] = [];
  for (const stance of STANCE_NAMES) {
    const seen = sightings.filter((each) => each.stance === stance).map(({ evidence }) => evidence);
    const [evidence, ...more] = seen.toReversed();
    if (!evidence || seen.length < settings.driftSessions || readings.marks("dream", stance).length > 0) continue;
    const why = `The agent was ${stance} in ${counted(seen.length, "session")}.`;
    const claim = { text: STANCES[stance].rule, evidence, inferred: true };
    const id = await proposeRule({ ...STANCES[stance], why }, claim, context, { more });
    if (!id) continue;
    ids.push(id);
    readings.record("dream", stance, "rule", [id]);
  }
  return { lines, ids };
}
