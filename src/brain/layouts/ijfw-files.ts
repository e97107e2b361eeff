/** The text of IJFW's journal, knowledge file and global facets. */
import { parseDay } from "../../base/dates";
import type { Entry, GlobalStore, JournalEntry } from "../notes/store";

const JOURNAL_ENTRY = /(?<=^\uFEFF?)- \[(\d{4}-\d\d-\d\d[^\]\r\n]{0,30})\] *(.*(?:\r?\n[ \t]+\S.*)*)/gm;
const TYPED = /^\*\*([\w-]+)\*\*(?: \[([^\]]*)\])?: */;
const RECORDS = /^(decision|observation|pattern|handoff|preference)$/i;
/** What hooks and consolidators leave in the journal. */
const BOOKKEEPING = /^[*[]*(session-\w+|compact\w*|pre-compact|consolidat\w+|dream[\w-]*|sleep[ -]cycle)[*\]]*(:|$)/i;
const BLOCK_HEAD = /(?<=^\uFEFF?)---[ \t]*\r?\n((?:[\w-]+:.*\r?\n)+)---[ \t]*(?:\r?\n|$)/gm;
const ESCAPES: Readonly<Record<string, string>> = { lt: "<", gt: ">", amp: "&", quot: '"', "#39": "'" };

export function readJournal(text: string): JournalEntry[] {
  return [...text.matchAll(JOURNAL_ENTRY)].flatMap(({ 0: whole, 1: stamp = "", 2: rest = "", index }) => {
    const [date, time] = [parseDay(stamp), Date.parse(stamp)];
    if (!date || Number.isNaN(time)) return [];
    const [prefix = "", type, tags] = TYPED.exec(rest) ?? [];
    const isRecord = type ? RECORDS.test(type) : !BOOKKEEPING.test(rest);
    const role = isRecord ? "record" : /^\W*session-end/.test(rest) ? "session-end" : "bookkeeping";
    const said = rest.slice(prefix.length);
    return [{ whole, text: said, start: index + whole.length - said.length, time, date, tags: tagsIn(tags), role }];
  });
}

/** The values are unquoted, so they are split at the first colon and never read as YAML. */
export function readEntries(text: string): Entry[] {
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
    return {
      text: block,
      start,
      summary: value("summary") || (/.*/.exec(body)?.[0].trimEnd() ?? ""),
      body,
      date: date === "ambiguous" ? undefined : date,
      tags: tagsIn(value("tags")),
      superseded: value("superseded") === "true",
      globalize: value("globalize") === "true",
    };
  });
}

export function supersededEntry({ text }: Entry, date: string, note: string): string {
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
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
