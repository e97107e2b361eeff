/** What a decision buys the person. It orders the queue, and picks the few items that a cycle offers. */

import { quotationsOf } from "./claims/claim";
import { claimsOf, evidenceOf, filesOf, type Kind, type Proposal } from "./proposal";
import { type Disfavour, sortOf } from "./track-record";

/** The worth of one item of each kind, unless the item states its own. */
const WORTH: Readonly<Record<Kind, number>> = {
  // The person asked for it, so it stays on top whatever its age.
  forget: 1000,
  rule: 0.75,
  recall: 0.5,
  note: 0.7,
  synthesis: 0.6,
  repair: 0.6,
  merge: 0.6,
  supersede: 0.6,
  remove: 0.55,
  complete: 0.55,
  map: 0.5,
  index: 0.5,
  question: 0.5,
  reparent: 0.45,
  archive: 0.42,
  reclassify: 0.4,
  link: 0.35,
  task: 0.3,
};

/** What is added each time that the sources, claims or mended files of an item double. */
const PER_DOUBLING = 0.1;
/** What is left of its worth where QA failed an item, or the person keeps turning down its sort. */
const DOUBTED = 0.25;
/** What is left after each month in which the person has passed it over. */
const PER_MONTH = 0.95;

/** The most valuable first. */
export function byWorth(proposals: readonly Proposal[], disfavoured: ReadonlyMap<string, Disfavour>): Proposal[] {
  const newest = proposals.reduce((latest, each) => Math.max(latest, monthOf(each) ?? 0), 0);
  const ranked = proposals.map((proposal) => {
    const doubts = Number(proposal.qa?.passed === false) + Number(disfavoured.has(sortOf(proposal)));
    const age = newest - (monthOf(proposal) ?? newest);
    return { proposal, worth: worthOf(proposal) * DOUBTED ** doubts * PER_MONTH ** age };
  });
  ranked.sort(
    ({ proposal: a, worth: ours }, { proposal: b, worth: theirs }) =>
      theirs - ours || a.title.localeCompare(b.title) || a.id.localeCompare(b.id),
  );
  return ranked.map(({ proposal }) => proposal);
}

function worthOf(proposal: Proposal): number {
  const { kind, worth = WORTH[kind], dropped, targets } = proposal;
  // Dropped claims and parts still count, so that a row stays where it is while the person works on it.
  const claims = claimsOf(proposal).length + dropped.length;
  const sources = new Set([...evidenceOf(proposal), ...dropped.flatMap(quotationsOf)].map(({ source }) => source));
  // A question takes two decisions, the choice and then its diff.
  if (kind === "question") return worth / 2;
  const mended = proposal.parts?.length ?? Math.min(filesOf(proposal).length, targets.length);
  const size = claims > 0 ? sources.size * claims ** 0.25 : mended;
  return worth * (1 + PER_DOUBLING * Math.log2(Math.max(size, 1)));
}

/** The month of its cycle, as a running number. A cycle's id starts with its day. */
function monthOf({ cycle }: Proposal): number | undefined {
  const [, year, month] = /^(\d{4})(\d{2})/.exec(cycle) ?? [];
  return year ? Number(year) * 12 + Number(month) : undefined;
}
