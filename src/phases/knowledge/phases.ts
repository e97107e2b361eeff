import { consolidate } from "../consolidate";
import type { Phase } from "../phase";

export const knowledgePhases: readonly Phase[] = [consolidate];
