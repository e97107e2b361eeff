/**
 * Proposals that do not apply to today's notes. They may apply again, as on another branch, so each stays in the queue
 * until it is decided or replaced. Meanwhile it holds up nothing.
 */

import { addTo } from "../../base";
import { wording } from "../../markdown";
import { type Evidence, quotationsOf, sourcesCitedBy } from "../../review/claims/claim";
import { claimsOf, filesOf, type Proposal } from "../../review/proposal";
import { coveredBy } from "../../search";
import type { Retired } from "./retired";

/** A new quotation that has this share of an old one's words is that quotation, edited. */
const EDITED = 0.5;

export class Outdated {
  readonly waiting = new Map<string, Proposal>();
  private readonly bySubject = new Map<string, Proposal[]>();
  /** By id, the quotations that no new proposal has taken over. */
  private readonly uncovered = new Map<string, Evidence[]>();

  constructor(private readonly retired: Retired) {}

  add(proposal: Proposal): void {
    this.waiting.set(proposal.id, proposal);
    for (const subject of subjectsOf(proposal)) addTo(this.bySubject, subject, proposal);
  }

  /** Takes out those that a new proposal replaces. `same` have its identity. What the person has typed in stays. */
  giveWayTo(fresh: Proposal, same: readonly Proposal[]): void {
    if (this.waiting.size === 0) return;
    const near = subjectsOf(fresh).flatMap((subject) => this.bySubject.get(subject) ?? []);
    for (const old of new Set([...same, ...near])) {
      if (!this.waiting.has(old.id) || old.edits.length > 0) continue;
      if (!same.includes(old) && !this.isReplaced(old, fresh)) continue;
      this.waiting.delete(old.id);
      this.retired.add(old.id, false);
    }
  }

  /** Counts the claims that another proposal carries on as taken over. */
  carried(old: Proposal, part: Proposal): void {
    const taken = new Set(claimsOf(part).map(({ evidence }) => evidence.quote));
    this.uncovered.set(
      old.id,
      this.uncoveredIn(old).filter(({ quote }) => !taken.has(quote)),
    );
  }

  /** A note is replaced claim by claim, and any other change by one of its sort on the same notes. */
  private isReplaced(old: Proposal, fresh: Proposal): boolean {
    if (old.kind !== "note")
      return old.phase === fresh.phase && (old.kind === fresh.kind || [old.kind, fresh.kind].includes("question"));
    if (fresh.kind !== "note") return false;
    const quoted = claimsOf(fresh).flatMap(quotationsOf);
    const isRequoted = ({ source, quote }: Evidence): boolean => {
      const quotes = quoted.flatMap((each) => (each.source === source ? [each.quote] : []));
      return quotes.some((each) => wording(each) === wording(quote)) || coveredBy(quotes, EDITED)(quote);
    };
    const rest = this.uncoveredIn(old).filter((each) => !isRequoted(each));
    this.uncovered.set(old.id, rest);
    return rest.length === 0;
  }

  private uncoveredIn(old: Proposal): Evidence[] {
    return this.uncovered.get(old.id) ?? claimsOf(old).map(({ evidence }) => evidence);
  }
}

/** The sources of a note's claims, or else the files that a change or its choices would write. */
function subjectsOf(proposal: Proposal): string[] {
  // A group is no answer to one note, and an outdated one stays for the parts that were dropped from it.
  if (proposal.parts) return [];
  if (proposal.kind === "note") return sourcesCitedBy(claimsOf(proposal));
  const files = [proposal, ...proposal.choices].flatMap(({ operations }) =>
    filesOf({ operations: operations.filter(({ op }) => op !== "enter" && op !== "strike") }),
  );
  return [...new Set(files.length > 0 ? files : [...proposal.targets, ...filesOf(proposal)])];
}
