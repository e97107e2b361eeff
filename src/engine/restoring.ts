import { Refusal } from "../brain/refusal";
import { counted } from "../brain/wording";
import { type Claim, claimsOf, filesOf, type Operation, type Proposal } from "../review/proposal";
import type { Preview } from "./api";
import { Desk } from "./desk";
import type { OpenBrain } from "./open-brain";

/** Puts back the claims that the person dropped. Callers hold the write lock. */
export function restoreClaims(open: OpenBrain, id: string): Preview {
  const desk = new Desk(open);
  const proposal = desk.find(id);
  const home = proposal.operations.find((operation) => operation.op === "claims");
  if (!home || proposal.dropped.length === 0) throw new Refusal(`No claim has been dropped from ${proposal.id}.`);
  const byDate = (a: Claim, b: Claim): number => (a.evidence.date ?? "").localeCompare(b.evidence.date ?? "");
  const stamp = proposal.operations.find((operation) => operation.op === "stamp");
  const sources = new Set(
    proposal.dropped.flatMap(({ evidence }) => (evidence.origin === "note" ? [evidence.source] : [])),
  );
  const unstamped = [...sources].filter((path) => !filesOf(proposal).includes(path));
  const operations: Operation[] = [
    ...proposal.operations.map((each) =>
      each === home ? { ...home, claims: [...home.claims, ...proposal.dropped].sort(byDate) } : each,
    ),
    ...(stamp ? unstamped.map((path) => ({ ...stamp, path })) : []),
  ];
  const restored = recounted({ ...proposal, operations, dropped: [] });
  desk.refresh([restored]);
  const preview = desk.preview(restored);
  if (preview.item.outdated) throw new Refusal(`${preview.item.outdated}.`);
  desk.save(restored);
  return preview;
}

/** With the counts in its title and reason brought into line with its claims. */
export function recounted(proposal: Proposal): Proposal {
  const claims = claimsOf(proposal);
  const sources = new Set(claims.map(({ evidence }) => evidence.source));
  const recount = (text: string): string =>
    text
      .replace(/^(Add )?\d+ claims?/, `$1${counted(claims.length, "claim")}`)
      .replace(/(?<=claims? from )\d+ sources?/, counted(sources.size, "source"));
  return { ...proposal, title: recount(proposal.title), reason: recount(proposal.reason) };
}
