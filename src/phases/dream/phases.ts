import { dream } from "../dream";
import type { Phase } from "../phase";

export const dreamPhases: readonly Phase[] = [dream];
