import { dedupe } from "../dedupe";
import { maintain } from "../maintain";
import type { Phase } from "../phase";
import { refile } from "../refile";

export const taskPhases: readonly Phase[] = [dedupe, refile, maintain];
