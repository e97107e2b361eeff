/** A group is one proposal that holds many like changes, its parts. Each part stands, falls and is decided by itself. */

import { hashOf, oneLine } from "../base";
import type { Snapshot } from "../brain/brain";
import type { Moves } from "../brain/moves";
import type { Evidence } from "./claims/claim";
import type { Decision } from "./decision";
import { sourceHash } from "./identity";
import { vacatesPath, withIndexing } from "./operations";
import type { Draft, Kind, Operation, Part } from "./proposal";

/** One change that makes sense by itself, such as removing one note, or merging one pair with all its relinks. */
export interface PartDraft {
  /** The notes that it is about, and not those in which links merely follow. The first one names it. */
  readonly targets: readonly string[];
  /** What changes and why, in one line that names the note. */
  readonly line: string;
  readonly operations: readonly Operation[];
  /**
   * The words that it is about, such as a broken link's target. A rejection stands until these change. Without them it
   * stands until the words of one of its targets change.
   */
  readonly about?: string;
  readonly evidence?: readonly Evidence[];
  /** Lines of a removed note that are knowingly not carried over. */
  readonly losses?: readonly string[];
}

/** Like changes, as a phase states them. */
export interface GroupDraft {
  /** Names the sort of change, as "empty-notes" does. It is part of each part's identity, so it never changes. */
  readonly sort: string;
  readonly kind: Kind;
  /** The title for one part, and for several, where `#` stands for their number. Neither names a note. */
  readonly titles: readonly [one: string, several: string];
  /** What holds for every part. It names no note. */
  readonly reason: string;
  readonly parts: readonly PartDraft[];
  /** The most parts that a person can review at once. More become further proposals. The default is 50. */
  readonly most?: number;
  /** Code found each part beyond doubt. */
  readonly obvious?: boolean;
}

/** Completes a part with its identity, which a move or a formatter leaves as it is. */
export function toPart(draft: PartDraft, sort: string, brain: Snapshot): Part {
  const { targets, about, evidence = [], losses = [] } = draft;
  const words =
    about === undefined
      ? targets.map((path) => sourceHash(brain, path)).sort()
      : [targets.reduce((rest, path) => rest.replaceAll(path, ""), about)];
  const gist = hashOf([sort, ...words].join("\n")).slice(0, 16);
  return {
    key: hashOf([gist, ...targets].join("\n")).slice(0, 8),
    gist,
    targets: [...targets],
    line: oneLine(draft.line),
    operations: withIndexing(draft.operations, brain),
    evidence: [...evidence],
    losses: [...losses],
  };
}

/** The same for two parts that make one change, wherever their notes have gone since. */
export function identityOfPart({ gist, targets }: Pick<Part, "gist" | "targets">, moves: Moves): string {
  return [gist, ...targets.map(moves.now).sort()].join("\n");
}

/** The identities of the parts that these decisions turned down. */
export function rejectedParts(decisions: readonly Decision[], moves: Moves): Set<string> {
  const rejected = decisions.flatMap(({ verdict, parts = [] }) =>
    parts.filter(({ kept }) => !kept || verdict === "rejected"),
  );
  return new Set(rejected.map((part) => identityOfPart(part, moves)));
}

/** Whether accepting its group would make this change. */
export function isLive({ dropped, outdated }: Part): boolean {
  return !dropped && outdated === undefined;
}

/** The group with these parts. Its title, and all that it does, follow from the live ones. */
export function withParts<Group extends Draft>(group: Group, parts: readonly Part[]): Group {
  const live = parts.filter(isLive);
  const operations = live.flatMap((part) => part.operations);
  const [one, several] = group.group?.titles ?? [group.title, group.title];
  return {
    ...group,
    parts,
    title: live.length === 1 ? one : several.replace("#", String(live.length)),
    targets: [...new Set(live.flatMap((part) => part.targets))],
    operations,
    evidence: live.flatMap((part) => part.evidence),
    losses: live.flatMap((part) => part.losses),
    holds: operations.filter(vacatesPath).map(({ path }) => path),
  };
}
