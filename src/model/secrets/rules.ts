import { once } from "../../base";
import type { Range } from "../../markdown";

interface RuleMatch {
  readonly range: Range;
  /** The values that the rule would put in its message. */
  readonly message: { readonly KEY?: unknown } | undefined;
}

interface Scanner {
  file(source: { content: string; filePath: string; ext: string }): unknown;
}

/** The part of secretlint's rule interface that its pattern rules use. */
interface Rule {
  readonly meta: { readonly id: string };
  create(context: { createTranslator(): unknown; report(match: RuleMatch): void }, options: object): Scanner;
}

/**
 * `filter-comments` lets text switch the rules off, and `gcp` reads files. The other two report a whole URL,
 * where only its password should go.
 */
const LEFT_OUT = /-(filter-comments|gcp|basicauth|database-connection-string)$/;

/** The rules see a long text in overlapping windows, so that none of their patterns can take quadratic time. */
const WINDOW = 8000;
const OVERLAP = 2000;

const loaded = once(load);

/** Finds the keys that secretlint's recommended rules know. */
export async function findKnownKeys(text: string): Promise<Range[]> {
  const spans: Range[] = [];
  for (let at = 0; at === 0 || at + OVERLAP < text.length; at += WINDOW - OVERLAP) {
    const window = text.slice(at, at + WINDOW);
    // Every such key has a long unbroken run, so most prose never loads the rules.
    if (!/[\w+/=-]{16}/.test(window)) continue;
    for (const [start, end] of (await loaded())(window)) spans.push([at + start, at + end]);
  }
  return spans;
}

/** Runs the rules without secretlint's core, whose profiler keeps a record of every call for ever. */
async function load(): Promise<(text: string) => Range[]> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  const matches: RuleMatch[] = [];
  const context = {
    createTranslator: (): unknown => (_id: string, values: unknown) => values,
    report: (match: RuleMatch): void => void matches.push(match),
  };
  const scanners = (preset.rules as unknown as readonly Rule[])
    .filter((rule) => !LEFT_OUT.test(rule.meta.id))
    .map((rule) => rule.create(context, {}));

  return (text: string): Range[] => {
    // The rules skip a key that follows a letter, as keys do in languages without spaces.
    const content = text.replace(/[\u0080-\uffff]/g, " ");
    for (const scanner of scanners) scanner.file({ content, filePath: "note.md", ext: ".md" });
    return matches.splice(0).map((match) => spanOf(match, content));
  };
}

/** The AWS rule's range starts at the variable's name and stops short of the key's end. */
function spanOf({ range, message }: RuleMatch, content: string): Range {
  const key = message?.KEY;
  if (typeof key !== "string" || key.length !== range[1] - range[0]) return range;
  const start = content.indexOf(key, range[0]);
  return start < 0 ? range : [start, start + key.length];
}
