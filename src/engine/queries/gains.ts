/** What the accepted proposals have given a brain. Decisions are shared, so every clone counts the same. */

import type { Kind } from "../../review/proposal";
import { readDecisions } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { Gains } from "../types/queries";
import { acceptedRules, followUpOf } from "./rules";

const NOT_TIDYING: readonly Kind[] = ["note", "synthesis", "map", "rule", "recall", "task", "question", "forget"];

export function gainsOf(open: OpenBrain): Gains {
  const accepted = readDecisions(open.state.withoutWriting()).filter(({ verdict }) => verdict === "accepted");
  const kept = accepted.flatMap(({ kind, claims }) => (kind === "note" ? claims.filter((each) => each.kept) : []));
  const tidied = accepted
    .filter(({ kind }) => !NOT_TIDYING.includes(kind))
    // A repair's further targets are only the notes that it refers to.
    .flatMap(
      ({ kind, parts, basis }) =>
        parts?.flatMap(({ kept, targets }) => (kept ? targets.slice(0, kind === "repair" ? 1 : undefined) : [])) ??
        Object.keys(basis),
    );
  return {
    passages: new Set(kept.map(({ place }) => place)).size,
    sources: new Set(kept.map(({ source }) => source)).size,
    tidied: new Set(tidied).size,
    rules: acceptedRules(open).flatMap((rule) => {
      const { text, places, after, sessionsSince } = rule;
      const standing = after > 0 ? "repeated" : sessionsSince > 0 ? "held" : "untried";
      return places[0] ? { text, path: places[0].path, standing, followUp: followUpOf(rule) } : [];
    }),
  };
}
