/** Removes the notes that were made and never written, where nothing needs them. */

import { hashOf } from "../../base";
import { abandonedNotes } from "../../brain/empty-notes";
import { isGovernance } from "../../brain/governance";
import { type Note, writtenBody } from "../../brain/notes/note";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Mender } from "./mender";

export const emptyNotes: Mender = {
  looksFor: "empty notes",
  find({ brain, today, settings }): GroupDraft[] {
    const notes = abandonedNotes(brain, today).filter(({ path }) => !isGovernance(path, settings));
    return [
      {
        sort: "empty-notes",
        kind: "remove",
        titles: ["Remove an empty note that nothing links to", "Remove # empty notes that nothing links to"],
        reason: "Each holds no more than its own name, and has not changed for a month.",
        parts: notes.map(removal),
        // The name is all that there is to read.
        most: 100,
      },
    ];
  },
};

function removal(note: Note): PartDraft {
  const { path, written } = note;
  const lines = writtenBody(note)
    .split(/\r?\n/)
    .filter((line) => line.trim());
  return {
    targets: [path],
    line: `${path} ${/[\p{L}\p{N}]/u.test(written) ? "has only its title" : "is empty"}.`,
    operations: [{ op: "delete", path, hash: hashOf(written) }],
    losses: lines,
  };
}
