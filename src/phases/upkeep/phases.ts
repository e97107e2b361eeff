import type { Phase } from "../phase";
import { prune } from "../prune";
import { withQuality } from "../quality/review";
import { reconcile } from "../reconcile";
import { replay } from "../replay";
import { selfCheck } from "../self-check";

export const upkeepPhases: readonly Phase[] = [replay, reconcile, prune, withQuality(selfCheck)];
