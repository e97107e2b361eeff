/** A source that turns private takes a whole knowledge note with it. This moves the shared claims to a note of their own. */

import { counted } from "../../base";
import { holdsBlocks } from "../../brain/notes/entries";
import type { Note } from "../../brain/notes/note";
import { type Observation, type Quotation, quotationsIn } from "../../brain/notes/observation";
import { observationsOf, parseTranscriptName, sourceNote } from "../../brain/sources";
import { listOf } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { listedName } from "../../review/operations/claims";
import { termSet } from "../../search";
import { unusedPlace } from "../knowledge/topics";
import type { PhaseContext } from "../shared/phase";
import type { Mender } from "./mender";

export const mixedNotes: Mender = {
  looksFor: "notes that mix private and shared claims",
  find(context): GroupDraft[] {
    const { brain, shared } = context;
    const parts = [...brain.notes.values()]
      .filter((note) => note.type === "knowledge" && !shared.has(note) && !shared.isPrivateOnPurpose(note))
      .filter((note) => !holdsBlocks(note.path, brain.layout) && !shared.isInDoubt(note))
      .flatMap((note) => separation(note, context) ?? []);
    return [
      {
        sort: "mixed-notes",
        kind: "repair",
        titles: [
          "Part a note's shared claims from its private ones",
          "Part # notes' shared claims from their private ones",
        ],
        reason: "A source has become private, so the claims beside its own are kept from models and agents too.",
        parts,
      },
    ];
  },
};

/** The private claims stay, since the note's title, consumer and own prose may have come from their source. */
function separation(note: Note, context: PhaseContext): PartDraft | undefined {
  const { brain, shared, today } = context;
  const sourceOf = ({ source }: Quotation): Note | undefined => sourceNote(brain, source, note.path);
  const isShared = (claim: Quotation): boolean => {
    const source = sourceOf(claim);
    return source
      ? shared.has({ source: source.path, quote: claim.quote })
      : parseTranscriptName(claim.source) !== undefined;
  };
  const mayMove = (claim: Observation): boolean => !claim.superseded && quotationsIn(claim).every(isShared);
  const all = observationsOf(note, brain);
  const [moved, kept] = [all.filter(mayMove), all.filter((claim) => !mayMove(claim))];
  const [first] = moved;
  if (!first || kept.every(({ superseded }) => superseded)) return undefined;

  const sources = [...new Set(moved.flatMap(quotationsIn).flatMap((claim) => sourceOf(claim) ?? []))];
  const said = termSet([...moved.map(({ text }) => text), ...sources.map(({ text }) => text)].join("\n"));
  const subject = [...termSet(note.title)].every((term) => said.has(term)) ? note.title : first.text;
  const place = unusedPlace(subject, "shared", subject, context);
  const cited = (name: string): Note | undefined => sourceNote(brain, name, note.path);
  const unused = listOf(note.fields.sources).filter(
    (name) =>
      sources.some((each) => each === cited(name)) &&
      !kept.flatMap(quotationsIn).some((claim) => sourceOf(claim) === cited(name)),
  );
  const transcripts = moved
    .flatMap(quotationsIn)
    .filter((claim) => !sourceOf(claim))
    .map(({ source }) => source);
  return {
    targets: [note.path],
    line: `Move ${counted(moved.length, "shared claim")} from ${note.path} to ${place.path}.`,
    operations: [
      {
        op: "transfer",
        path: note.path,
        to: place.path,
        passages: moved.map(({ start, end }) => note.written.slice(start, end)),
        gap: brain.layout.observations.gap === "\n" ? "\n" : "\n\n",
        opening: brain.layout.blankNote({ ...place, type: "knowledge", date: today }),
        rebase: true,
      },
      {
        op: "list",
        path: place.path,
        key: "sources",
        add: [...sources.map((each) => listedName(each, place.path, brain)), ...new Set(transcripts)],
        remove: [],
      },
      { op: "list", path: note.path, key: "sources", add: [], remove: unused },
    ],
  };
}
