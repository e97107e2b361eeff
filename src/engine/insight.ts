import type { OpenBrain } from "./open/open-brain";
import { dashboard } from "./queries/dashboard";
import { claimsIn, editsEpisode, keepTyped, misquotations, stampsOf } from "./queries/drafts";
import { faultsOf } from "./queries/faults";
import { fix, fixesFor } from "./queries/fixes";
import { accountOf, cycles, lastRun } from "./queries/past-cycles";
import { provenance, yieldOf } from "./queries/provenance";
import { conversation, locate, transcripts } from "./queries/quotations";
import { parentsFor, repoint } from "./queue/moving";
import { promote, topicsFor } from "./queue/promote";
import { remake } from "./queue/revising";
import type { InsightApi } from "./types/queries";

/** The ways in which the facade reaches its brain. */
export interface Access {
  /** As it is. */
  open(): OpenBrain;
  /** Once no change is half done. */
  settled(): Promise<OpenBrain>;
  /** As the only writer. */
  writing<Result>(work: (brain: OpenBrain) => Result): Promise<Result>;
}

export function insightOf({ open, settled, writing }: Access): InsightApi {
  return {
    locate: async (quoted) => locate(open(), quoted),
    conversation: async (source) => conversation(open(), source),
    transcripts: async () => transcripts(open()),
    claimsIn: async (id, text) => claimsIn(await settled(), id, text),
    stampsOf: async (id) => stampsOf(await settled(), id),
    misquotations: async (id) => misquotations(await settled(), id),
    editsEpisode: async (id, path, { from, text }) => editsEpisode(open(), id, path, from, text),
    keepTyped: (id, path, { from, text }) => writing((brain) => keepTyped(brain, id, path, from, text)),
    parentsFor: async (path) => parentsFor(open(), path),
    repoint: async (id, parent) => repoint(await settled(), id, parent),
    remake: (id) => writing((brain) => remake(brain, id)),
    topicsFor: async (text) => topicsFor(open(), text),
    promote: async (quoted, topic) => promote(await settled(), quoted, topic),
    cycles: async () => cycles(open()),
    lastRun: async () => lastRun(open()),
    accountOf: async (cycle) => accountOf(await settled(), cycle),
    dashboard: async () => dashboard(open()),
    faults: async () => faultsOf(open().brain),
    fixesFor: async (fault) => fixesFor(open(), fault),
    fix: async (wanted) => fix(await settled(), wanted),
    provenance: async (path, text, offset) => provenance(open(), path, text, offset),
    yieldOf: async (path) => yieldOf(open(), path),
  };
}
