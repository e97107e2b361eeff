/** The settings and reports of cycles that run without the person. */
import type { Kind } from "../../review/proposal";

export type TrustLevel = 1 | 2 | 3 | 4;

export const TRUST_LEVELS: Readonly<Record<TrustLevel, string>> = {
  1: "You review everything",
  2: "QA reviews first, and you review its decisions",
  3: "Knowledge that QA passes is accepted, and you see the rejections",
  4: "A pull request merges itself when QA passed all its knowledge and nothing in it must wait",
};

export const MECHANICAL_KINDS = [
  "index",
  "refile",
  "complete",
  "merge",
  "reparent",
  "archive",
  "reclassify",
  "link",
  "repair",
] as const;
export type MechanicalKind = (typeof MECHANICAL_KINDS)[number];

/** What may happen without the person. Only ever from their own settings, flags or environment. */
export interface Automation {
  readonly trust?: TrustLevel;
  /** Kinds that a cycle applies without review. */
  readonly mechanical?: readonly MechanicalKind[];
  /** Commit what is accepted or undone, and the shared state. */
  readonly commit?: boolean;
  /** Pull before a cycle, and again at its `sync`. */
  readonly pull?: boolean;
  /** Push at a cycle's `sync`. */
  readonly push?: boolean;
}

/** With this, a cycle asks GitHub what became of its pull requests, and leaves all knowledge to them. */
export interface GitHubAccess {
  readonly token: string;
  readonly apiUrl?: string;
  /** `owner/name`. By default it is read from the address of `origin`. */
  readonly repository?: string;
  /** The branch that pull requests merge into. By default the current one. */
  readonly base?: string;
}

export interface Due {
  readonly due: boolean;
  readonly reason: string;
}

export interface TrustReport {
  readonly level: TrustLevel;
  /** How many proposals both QA and the person judged, and on how many they agreed. */
  readonly judged: number;
  readonly agreed: number;
  /** The next level, only where the evidence supports it. */
  readonly offer?: TrustLevel;
  readonly reason: string;
}

export interface PullRequestReport {
  /** Null where there is nothing to put on one. */
  readonly branch: string | null;
  readonly pushed: boolean;
  readonly number: number | null;
  readonly url: string | null;
  /** The proposals that this call added, one commit each. */
  readonly commits: readonly { readonly id: string; readonly kind: Kind; readonly title: string }[];
  readonly questions: number;
  /** What stays in the queue because it cannot go on the branch. */
  readonly left: readonly { readonly id: string; readonly title: string; readonly reason: string }[];
  readonly autoMerge: "off" | "enabled" | "merged";
  /** What was done, in a sentence or two. */
  readonly reason: string;
  readonly body: string;
}
