/** Brings the indexes up to date. Only the shared view decides which notes are in them. */
import { attempt, hashOf } from "../../base";
import type { OpenBrain } from "../open/open-brain";
import { indexableNotes } from "./note-records";
import { indexablePhrases } from "./private-phrases";
import { indexableSessions } from "./session-records";
import { pastSignatureOf } from "./signature";
import type { StoredIndex } from "./stored-index";

/** `signature` was taken before any note was read, so an edit that comes meanwhile shows next time. */
export async function updateNotes(open: OpenBrain, index: StoredIndex, signature: string): Promise<void> {
  await open.settle();
  const past = pastSignatureOf(open);
  const notes = [...indexableNotes(open.shared, open.brain), ...indexablePhrases(open.shared)];
  const isUnchanged = past === pastSignatureOf(open);
  // A recall may be the only one to look before a private note is moved or deleted.
  attempt(() => open.rememberPrivate({ withClones: false }));
  attempt(() => open.dates.save());
  await index.update(notes, isUnchanged ? signature.replace(past, pastSignatureOf(open)) : signature);
}

export async function updateSessions(open: OpenBrain, index: StoredIndex): Promise<void> {
  const sessions = await indexableSessions(open, index.edition);
  const signature = hashOf(sessions.map(({ key }) => key).join());
  if (index.signature !== signature) await index.update(sessions, signature);
}
