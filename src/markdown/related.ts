/** The line of links with which a note names the notes that are related to it. */
import { lineEndOf } from "./lines";

/** Definitions of links and footnotes at the very end, such as the block that Foam generates and writes again. */
const DEFINITION = /^\[[^[\]]+\]: /;

/** A body with one more link on its closing line that opens with `lead`. Where there is no such line, one is added. */
export function withRelated(body: string, lead: string, link: string, isOneToALine: boolean): string {
  const eol = lineEndOf(body);
  const lines = body.split(/(?<=\n)/);
  const count = lines.findLastIndex((line) => line.trim() !== "" && !DEFINITION.test(line)) + 1;
  const above = lines
    .slice(0, count)
    .join("")
    .replace(/\r?\n$/, "");
  const definitions = lines
    .slice(count)
    .join("")
    .replace(/^\s*\n/, "");
  const follows = lines[count - 1]?.startsWith(lead) === true;
  const gap = follows ? eol : eol.repeat(above === "" ? 0 : 2);
  const added = follows && !isOneToALine ? `, ${link}` : gap + lead + link;
  return above + added + eol + (definitions.trim() === "" ? "" : eol + definitions);
}
