import type { Phase } from "../phase";

export const upkeepPhases: readonly Phase[] = [];
