/** The brain without its private notes, in pages. */

import { bestFirst, clipped, Refusal } from "../../base";
import { withRemedies } from "../../brain/health/by-hand";
import { wantedPages } from "../../brain/health/links";
import { byMetric, type Health, type HealthFinding, METRIC_NAMES, METRICS } from "../../brain/health/metrics";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import type { Shared, SharedView } from "../../brain/shared-view";
import { redact } from "../../model/secrets/redact";
import type { Candidate } from "../../phases/shared/phase";
import { type PromptText, steering } from "../../phases/shared/prompt";
import type { Proposal } from "../../review/proposal";
import { sharedProposals } from "../../review/sharing";
import { phaseView } from "../cycle/cycle";
import { candidates } from "../cycle/run";
import type { OpenBrain } from "../open/open-brain";
import { StoredQueue } from "../queue/stored-queue";
import { rememberSearch } from "../recall/unanswered";
import type { Briefing, Listed, Page, Paging } from "../types/agent";

export const DEFAULT_PAGE = 20;
export const LARGEST_PAGE = 50;
const LONGEST_TITLE = 200;

/** All that an agent may learn of a brain. The whole brain stays inside, and only what is shared comes out. */
export class SharedBrain {
  constructor(private readonly open: OpenBrain) {}

  get shared(): SharedView {
    return this.open.shared;
  }

  get layout(): string {
    return this.open.layout.name;
  }

  briefing(): Briefing {
    const { name, filing, lacks } = this.open.layout;
    const kinds = filing && Object.keys(filing.kinds).length > 1 ? filing.kinds : undefined;
    return { layout: name, isMemoryStore: filing !== undefined, hasTasks: !lacks.tasks, advice: filing?.advice, kinds };
  }

  /** The health, with only the findings in notes that may be shared. The score is of the whole brain. */
  health(): Omit<Health, "problems"> {
    const { figures, findings: all, applies, isNeverTidied } = this.open.health();
    const shared = byMetric((metric) => all[metric].filter(({ path }) => this.shared.note(path)));
    // A listing is shared without its blocks on private notes, and so without the pages that those want.
    const isShown = ({ path, title }: HealthFinding): boolean =>
      this.shared.bodyOf(requiredNote(this, path)).includes(title);
    const findings = { ...shared, wanted_pages: wantedPages(shared.broken_links).filter(isShown) };
    const counts = byMetric((metric) => findings[metric].length);
    for (const metric of METRIC_NAMES) if (METRICS[metric].unit && counts[metric] > 0) counts[metric] = figures[metric];
    return {
      findings,
      applies,
      isNeverTidied,
      byHand: withRemedies<Pick<Health, "findings" | "byHand">>({ findings }, this.open.brain).byHand,
      figures: { notes: this.shared.notes.length, score: figures.score, ...counts },
    };
  }

  pending(): Shared<Proposal>[] {
    const queue = new StoredQueue(this.open);
    const outdatedLast = bestFirst(queue.ranked(), (each) => Number(typeof queue.plan(each) !== "string"));
    return sharedProposals(outdatedLast, this.shared);
  }

  /** The open tasks that no pending proposal holds, and the sets of paths whose merge was rejected. */
  mergeable(): { tasks: Shared<Note>[]; rejected: Shared<string[]>[] } {
    const { queue } = phaseView(this.open);
    const rejected = queue.decided.filter(({ kind, verdict }) => kind === "merge" && verdict === "rejected");
    const tasks = this.shared.notes.filter((note) => isWork(note) && isOpen(note) && !queue.holds(note.path));
    const groups = rejected.map(({ basis }) => Object.keys(basis));
    return { tasks, rejected: this.shared.onlyFrom(groups, (paths) => paths) };
  }

  async candidates(): Promise<Shared<Candidate>[]> {
    return this.shared.only(await candidates(this.open));
  }

  steering(): PromptText {
    return steering(phaseView(this.open));
  }

  /** Notes a search that found nothing, for `replay`. */
  rememberMiss(query: string): Promise<void> {
    return rememberSearch(this.open, query);
  }
}

/** A private note gets the same refusal as a missing one. */
export function requiredNote(open: Pick<SharedBrain, "shared">, name: string): Shared<Note> {
  const note = open.shared.named(name);
  if (note) return note;
  throw new Refusal(`There is no note "${name}". Use a path that a search gave you.`);
}

export async function listed(open: Pick<SharedBrain, "shared">, note: Shared<Note>): Promise<Listed> {
  const { path, type, status } = note;
  const parent = open.shared.parentOf(path);
  return {
    path,
    // Redacted before it is cut: half a secret is not recognised.
    title: clipped(await redact(note.title), LONGEST_TITLE),
    type,
    ...(isWork(note) || type === "project" ? { status } : {}),
    ...(parent ? { parent: parent.path } : {}),
  };
}

export async function pageOf<From, Item>(
  all: readonly From[],
  { offset = 0, limit = DEFAULT_PAGE }: Paging = {},
  describe: (each: From) => Item | Promise<Item>,
): Promise<Page<Item>> {
  const end = offset + Math.min(limit, LARGEST_PAGE);
  const items = await Promise.all(all.slice(offset, end).map(describe));
  return { items, total: all.length, ...(end < all.length ? { nextOffset: end } : {}) };
}

/** Plain data with every string in it redacted. */
export async function redacted<Data>(data: Data): Promise<Data> {
  if (typeof data === "string") return (await redact(data)) as Data;
  if (Array.isArray(data)) return (await Promise.all(data.map(redacted))) as Data;
  if (data === null || typeof data !== "object") return data;
  const entries = Object.entries(data).map(async ([key, value]) => [key, await redacted(value)]);
  return Object.fromEntries(await Promise.all(entries));
}
