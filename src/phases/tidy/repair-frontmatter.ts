/** Mends frontmatter that has one plain reading. The rest stays among health's problems. */

import { keepsItsHeader } from "../../brain/health/by-hand";
import { holdsBlocks } from "../../brain/notes/entries";
import { isConflictCopy, type Note } from "../../brain/notes/note";
import { fenceRepair, type KeyRepair, mayHaveLostTags, repairedFrontmatter } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Operation } from "../../review/proposal";
import type { Mender } from "./mender";

const FAULTS: Readonly<Record<KeyRepair["fault"], string>> = {
  quotes: "needs quotes",
  spacing: "is spaced wrongly",
  list: "has both a value and a list",
  repeated: "is repeated",
};

/** More repairs than this come of one habit, such as writing tags with a #, and are judged by the first few. */
const MANY_REPAIRS = 200;
const FENCE = "closing fence";

export const brokenFrontmatter: Mender = {
  looksFor: "invalid frontmatter",
  find({ brain }): GroupDraft[] {
    const [parts, fences]: [PartDraft[], PartDraft[]] = [[], []];
    for (const note of brain.notes.values()) {
      if (!isSuspect(note) || note.type === "template" || isConflictCopy(note)) continue;
      if (holdsBlocks(note.path, brain.layout) || keepsItsHeader(note, brain)) continue;
      const part = frontmatterRepair(note);
      if (part) (part.about === FENCE ? fences : parts).push(part);
    }
    return [
      {
        sort: "frontmatter",
        kind: "repair",
        titles: ["Mend the frontmatter of a note", "Mend the frontmatter of # notes"],
        reason: "YAML cannot read these keys as they are meant. Each keeps its words, and has been read back.",
        parts,
        most: parts.length > MANY_REPAIRS ? 1000 : undefined,
      },
      {
        sort: "frontmatter-fences",
        kind: "repair",
        titles: ["Close the frontmatter of a note", "Close the frontmatter of # notes"],
        reason: "The closing --- is missing or damaged, so no tool reads the keys. Only that line changes.",
        parts: fences,
        // One script or editor damages them all alike.
        most: 1000,
      },
    ];
  },
};

function isSuspect({ frontmatter, fields, written, bodyStart }: Note): boolean {
  if (frontmatter !== "valid") return frontmatter === "invalid";
  const tags = "tags" in fields ? fields.tags : fields.tag;
  return (
    (tags === null || (Array.isArray(tags) && tags.includes(null))) && mayHaveLostTags(written.slice(0, bodyStart))
  );
}

function closingFence({ path, written, editable }: Note): PartDraft | undefined {
  const repair = editable ? fenceRepair(written) : undefined;
  if (!repair) return undefined;
  return {
    targets: [path],
    about: FENCE,
    line: `${path} gains its closing ---`,
    operations: [{ op: "replace", path, find: repair.written, text: repair.mended }],
  };
}

/** Nothing where the note's frontmatter is sound, or has more than one reading. */
export function frontmatterRepair(note: Note): PartDraft | undefined {
  return closingFence(note) ?? keyRepairs(note);
}

function keyRepairs({ path, written, bodyStart, editable }: Note): PartDraft | undefined {
  const repaired = editable ? repairedFrontmatter(written) : undefined;
  if (!repaired) return undefined;
  const { repairs, text } = repaired;
  // Key by key, an edit to another line is no conflict. That takes lines which stand in the note only once.
  const isUnique = repairs.every((each) => written.split(each.written).length === 2);
  const whole = {
    written: written.slice(0, bodyStart),
    mended: text.slice(0, bodyStart - written.length || undefined),
  };
  return {
    targets: [path],
    about: repairs.map((each) => each.written.replaceAll("\r", "")).join(""),
    line: `${path}: ${repairs.map(({ key, fault }) => `“${key}” ${FAULTS[fault]}`).join(", ")}`,
    operations: (isUnique ? repairs : [whole]).map(
      (each): Operation => ({ op: "replace", path, find: each.written, text: each.mended }),
    ),
  };
}
