import type { Phase } from "../phase";

export const sessionPhases: readonly Phase[] = [];
