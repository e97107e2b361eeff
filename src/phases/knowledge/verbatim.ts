import { oneLine } from "../../base/wording";
import { bodyOf } from "../../brain/notes/note";
import { withoutLinks } from "../../markdown/links";
import type { Claim } from "../../review/claims/claim";
import { holdsSecret } from "../../review/claims/verify";
import type { PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";

const LONGEST_ITEM = 2000;

/** An item of an episode as a claim in the writer's own words. A hidden comment ends it, and so does an `id::`, which must stay unique. */
export function verbatimClaim(
  { note, date }: Episode,
  start: number,
  end: number,
  label: string,
  labelFirst: boolean,
): Claim {
  const quote = bodyOf(note)
    .slice(start, end)
    .replace(/(?:\n[ \t]*id:: |%%)[\s\S]*/, "")
    .trimEnd();
  const text = oneLine(withoutLinks(quote, labelFirst).replace(/^\s*>/gm, "").replaceAll("**", ""));
  return { text, label, evidence: { source: note.path, origin: "note", quote, start, date } };
}

/** The claims that may be written; the report lists the others. */
export async function writable(claims: readonly Claim[], context: PhaseContext): Promise<Claim[]> {
  const kept: Claim[] = [];
  for (const claim of claims) {
    const { source, quote } = claim.evidence;
    const whole = context.brain.notes.get(source)?.text ?? quote;
    const reason =
      quote.length > LONGEST_ITEM
        ? "it is too long to be one claim"
        : (await holdsSecret(quote, whole)) && "it holds a secret";
    if (reason) context.leaveOut({ source, text: claim.label ?? "", reason });
    else kept.push(claim);
  }
  return kept;
}
