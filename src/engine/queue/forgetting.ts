/** Carries out a `forget`, here and when its mark arrives from another clone. Callers hold the write lock. */

import { randomBytes } from "node:crypto";
import * as z from "zod";
import { hashOf, isMarkdown, orConflict } from "../../base";
import { type ForgottenMark, linkNameOf, ownPhrasesOf } from "../../brain/forgotten";
import { bodyOf, type Note } from "../../brain/notes/note";
import { observationsOf } from "../../brain/sources";
import { Erasure } from "../../review/forgetting/erasure";
import type { FileChange, Forgetting, Proposal } from "../../review/proposal";
import { decide } from "../../review/state/decide";
import { removeFolder } from "../../review/state/disk";
import { queueFile } from "../../review/state/records";
import { RECALL_FOLDER } from "../../review/state/state";
import { asWrites, commit, removeNewFolders } from "../../review/state/transaction";
import { forgetVectors } from "../meaning/forgetting";
import { FORGOTTEN_FOLDER, keptName, markNames } from "../open/forgotten-marks";
import type { OpenBrain } from "../open/open-brain";
import { acceptedWordingsOf, formerWordsOf } from "./former-words";
import { blankOf } from "./purged-proposal";
import { namesInState, purgeOf } from "./purging";

/** The marks whose sources have been taken out of this machine's state. */
const PURGED = "local/purged.json";
const purgedSchema = z.object({ marks: z.array(z.string()) });

/** Writes the notes, the state and the mark in one transaction, which keeps nothing for undo. Gives the notes' changes. */
export function forget(open: OpenBrain, proposal: Proposal, forgets: Forgetting): FileChange[] {
  const { state } = open;
  const erasure = new Erasure(forgets, open.brain, open.read);
  const changes = erasure.changes();
  const [source] = erasure.sources;
  const marks = markChanges(open, {
    id: hashOf(forgets.names[0] ?? ""),
    names: [...forgets.names, ...forgets.names.filter(isMarkdown).map(linkNameOf)].map(hashOf),
    ...(source ? likenessOf(source, open, changes) : { phrases: [] }),
    turns: forgets.turns,
  });
  forgetVectors(state, erasure);
  const own = state.change(queueFile(proposal.id)).path;
  const purge = purgeOf(open, erasure, changes, forgets.terms).filter(({ path }) => path !== own);
  const alongside = [...marks, ...changes, ...purge];
  decide(state, {
    proposal: blankOf(proposal),
    verdict: "accepted",
    at: open.now().toISOString(),
    changes: [],
    alongside,
  });
  removeFolder(state.file(RECALL_FOLDER));
  // A folder may have been named for the note that it held.
  removeNewFolders(
    state,
    changes.flatMap(({ path, after }) => (after === undefined ? { path, newFolders: 1 } : [])),
  );
  open.takeInForgotten([...forgets.names.filter(isMarkdown), ...changes.map(({ path }) => path)]);
  return changes;
}

function hasUnpurged({ state }: OpenBrain): boolean {
  const marks = markNames(state);
  const purged = marks.length > 0 ? (state.read(PURGED, purgedSchema)?.marks ?? []) : [];
  return marks.some((name) => !purged.includes(name) || !state.has(keptName(name)));
}

/**
 * Takes the forgotten sources out of this machine's state, if a mark is new. That is so after a pull, and once more after
 * a `forget` here, since a cycle that was running may have written of the source since.
 */
export async function purgeForgotten(open: OpenBrain, isInCycle = false): Promise<void> {
  if (!hasUnpurged(open)) return;
  const { state } = open;
  await open.writing(() => {
    removeFolder(state.file(RECALL_FOLDER));
    const { brain, forgotten } = open;
    const named = [...namesInState(state)].filter((name) => forgotten.hasName(name));
    const names = [...new Set([...forgotten.hidden.keys(), ...named])];
    const known = { formerWords: formerWordsOf(open, names), accepted: acceptedWordingsOf(open, names) };
    const erasure = new Erasure({ names, owners: [], ...known }, brain, open.read);
    forgetVectors(state, erasure);
    const left = orConflict(() => erasure.changes());
    if (left.length > 0)
      open.notice("Notes still cite a source that was forgotten on another clone or branch. Forget it here too.");
    const isFinal = isInCycle || !state.has("local/cycle.lock");
    const done = isFinal ? [state.change(PURGED, { marks: markNames(state) })] : [];
    for (const name of markNames(state).filter((each) => !state.has(keptName(each))))
      done.push(state.change(keptName(name), state.readWhole(name)));
    commit(state, asWrites(state, [...purgeOf(open, erasure, typeof left === "string" ? [] : left, []), ...done]));
  });
}

/** Marks anew each forgotten note that has moved or been rewritten, so that it is known after its next change too. */
export async function followForgotten(open: OpenBrain): Promise<void> {
  const { state } = open;
  const drifted = open.forgotten.drifted();
  if (drifted.length === 0) return;
  const marks = drifted.flatMap(({ note, id }) =>
    markChanges(open, {
      id,
      names: [note.path, linkNameOf(note.path)].map(hashOf),
      ...likenessOf(note, open, []),
      turns: [],
    }),
  );
  await open.writing(() => commit(state, asWrites(state, marks)));
}

function markChanges({ state }: OpenBrain, mark: ForgottenMark): FileChange[] {
  const name = `${FORGOTTEN_FOLDER}/${randomBytes(8).toString("hex")}.json`;
  return [state.change(name, mark), state.change(keptName(name), mark)];
}

function likenessOf(
  source: Note,
  { brain }: OpenBrain,
  changes: readonly FileChange[],
): Pick<ForgottenMark, "phrases" | "hasClaims"> {
  const changed = new Map(changes.map(({ path, after }) => [path, after ?? ""]));
  const others = [...brain.notes.values()].filter(({ path }) => path !== source.path);
  const phrases = ownPhrasesOf(
    bodyOf(source),
    others.map(({ path, text }) => changed.get(path) ?? text),
  );
  return { phrases, hasClaims: observationsOf(source, brain).length > 0 };
}
