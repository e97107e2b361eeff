/** A knowledge proposal as QA sees it: claims, quotations, their surroundings, and what is known already. */

import { clipped, oneLine } from "../../base/wording";
import { holdsBlocks } from "../../brain/notes/entries";
import { bodyOf } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { observationsOf, type Passage } from "../../brain/sources";
import { findQuotation } from "../../markdown/quotation";
import { redact } from "../../model/secrets/redact";
import type { Evidence } from "../../review/claims/claim";
import { type ClaimsOperation, claimsOf, type Proposal, sharedProposals } from "../../review/proposal";
import { transcriptNamed } from "../../transcripts/source";
import type { PhaseContext } from "../shared/phase";
import { partsOf } from "../shared/pieces";
import { element, type PromptText, shown } from "../shared/prompt";

const AROUND = 400;
const RELATED_NOTES = 3;
const KNOWN_CHARACTERS = 2000;
const NO_SURROUNDINGS = "The source can no longer be read.";

export interface Dossier {
  readonly text: PromptText;
  /** Apart from the text, so that a note which several proposals share is sent once. */
  readonly known: readonly PromptText[];
}

/** Gives a way to describe proposals that reads each transcript at most once. */
export function dossiers(context: PhaseContext): (proposal: Shared<Proposal>) => Promise<Dossier> {
  const { brain, shared, outside } = context;
  const conversations = new Map<string, Promise<Map<number | undefined, Passage>>>();
  const turnsOf = async (session: string): Promise<Map<number | undefined, Passage>> => {
    const transcript = transcriptNamed(await outside.transcripts(), session);
    // A quotation that was verified when queued stands after its transcript is lost.
    const conversation = await (transcript && outside.conversation(transcript).catch(() => undefined));
    const parts = transcript && conversation ? await partsOf(transcript, conversation, shared) : [];
    return new Map(parts.map(({ passage }) => [passage.turn, passage]));
  };

  async function surroundingsOf({ source, quote, start, session, turn = 0 }: Evidence): Promise<string> {
    const note = shared.note(source);
    if (note) return around(await redact(bodyOf(note)), quote, start) ?? NO_SURROUNDINGS;
    if (session === undefined) return NO_SURROUNDINGS;
    const reading = conversations.get(session) ?? turnsOf(session);
    conversations.set(session, reading);
    const turns = await reading;
    const said = (at: number): string => turns.get(at)?.redacted ?? "";
    const own = around(said(turn), quote, start);
    if (own === undefined) return NO_SURROUNDINGS;
    const texts = [said(turn - 1).slice(-AROUND), own, clipped(said(turn + 1), AROUND)];
    return texts.flatMap((text, at) => (text ? [`${turns.get(turn - 1 + at)?.speaker}: ${text}`] : [])).join("\n");
  }

  return async (proposal: Shared<Proposal>): Promise<Dossier> => {
    const parts: PromptText[] = [];
    const related: PromptText[] = [];
    let number = 0;
    for (const operation of proposal.operations) {
      if (operation.op !== "claims") continue;
      const consumer = brain.notes.get(operation.consumer)?.title ?? operation.consumer;
      parts.push(shown(proposal, `Note: ${operation.title}\nConsumer: ${consumer}`));
      for (const { text, evidence, inferred, label, supports } of operation.claims) {
        const { source, date, speaker, quote } = evidence;
        const taken = inferred ? "inferred" : label && "word for word";
        const claim = [shown(proposal, text), element("quotation", { source, date, speaker }, shown(proposal, quote))];
        // Around a block stand only unrelated ones.
        if (!holdsBlocks(source, brain.layout))
          claim.push(element("surroundings", {}, shown(proposal, await surroundingsOf(evidence))));
        parts.push(element("claim", { number: String(++number), taken, supports }, claim));
      }
      related.push(...(await known(proposal, operation, context)));
    }
    return { text: element("proposal", { id: proposal.id, kind: proposal.kind }, parts), known: related };
  };
}

/** The text is redacted before it is cut: half a secret is not recognised. */
function around(text: string, quote: string, near: number): string | undefined {
  const found = findQuotation(text, quote, near);
  if (!found) return undefined;
  const [from, to] = [Math.max(0, found[0] - AROUND), found[1] + AROUND];
  return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
}

/** The note that it adds to, the nearest others, and what passed QA and still waits. */
async function known(proposal: Proposal, operation: ClaimsOperation, context: PhaseContext): Promise<PromptText[]> {
  const { brain, shared, queue } = context;
  const claimed = operation.claims.map(({ text }) => text).join("\n");
  const quoted = new Set(operation.claims.map(({ evidence }) => evidence.source));
  // A synthesis repeats its sources on purpose.
  const nearest = shared
    .find(
      "knowledge",
      { key: "", title: operation.title, body: claimed },
      RELATED_NOTES,
      ({ path }) => !quoted.has(path),
    )
    .map(({ note }) => note)
    .filter(({ type }) => proposal.kind !== "synthesis" || type === "synthesis");
  const notes = [...new Set([shared.note(operation.path) ?? [], nearest].flat())];
  const written = notes.map(async (note) => {
    const observations = observationsOf(note, brain).filter(({ superseded }) => !superseded);
    const text = observations.length > 0 ? observations.map((each) => `- ${each.text}`).join("\n") : bodyOf(note);
    return element("known", { note: note.title }, shown(note, clipped(await redact(text), KNOWN_CHARACTERS)));
  });
  const waiting = sharedProposals(queue.pending.values(), shared)
    .filter(
      (other) =>
        other.qa?.passed && other.operations.some((each) => each.op === "claims" && each.path === operation.path),
    )

    .flatMap((other) => claimsOf(other).map(({ text }) => shown(other, `- ${oneLine(text)}`)));
  return [
    ...(await Promise.all(written)),
    ...(waiting.length > 0
      ? [element("known", { note: "pending" }, shown(waiting, clipped(waiting.join("\n"), KNOWN_CHARACTERS)))]
      : []),
  ];
}
