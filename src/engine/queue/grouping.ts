/** Turns like changes into groups that a person can review, less the parts that are known, spoken for or invalid. */

import { counted, groupBy } from "../../base";
import type { SharedView } from "../../brain/shared-view";
import { redact } from "../../model/secrets/redact";
import type { PhaseContext } from "../../phases/shared/phase";
import { type GroupDraft, identityOfPart, isLive, toPart, withParts } from "../../review/groups";
import { toProposal } from "../../review/identity";
import { vacatesPath } from "../../review/operations";
import { siftParts } from "../../review/plan";
import type { Draft, Part, Proposal } from "../../review/proposal";
import { misplacedWords, sharedProposals } from "../../review/sharing";
import type { Intake } from "./intake";

const MOST_PARTS = 50;
/** The report names this many of the parts that were not let in, and counts the rest. */
const FAULTS_NAMED = 5;

type Proposing = Pick<PhaseContext, "brain" | "shared" | "moves" | "cycle" | "propose" | "remark">;

/** Gives the number of parts that are new in the queue. */
export async function proposeGroup(draft: GroupDraft, intake: Intake, context: Proposing): Promise<number> {
  const fresh = await validParts(unknownParts(draft, intake, context), draft, intake, context);
  const most = draft.most ?? MOST_PARTS;
  let queued = 0;
  // One private note would keep a whole group out of git, so such parts have groups of their own.
  for (const [isShared, parts] of groupBy(fresh, (part) =>
    isSharedGroup(trialOf(draft, [part], context), context.shared),
  )) {
    const growing = [...intake.pending.values()].find(
      (old) =>
        old.group?.sort === draft.sort &&
        old.cycle !== context.cycle &&
        old.edits.length === 0 &&
        (old.parts ?? []).filter(isLive).length + parts.length <= most &&
        isSharedGroup(old, context.shared) === isShared &&
        !intake.isOverruled(old.id),
    );
    // A group that gains parts gets a new id, since the person may have seen the old one.
    const carried = growing?.parts?.filter(({ outdated }) => outdated === undefined) ?? [];
    const isExempt = growing !== undefined && !growing.held;
    for (const some of evenShares(parts, most)) {
      const { status, id } = await context.propose({ ...draftOf(draft, [...carried, ...some]), isExempt });
      if (status !== "queued") continue;
      queued += some.length;
      if (growing && intake.pending.has(id)) intake.replace(growing.id, id);
    }
  }
  return queued;
}

/** A group with the drops and the typing of the one that it replaces, which the person may have made during the cycle. */
export function withRevisionsOf(old: Proposal, group: Proposal): Proposal {
  const dropped = new Set(old.parts?.filter((part) => part.dropped).map(({ key }) => key));
  const parts = (group.parts ?? []).map((part) => ({ ...part, dropped: dropped.has(part.key) || undefined }));
  return withParts({ ...group, edits: old.edits }, parts);
}

/** The parts that nobody has seen, on notes that no pending change removes, and that remove no note which one is about. */
function unknownParts({ parts, sort }: GroupDraft, intake: Intake, { brain, moves }: Proposing): Part[] {
  if (parts.length === 0) return [];
  const waiting = [...intake.pending.values()].flatMap((each) => each.parts ?? []);
  const dropped = [...intake.outdated.waiting.values()].flatMap(({ parts = [] }) =>
    parts.filter((part) => part.dropped),
  );
  const offered = [...waiting.filter(({ outdated }) => outdated === undefined), ...dropped];
  const known = new Set([...intake.rejectedParts(), ...offered.map((part) => identityOfPart(part, moves))]);
  const spokenFor = new Set(waiting.filter(isLive).flatMap(({ targets }) => targets));
  return parts.flatMap((each) => {
    const isBusy =
      each.targets.some((path) => intake.holds(path)) ||
      each.operations.some((operation) => vacatesPath(operation) && spokenFor.has(operation.path));
    const part = isBusy ? undefined : toPart(each, sort, brain);
    if (!part || known.has(identityOfPart(part, moves))) return [];
    known.add(identityOfPart(part, moves));
    return [part];
  });
}

/** The report says why each of the others is left out. */
async function validParts(
  parts: readonly Part[],
  draft: GroupDraft,
  intake: Intake,
  context: Proposing,
): Promise<Part[]> {
  if (parts.length === 0) return [];
  const checked: Part[] = [];
  for (const part of parts) {
    const alone = trialOf(draft, [part], context);
    const objection = misplacedWords(alone, context.shared) ?? (await intake.objectionTo(alone));
    checked.push({ ...part, line: await redact(part.line), outdated: objection });
  }
  const sifted = siftParts(trialOf(draft, checked.filter(isLive), context), intake).parts;
  const faulty = [...checked, ...sifted].filter((part) => !isLive(part));
  for (const { line, outdated } of faulty.slice(0, FAULTS_NAMED))
    context.remark(`Not queued: ${line.replace(/\.$/, "")}. ${outdated}.`);
  if (faulty.length > FAULTS_NAMED)
    context.remark(`Not queued either: ${counted(faulty.length - FAULTS_NAMED, "more change")} of that sort.`);
  return sifted.filter(isLive);
}

function draftOf({ kind, sort, titles, reason, obvious }: GroupDraft, parts: readonly Part[]): Draft {
  const about = [sort, ...parts.map(({ key }) => key).sort()].join(" ");
  return withParts<Draft>({ kind, title: "", reason, targets: [], about, obvious, group: { sort, titles } }, parts);
}

/** A group that is only looked at, and never queued. */
function trialOf(draft: GroupDraft, parts: readonly Part[], { brain }: Proposing): Proposal {
  return toProposal(draftOf(draft, parts), brain, { phase: "", cycle: "" });
}

function isSharedGroup(group: Proposal, shared: SharedView): boolean {
  return sharedProposals([group], shared).length > 0;
}

/** As few lists as `most` allows, of about one size. */
function evenShares<Item>(items: readonly Item[], most: number): Item[][] {
  const count = Math.ceil(items.length / most);
  const size = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, at) => items.slice(at * size, (at + 1) * size));
}
