import type { TextDocument, TextIndex } from "./text-index";

const VOTERS = 10;
/** A clear choice meets all three. In a small brain a few weak votes can be a large share, hence the last two. */
const CLEAR_SHARE = 0.6;
const CLEAR_VOTERS = 3;
const CLEAR_SIMILARITY = 0.3;

export interface RankedParent {
  readonly key: string;
  /** Its share of the vote, from 0 to 1. A voter can back both itself and its parent, so shares need not sum to 1. */
  readonly score: number;
  /** Its children among the similar tasks, and itself if it is one of them; the most similar first. */
  readonly voters: string[];
  /** The similarity of the first of them. */
  readonly nearest: number;
  /** True for a first choice with enough support to propose rather than ask about. */
  readonly clear: boolean;
}

interface Tally {
  readonly key: string;
  readonly voters: string[];
  readonly nearest: number;
  votes: number;
}

/**
 * Possible parents of a task, best first. Each of the most similar tasks votes, with its similarity, for its parent and
 * for itself. Votes for no allowed parent stay in the total, so a task among parentless ones gets only low shares.
 * Neither the task nor anything below it is offered.
 */
export function rankParents(
  index: TextIndex,
  task: TextDocument,
  parentOf: (key: string) => string | undefined,
  mayBeParent: (key: string) => boolean,
): RankedParent[] {
  const tallies = new Map<string, Tally>();
  let total = 0;
  for (const { key: voter, score } of index.similar(task, VOTERS)) {
    total += score;
    for (const key of new Set([voter, parentOf(voter)])) {
      if (key === undefined || !mayBeParent(key) || isWithin(key, task.key, parentOf)) continue;
      const tally = tallies.get(key) ?? { key, voters: [], nearest: score, votes: 0 };
      tally.votes += score;
      tally.voters.push(voter);
      tallies.set(key, tally);
    }
  }
  return [...tallies.values()]
    .sort((a, b) => b.votes - a.votes || (a.key < b.key ? -1 : 1))
    .map(({ key, voters, nearest, votes }, place) => {
      const score = votes / total;
      const supported = score >= CLEAR_SHARE && voters.length >= CLEAR_VOTERS && nearest >= CLEAR_SIMILARITY;
      return { key, score, voters, nearest, clear: place === 0 && supported };
    });
}

function isWithin(key: string, root: string, parentOf: (key: string) => string | undefined): boolean {
  // A brain's parents can form a cycle.
  const seen = new Set<string>();
  for (let at: string | undefined = key; at !== undefined && !seen.has(at); at = parentOf(at)) seen.add(at);
  return seen.has(root);
}
