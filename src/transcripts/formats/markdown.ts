import { parseDay } from "../../base";
import { fenceAfter } from "../../markdown";
import { asTime } from "../input/json";
import { readLines } from "../input/lines";
import { CLIPPED, MAX_TEXT } from "../input/pruner";
import type { Chunks } from "../input/text";
import { PROGRAM_PROMPT } from "./answers";
import type { SessionHeader, Utterance } from "./format";
import { spoken } from "./injected";
import { type SpeakerLine, speakerLine } from "./markdown-speakers";
import { isScheduled, withoutGatewayText } from "./openclaw";

const FRONTMATTER = /^\s*---[ \t]*[\r\n]([\s\S]*?)[\r\n]---/;
/** A note that says this much before its first `User:` is quoting an exchange. */
const MAX_PREAMBLE = 1500;

/** Undefined unless both the person and the assistant speak. */
export async function recogniseMarkdown(head: string, whole: boolean): Promise<SessionHeader | undefined> {
  const frontmatter = FRONTMATTER.exec(head)?.[1] ?? "";
  const field = (names: string, text: string): string | undefined =>
    new RegExp(`^[-* ]*(?:${names})\\**:\\**[ \t]*["'\`]?([^"'\`\r\n]+)`, "im").exec(text)?.[1]?.trim();
  if (/^(user|feedback|project|reference)$/.test(field("type", frontmatter) ?? "")) return undefined;

  const speakers = new Set<string>();
  const { preamble, style } = await readSections([head], ({ speaker }) => speakers.add(speaker));
  if (!speakers.has("user") || (whole && !speakers.has("assistant"))) return undefined;
  if (style !== "heading" && preamble.length > MAX_PREAMBLE) return undefined;
  const about = `${frontmatter}\n${preamble}`;
  return {
    id: field("session[_ ]?id", about),
    began:
      timeIn(field("(?:session[_ ])?date|created|started", about)) ??
      timeIn(/^# .*?(\d{4}[-/]\d\d[-/]\d\d)/m.exec(preamble)?.[1]),
    workingFolder: field("project|cwd", about),
  };
}

/** A person writes a date in any of the usual spellings. */
function timeIn(written = ""): string | undefined {
  return asTime(written) ?? asTime(parseDay(written));
}

/** Plain Markdown or text, with speakers as headings or as prefixes. */
export async function readMarkdown(chunks: Chunks): Promise<Utterance[]> {
  const said: Utterance[] = [];
  await readSections(chunks, ({ speaker, label }, body) => {
    if (speaker === "other") return;
    const withoutRule = body.trimEnd().replace(/(^|\n)(-{3,}|\*{3,})$/, "");
    const whole = spoken(speaker, [withoutRule]);
    const text = withoutGatewayText(speaker, whole.text);
    const time = asTime(/\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?/.exec(label)?.[0]);
    // A slice keeps the whole chunk that it was cut from in memory, and a clone does not.
    if (text) said.push({ ...whole, text: structuredClone(text), time });
    else if (speaker === "user" && isScheduled(whole.text)) said.push(PROGRAM_PROMPT);
  });
  return said;
}

/** Calls `visit` with each speaker's line and what follows it. Gives what stands before the first, and how it is marked. */
async function readSections(
  chunks: Chunks,
  visit: (opening: SpeakerLine, body: string) => void,
): Promise<{ preamble: string; style: SpeakerLine["style"] | undefined }> {
  let preamble = "";
  let first: SpeakerLine | undefined;
  let opening: SpeakerLine | undefined;
  let body = "";
  let inFrontmatter: boolean | undefined;
  const classifier = new LineClassifier();

  function close(): void {
    if (opening) visit(opening, body.length > MAX_TEXT ? body.slice(0, MAX_TEXT) + CLIPPED : body);
    else preamble = body;
  }

  await readLines(chunks, (line) => {
    if (inFrontmatter === undefined && !line.trim()) return;
    const isRule = line.trim() === "---";
    if (inFrontmatter || (inFrontmatter === undefined && isRule)) {
      inFrontmatter = !(inFrontmatter && isRule) && speakerLine(line)?.style !== "bold";
      if (inFrontmatter || isRule) return;
    }
    inFrontmatter = false;
    const place = classifier.place(line);
    if (place === "machine") return;
    const next = place === "prose" ? speakerLine(line) : undefined;
    // A header's "Model: …" and "User: …" lines give way to the first speaker heading.
    const outranks = next?.style === "heading" && next.speaker === "user" && opening === first && first?.level === 0;
    if (next && (first ? outranks || startsTurn(next, first) : !/^(model|agent)$/i.test(next.label) || !next.rest)) {
      if (!outranks) close();
      if (outranks || (!first && next.speaker !== "other")) first = next;
      opening = next;
      body = next.rest;
      classifier.place(next.rest);
    } else if (body.length <= MAX_TEXT) body += `\n${line}`;
  });
  close();
  return { preamble, style: first?.style };
}

/** A file marks its speakers in one way. A `User:` or a deeper `### Response` under a heading is part of the text. */
function startsTurn(next: SpeakerLine, first: SpeakerLine): boolean {
  if (next.speaker === "other") return next.style === first.style || /^tool./i.test(next.label) || next.level > 0;
  if (next.style !== first.style) return false;
  return next.level <= first.level || !/^(response|prompt|model)/i.test(next.label);
}

/** Follows code fences, in which no turn starts, and the folds in which exports put tools and thinking. */
class LineClassifier {
  private fence: string | undefined;
  private folds = 0;
  private inToolLines = false;

  place(line: string): "prose" | "code" | "machine" {
    const before = this.fence;
    this.fence = fenceAfter(line, before);
    if (before || this.fence) return this.folds > 0 ? "machine" : "code";

    // Claude Code's text export puts a tool's output under "⎿", indented.
    this.inToolLines = /^\s*⎿/.test(line) || (this.inToolLines && /^\s{3,}\S/.test(line));
    if (/^\s*<details[ >]/.test(line)) this.folds++;
    const folded = this.folds > 0;
    if (folded && line.includes("</details>")) this.folds--;
    return folded || this.inToolLines ? "machine" : "prose";
  }
}
