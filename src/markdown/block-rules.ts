/** What our own rules for markdown-it are built from. */
import type { StateBlock } from "markdown-it";
import { libraries, once } from "../base";

export type Rule = (state: StateBlock, line: number, endLine: number, silent: boolean) => boolean;

const ruleSource = once(() => new (libraries.markdownIt())("zero"));

/** One of markdown-it's own block rules. */
export function builtIn(name: string): Rule {
  const { ruler } = ruleSource().block;
  ruler.enableOnly(name);
  return ruler.getRules("")[0] as Rule;
}

/** A line without its indentation, and without the marks of the items and quotations that it is in. */
export function contentOf(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
}
