import type { Phase } from "../phase";

export const qualityPhases: readonly Phase[] = [];
