/** Mends frontmatter that has one plain reading. The rest stays among health's problems. */

import { holdsBlocks } from "../../brain/notes/entries";
import { isConflictCopy, type Note } from "../../brain/notes/note";
import { type KeyRepair, mayHaveLostTags, repairedFrontmatter } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Operation } from "../../review/proposal";
import type { Mender } from "./mender";

const FAULTS: Readonly<Record<KeyRepair["fault"], string>> = {
  quotes: "needs quotes",
  spacing: "is spaced wrongly",
  list: "has both a value and a list",
  repeated: "is repeated",
};

export const brokenFrontmatter: Mender = {
  looksFor: "invalid frontmatter",
  find({ brain }): GroupDraft[] {
    const parts: PartDraft[] = [];
    for (const note of brain.notes.values()) {
      if (!isSuspect(note) || note.type === "template" || isConflictCopy(note)) continue;
      const part = holdsBlocks(note.path, brain.layout) ? undefined : frontmatterRepair(note);
      if (part) parts.push(part);
    }
    return [
      {
        sort: "frontmatter",
        kind: "repair",
        titles: ["Mend the frontmatter of a note", "Mend the frontmatter of # notes"],
        reason: "YAML cannot read these keys as they are meant. Each keeps its words, and has been read back.",
        parts,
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

/** Nothing where the note's frontmatter is sound, or has more than one reading. */
export function frontmatterRepair({ path, written, bodyStart, editable }: Note): PartDraft | undefined {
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
