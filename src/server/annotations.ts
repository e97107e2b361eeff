import {
  type CodeLens,
  type CodeLensParams,
  type Hover,
  type HoverParams,
  MarkupKind,
  Range,
} from "vscode-languageserver/node";
import { counted, DATE_UNKNOWN } from "../base";
import { followUpOf } from "../engine/queries/rules";
import type { Provenance } from "../engine/types/queries";
import type { EditorNotes } from "./editor-notes";
import { asMarkdown, offsetAt, positionAt } from "./text";

const STANDINGS: Readonly<Record<Provenance["standing"], string>> = {
  found: "The source still says this.",
  gone: "**The source no longer says this.**",
  unchecked: "Not checked against the source.",
};

const QUOTATIONS_SHOWN = 5;

/** Where the claim or the rule under the pointer comes from. */
export async function hover(notes: EditorNotes, { textDocument, position }: HoverParams): Promise<Hover | null> {
  const path = notes.pathOf(textDocument.uri);
  const text = path === undefined ? undefined : notes.textOf(path);
  if (path === undefined || text === undefined) return null;
  const claim = await notes.hosted().engine.provenance(path, text, offsetAt(text, position));
  if (!claim) return ruleHover(notes, path, text, offsetAt(text, position));
  const passage = ({ note, quote, standing, ...cited }: Provenance): string[] => {
    const target = note && notes.uriOf(note.path).replace(/[()]/g, (mark) => (mark === "(" ? "%28" : "%29"));
    const source = note ? `[${asMarkdown(note.title)}](${target}#L${note.line})` : asMarkdown(cited.source);
    const date = cited.date && cited.date === note?.title ? undefined : (cited.date ?? DATE_UNKNOWN);
    const details = [cited.speaker, date, cited.inferred ? "inferred" : undefined].flatMap((each) => each ?? []);
    return [
      [`From ${source}`, ...details.map(asMarkdown)].join(" · "),
      ...(quote ? [`> ${asMarkdown(quote)}`] : []),
      ...(claim.superseded ? [] : [STANDINGS[standing]]),
    ];
  };
  const paragraphs = [claim, ...(claim.also ?? [])].flatMap(passage);
  if (claim.superseded) paragraphs.push(`Superseded: ${asMarkdown(claim.superseded)}`);
  return {
    contents: { kind: MarkupKind.Markdown, value: paragraphs.join("\n\n") },
    range: { start: positionAt(text, claim.start), end: positionAt(text, claim.end) },
  };
}

/** How often the person said the rule under the pointer, before and since they accepted it, and in what words. */
async function ruleHover(notes: EditorNotes, path: string, text: string, offset: number): Promise<Hover | null> {
  const rule = await notes.hosted().engine.ruleAt(path, text, offset);
  if (!rule) return null;
  const quotations = rule.quotations
    .slice(0, QUOTATIONS_SHOWN)
    .map(({ quote, date = DATE_UNKNOWN, isAfter }) => `> ${asMarkdown(quote)} · ${date}${isAfter ? " · since" : ""}`);
  return {
    contents: { kind: MarkupKind.Markdown, value: [followUpOf(rule), ...quotations].join("\n\n") },
    range: { start: positionAt(text, rule.start), end: positionAt(text, rule.end) },
  };
}

/** The lenses above an episode: the claims and proposals made from it, and a command to consolidate or refile it. */
export async function lenses(notes: EditorNotes, { textDocument }: CodeLensParams): Promise<CodeLens[]> {
  const { engine, setup } = notes.hosted();
  const path = notes.pathOf(textDocument.uri);
  const found = path !== undefined && setup.codeLens ? await engine.yieldOf(path) : undefined;
  if (!found?.isEpisode) return [];
  const lens = (title: string, command: string): CodeLens => ({
    range: Range.create(0, 0, 0, 0),
    command: { title, command: `sleepCycle.${command}`, arguments: [{ path }] },
  });
  const { claims, pending, canRefile } = found;
  const citing = new Set(claims.map((claim) => claim.path)).size;
  const came = [
    ...(claims.length > 0 ? [`${counted(claims.length, "claim")} in ${counted(citing, "knowledge note")}`] : []),
    ...(pending.length > 0 ? [`${counted(pending.length, "proposal")} pending`] : []),
  ];
  return [
    ...(came.length > 0 ? [lens(came.join(", "), "showYield")] : []),
    canRefile ? lens("Refile", "refile") : lens("Consolidate This Note", "consolidateNote"),
  ];
}
