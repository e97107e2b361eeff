import { count, share } from "../setting";

export const taskSettings = {
  merges: count(50, "Merges proposed per cycle."),
  sameBody: share(0.9, "How much two bodies must have in common for a merge to be obvious."),
  maintainChanges: count(100, "Changes that `maintain` proposes per cycle."),
};
