/** The text of IJFW's journal, knowledge file and global facets. */
import { parseDay } from "../../base";
import { comparable, lineEndOf } from "../../markdown";
import type { Part } from "../notes/entries";
import type { GlobalStore } from "../notes/memory";

const JOURNAL_ENTRY = /(?<=^\uFEFF?)- \[(\d{4}-\d\d-\d\d[^\]\r\n]{0,30})\] *(.*(?:\r?\n[ \t]+\S.*)*)/gm;
const TYPED = /^\*\*([\w-]+)\*\*(?: \[([^\]]*)\])?: */;
const RECORDS = /^(decision|observation|pattern|handoff|preference)$/i;
/** What hooks and consolidators leave in the journal. */
const BOOKKEEPING = /^[*[]*(session-\w+|compact\w*|pre-compact|consolidat\w+|dream[\w-]*|sleep[ -]cycle)[*\]]*(:|$)/i;
const BLOCK_HEAD = /(?<=^\uFEFF?)---[ \t]*\r?\n((?:[\w-]+:.*\r?\n)+)---[ \t]*(?:\r?\n|$)/gm;
const ESCAPES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', "#39": "'" };

export function readJournal(text: string): Part[] {
  return [...text.matchAll(JOURNAL_ENTRY)].flatMap(({ 0: whole, 1: stamp = "", 2: rest = "", index: start }) => {
    const [date, time] = [parseDay(stamp), Date.parse(stamp)];
    if (!date || Number.isNaN(time)) return [];
    const [prefix = "", type, tags] = TYPED.exec(rest) ?? [];
    const standing = (type ? RECORDS.test(type) : !BOOKKEEPING.test(rest)) ? "holds" : "bookkeeping";
    const says = rest.slice(prefix.length);
    const quotable = { text: says, start: start + whole.length - says.length };
    return [{ text: whole, start, title: "", body: rest, says, quotable, date, time, tags: tagsIn(tags), standing }];
  });
}

export function isSessionEnd({ standing, body }: Part): boolean {
  return standing === "bookkeeping" && /^\W*session-end/.test(body);
}

/** The values are unquoted, so they are split at the first colon and never read as YAML. */
export function readEntries(text: string): Part[] {
  const heads = [...text.matchAll(BLOCK_HEAD)].filter((head) => /^(type|summary):/m.test(head[1] ?? ""));
  return heads.map(({ 0: head, 1: keys = "", index: start }, at) => {
    const value = (key: string): string | undefined => new RegExp(`^${key}:(.*)`, "m").exec(keys)?.[1]?.trim();
    const block = text.slice(start, heads[at + 1]?.index).trimEnd();
    const body = block
      .slice(head.length)
      .replace(/<!--(?:(?!<!--).)*?-->/g, "")
      .replace(/&(lt|gt|amp|quot|#39);/g, (all, name: string) => ESCAPES[name] ?? all)
      .trim();
    const date = parseDay(value("stored") ?? "");
    const title = value("summary") || (/.*/.exec(body)?.[0].trimEnd() ?? "");
    const firstLine = /\n---\s*\n(?:\s*<!--.*-->)*\s*(\S.*)/.exec(block)?.[1]?.trim();
    const quote = firstLine || title || block;
    return {
      text: block,
      start,
      title,
      body,
      says: assertionOf(title, body),
      quotable: { text: quote, start: start + Math.max(0, block.lastIndexOf(quote)) },
      date: date === "ambiguous" ? undefined : date,
      tags: tagsIn(value("tags")),
      standing: value("superseded") === "true" ? "superseded" : "holds",
      isGlobal: value("globalize") === "true",
    };
  });
}

/** The body up to its first source or explanation, after the summary where that says something else. */
function assertionOf(summary: string, body: string): string {
  const [opening = ""] = body.split(/\*\*(?:Why|How to apply|Superseded):\*\*|^Source: /m, 1);
  const fact = opening.replace(/(?<![\s|])[\s|]+$/, "");
  return comparable(fact).includes(comparable(summary).replace(/…$/, ""))
    ? fact
    : [summary, fact].filter(Boolean).join(" — ");
}

export function supersededEntry({ text }: Part, date: string, note: string): string {
  const eol = lineEndOf(text);
  const fence = text.search(/\r?\n---/);
  const keys = text.slice(0, fence).replace(/\r?\nsuperseded(_by_date)?:.*/g, "");
  const marks = ["superseded: true", `superseded_by_date: ${date}`];
  return [keys, ...marks].join(eol) + [text.slice(fence), "", `**Superseded:** ${note}`].join(eol);
}

export function readFacet(text: string): ReturnType<GlobalStore["read"]> {
  return text.split("\n").flatMap((written) => {
    const line = written.trim();
    if (/^(#|<!--|---|$)/.test(line)) return [];
    const [prefix = "", namespace] = /^(?:- )?\[ns:([0-9a-f]{12})\] */.exec(line) ?? [];
    const said = line.slice(prefix.length).replace(/^- /, "").replace(TYPED, "");
    const cited = said.endsWith(")") ? said.indexOf(" (Source: ") : -1;
    return [{ namespace, text: cited < 0 ? said : said.slice(0, cited) }];
  });
}

function tagsIn(list = ""): string[] {
  return list
    .replace(/^\[|\]$/g, "")
    .split(",")
    .map((tag) => tag.trim().toLowerCase())
    .filter(Boolean);
}
