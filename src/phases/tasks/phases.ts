import { dedupe } from "../dedupe";
import { maintain } from "../maintain";
import { misfiled } from "../misfiled";
import type { Phase } from "../phase";
import { refile } from "../refile";
import { refreshIndexes } from "../refresh-indexes";
import { sweep } from "../sweep";
import { verifyStale } from "../verify-stale";

export const taskPhases: readonly Phase[] = [refreshIndexes, dedupe, verifyStale, misfiled, sweep, refile, maintain];
