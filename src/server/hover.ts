import { type Hover, type HoverParams, MarkupKind } from "vscode-languageserver/node";
import type { Provenance } from "../engine/types/queries";
import type { Notes } from "./notes";
import { offsetAt, positionAt } from "./positions";
import { asMarkdown } from "./text";

const STANDINGS: Readonly<Record<Provenance["standing"], string>> = {
  found: "The source still says this.",
  gone: "**The source no longer says this.**",
  unchecked: "Not checked against the source.",
};

/** Where the claim under the pointer comes from. */
export async function hover(notes: Notes, { textDocument, position }: HoverParams): Promise<Hover | null> {
  const path = notes.pathOf(textDocument.uri);
  const text = path === undefined ? undefined : notes.textOf(path);
  if (path === undefined || text === undefined) return null;
  const claim = await notes.hosted().engine.provenance(path, text, offsetAt(text, position));
  if (!claim) return null;
  const { note, quote, superseded } = claim;
  const target = note && notes.uriOf(note.path).replace(/[()]/g, (mark) => (mark === "(" ? "%28" : "%29"));
  const source = note ? `[${asMarkdown(note.title)}](${target}#L${note.line})` : asMarkdown(claim.source);
  const date = claim.date === note?.title ? undefined : claim.date;
  const details = [claim.speaker, date, claim.inferred ? "inferred" : undefined].flatMap((each) => each ?? []);
  const paragraphs = [
    [`From ${source}`, ...details.map(asMarkdown)].join(" · "),
    ...(quote ? [`> ${asMarkdown(quote)}`] : []),
    superseded ? `Superseded: ${asMarkdown(superseded)}` : STANDINGS[claim.standing],
  ];
  return {
    contents: { kind: MarkupKind.Markdown, value: paragraphs.join("\n\n") },
    range: { start: positionAt(text, claim.start), end: positionAt(text, claim.end) },
  };
}
