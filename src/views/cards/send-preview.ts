/** A dry run as a page: the exact text that a cycle would send, under the button that sends it. */

import type * as vscode from "vscode";
import { counted, groupBy } from "../../base";
import type { CycleReport } from "../../engine/types/engine";
import { plain } from "../../server/text";
import type { Session } from "../session";
import type { Card, Line } from "./card";
import { CardPage } from "./card-page";

export const SAFEGUARDS = "Secrets are redacted, and private notes are never sent. Later cycles send without asking.";

/** How much a cycle sends. `others` are the places besides the model that get some text. */
export function amountOf({ planned }: CycleReport, others: readonly string[]): string {
  const tokens = planned.reduce((sum, each) => sum + each.estimatedTokens, 0);
  const amount = `${counted(planned.length, "request")}, about ${counted(tokens, "token")}`;
  const also = others.length > 0 ? plain(`Words from tasks also go to ${others.join(" and ")}.`) : "";
  return `This cycle starts with ${amount}. The model may then search and read other notes. ${also}`.trim();
}

export class SendPreview {
  private readonly page: CardPage;
  private goAhead: (() => Promise<void>) | undefined;

  constructor(
    extension: vscode.Uri,
    private readonly session: Session,
  ) {
    this.page = new CardPage("sleepCycle.preview", extension);
    // With another brain, or other sources, the page no longer shows what would be sent.
    session.onDidSetUp(() => void this.answer(false));
  }

  show(report: CycleReport, others: readonly string[], goAhead: () => Promise<void>): void {
    this.goAhead = goAhead;
    this.page.show(previewCard(report, this.session.described, others));
  }

  async answer(isYes: boolean): Promise<void> {
    const goAhead = this.page.id === undefined ? undefined : this.goAhead;
    this.goAhead = undefined;
    this.page.close();
    if (isYes) await goAhead?.();
  }
}

/** In a request, lists of titles and claims come before the sources. A long one would push them off the screen. */
function sourcesFirst(prompt: string): Line[] {
  const at = prompt.search(/^<source[ >]/m);
  if (at <= 0) return [{ text: prompt, look: "verbatim" }];
  return [
    { text: prompt.slice(at), look: "verbatim" },
    { text: "Ahead of that, the request gives this background:", look: "faint" },
    { text: prompt.slice(0, at).trimEnd(), look: "verbatim" },
  ];
}

/** The person's own text comes first. The instructions are the same for every brain, so each is given once, at the end. */
function previewCard(report: CycleReport, brain: string, others: readonly string[]): Card {
  const { id, model, planned, proposals } = report;
  const requests = planned.map((each, index) => ({ ...each, number: index + 1 }));
  const instructions = groupBy(requests, ({ text, ownFrom }) => text.slice(0, ownFrom).trimEnd());
  const about = model === null ? "No model is connected." : `${amountOf(report, others)} ${SAFEGUARDS}`;
  return {
    id,
    title: model === null ? `Dry run of ${brain}` : `Send text from ${brain} to ${model}?`,
    buttons: [
      { label: model === null ? "Run Sleep Cycle" : "Send", isMain: true, command: ["answerPreview", true] },
      { label: "Cancel", command: ["answerPreview", false] },
    ],
    sections: [
      { lines: [{ text: `So far, nothing was written or sent. ${about}`, look: "faint" }] },
      ...requests.map(({ number, purpose, text, ownFrom }) => ({
        heading: `Request ${number}: ${purpose}`,
        lines: sourcesFirst(text.slice(ownFrom)),
      })),
      { heading: "Proposed without a model's answer", lines: proposals.map(({ title }) => ({ text: title })) },
      ...Array.from(instructions, ([text, sharing]) => ({
        heading: `Sleep Cycle's instructions, sent with request ${sharing.map(({ number }) => number).join(", ")}`,
        lines: [{ text, look: "verbatim" as const }],
      })),
    ],
  };
}
