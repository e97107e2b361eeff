/** Syntax that note-taking tools and their plugins add to Markdown: live queries, and marks of repetition. */
import { withoutCode } from "./code";

const QUERY_BLOCK =
  /^[ \t>*+-]*(?:`{3,}|~{3,})[ \t]*(?:dataview(?:js)?|datacore\w*|tasks|query|base|todoist|kanban)[ \t]*\r?$|^[ \t-]*#\+BEGIN_QUERY/im;
/** Logseq's simple query, an embedded Obsidian base, and the settings that end a Kanban board. */
const QUERY_MARK = /\{\{query\s|!\[\[[^[\]]{1,400}\.base[\]#|]|%% kanban:settings/i;

/** Each holds one of these, and looking for them is many times quicker than the patterns. */
const SIGNS_OF_A_QUERY = ["```", "~~~", "#+", "{{", "![[", "%%"];

/** Whether a body shows a board, or the results of a query over other notes. */
export function holdsQuery(body: string): boolean {
  if (!SIGNS_OF_A_QUERY.some((sign) => body.includes(sign))) return false;
  return QUERY_BLOCK.test(body) || (QUERY_MARK.test(body) && QUERY_MARK.test(withoutCode(body)));
}

/** The marks of Obsidian Tasks, Logseq and Org, Dataview's in-line fields, todo.txt and TaskPaper, in that order. */
const REPEATER =
  /🔁|<\d{4}-\d\d-\d\d[^<>\n]{0,30} [.+]?\+\d+[hdwmy]\b|\b(?:repeat|recur)\w{0,6}:: *(?!no|never|false)\w|(?<!\S)rec:\+?\d+[dbwmy]\b|@repeat\(/iu;

/** Each mark but one holds one of these, and looking for them is many times quicker than the pattern. */
const SIGNS_OF_A_REPEATER = ["🔁", "+", "::", "@"];

/** Whether a text marks a task as one that comes round again. */
export function holdsRepeater(text: string): boolean {
  const hasSign = SIGNS_OF_A_REPEATER.some((sign) => text.includes(sign)) || /:\d+[dbwmy]\b/i.test(text);
  return hasSign && REPEATER.test(text) && REPEATER.test(withoutCode(text));
}
