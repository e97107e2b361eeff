/**
 * People paste code into a list item or a quotation without indenting it. CommonMark ends the code at the first such
 * line, and takes the writer's closing fence for an opening one, which makes code of the rest of the note.
 */
import type { MarkdownIt, StateBlock } from "markdown-it";
import { firstAfter } from "../base";
import { builtIn, contentOf, type Rule } from "./block-rules";
import { fenceAfter, isListItem, withoutBullet } from "./lines";

interface Fence {
  readonly line: number;
  /** What stands before it on its line. */
  readonly lead: string;
  /** Its backticks or tildes, and any name of a language. */
  readonly text: string;
}

/** How many other fences may stand in code that CommonMark leaves open. The bound keeps the time linear. */
const MOST_INNER_FENCES = 20;

const fencesByState = new WeakMap<StateBlock, Fence[]>();

/** A markdown-it plugin. Code that CommonMark leaves open ends at the fence with which its writer closed it. */
export function forgivingFences({ block: { ruler } }: MarkdownIt): void {
  const strict = builtIn("fence");
  const rule: Rule = (state, line, endLine, silent) => {
    if (!strict(state, line, endLine, silent)) return false;
    const token = state.tokens.at(-1);
    if (silent || !token) return true;
    const last = state.line - 1;
    if (last > line && fenceAfter(contentOf(state, last), token.markup) === undefined) return true;
    state.line = (closingLine(state, line, token.markup) ?? last) + 1;
    token.map = [line, state.line];
    return true;
  };
  ruler.at("fence", rule, { alt: ["paragraph", "reference", "blockquote", "list"] });
}

/** A bare fence may as well open other code. It closes this code if it stands right under the opener, or has no pair. */
function closingLine(state: StateBlock, line: number, markup: string): number | undefined {
  const fences = fencesIn(state);
  const next = firstAfter(fences, (fence) => fence.line, line);
  const nearby = fences.slice(next, next + MOST_INNER_FENCES + 1);
  const found = nearby.find(({ text }) => text.startsWith(markup));
  if (!found || fenceAfter(found.text, markup) !== undefined) return undefined;
  const isUnpaired = (fences.length - next - nearby.indexOf(found)) % 2 === 1;
  if (isUnpaired) return found.line;
  const isAligned = found.lead.trim() === "" && found.lead.length === fences[next - 1]?.lead.length;
  for (let between = state.line; between < found.line; between++) {
    if (isListItem(contentOf(state, between))) return undefined;
  }
  return isAligned ? found.line : undefined;
}

function fencesIn(state: StateBlock): Fence[] {
  const fences =
    fencesByState.get(state) ??
    state.src.split("\n").flatMap((whole, line) => {
      const text = withoutBullet(whole.replace(/^[ \t>]*/, ""));
      return fenceAfter(text, undefined) ? { line, lead: whole.slice(0, -text.length), text } : [];
    });
  fencesByState.set(state, fences);
  return fences;
}
