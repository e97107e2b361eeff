import { backfill } from "../backfill";
import { mine } from "../mine";
import type { Phase } from "../phase";

export const sessionPhases: readonly Phase[] = [backfill, mine];
