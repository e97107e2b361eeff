/** Mends what an owner would mend, in every layout and with no model. Like changes are proposed as one group. */

import { counted } from "../../base";
import { type Phase, type PhaseResult, resultOf } from "../shared/phase";
import { conflictCopies, conflictMarkers } from "./conflicts";
import { emptyNotes } from "./empty-notes";
import { finishedMemories } from "./finished-memories";
import { finishedTasks } from "./finished-tasks";
import { hubs } from "./hubs";
import type { Mender } from "./mender";
import { mixedNotes } from "./mixed-notes";
import { brokenFrontmatter } from "./repair-frontmatter";
import { duplicateIds } from "./repair-ids";
import { brokenLinks } from "./repair-links";
import { outdatedIds } from "./repair-parents";
import { samePages } from "./same-pages";
import { doubtedNotes, mixedPages } from "./withheld";

/** In the order in which they run. A note that an earlier one would remove is left alone by the later ones. */
const MENDERS: readonly Mender[] = [
  conflictMarkers,
  conflictCopies,
  samePages,
  emptyNotes,
  brokenFrontmatter,
  duplicateIds,
  outdatedIds,
  brokenLinks,
  finishedTasks,
  finishedMemories,
  hubs,
  doubtedNotes,
  mixedNotes,
  mixedPages,
];

export const tidy: Phase = {
  name: "tidy",
  section: "Pruned",
  lightest: "nap",
  focus: /tidy|empty|conflict|cop(y|ies)|duplicate|repair|broken|frontmatter/,
  needs: "upkeep",
  async run(context): Promise<PhaseResult> {
    let proposed = 0;
    for (const mender of MENDERS) {
      if (context.signal.aborted) break;
      context.progress(mender.looksFor);
      for (const group of await mender.find(context)) proposed += await context.proposeGroup(group);
    }
    return resultOf(proposed > 0 ? `Proposed ${counted(proposed, "change")}.` : "Found nothing new to tidy.");
  },
};
