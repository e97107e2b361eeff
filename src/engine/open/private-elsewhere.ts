/** A stash, an older commit or another branch takes rules and marks off the disk, though nobody has lifted them. */

import { attempt, folderOf, isMarkdown } from "../../base";
import { TOOL_RULE_FILES, toolRulesOf } from "../../brain/layouts/tool-rules";
import type { Layout, PathRule } from "../../brain/notes/layout";
import type { Note } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { asksForPrivacy } from "../../brain/notes/private-mark";
import type { Elsewhere } from "../../brain/past";
import { PathPatterns } from "../../brain/path-patterns";
import { type ChangeElsewhere, OtherBranches } from "../../git/other-branches";
import { spaced } from "../../search";
import { CONFIG } from "./config";

const GITIGNORE = /(?:^|\/)\.gitignore$/;
/** What a line has if it marks a note or hides a passage. */
const SIGNS = "private|%%|<!--";

/** What the branches had in common does not count, so a rule or a mark that was removed on this one stays lifted. */
export function privateElsewhere(root: string, layout: Layout): Elsewhere {
  const branches = new OtherBranches(root);
  const marked = new Map<string, Note>();
  for (const { paths, before, after } of branches.changesTo(isMarkdown, SIGNS))
    for (const path of paths.filter(isMarkdown)) {
      const parsed = (text: string): Note => parseNote(path, { text, editable: true }, layout);
      const [old, note] = [parsed(before), parsed(after)];
      if ((asksForPrivacy(note) && !asksForPrivacy(old)) || hidesWordsOf(old, note)) marked.set(path, note);
    }
  const hasRules = (path: string): boolean =>
    path === CONFIG || TOOL_RULE_FILES.includes(path) || (GITIGNORE.test(path) && !layout.readsGitIgnored);
  return { marked, rules: branches.changesTo(hasRules).flatMap((change) => addedRules(change, root)) };
}

function hidesWordsOf(old: Note, note: Note): boolean {
  const wordsIn = (text: string): Set<string> => new Set(spaced(text).split(" "));
  const [shown, written] = [wordsIn(note.text), wordsIn(note.written)];
  return [...wordsIn(old.text)].some((word) => written.has(word) && !shown.has(word));
}

function addedRules({ paths, before, after }: ChangeElsewhere, root: string): Elsewhere["rules"] {
  const file = paths.at(-1) ?? "";
  const patterns = (read: (text: string) => string[]): PathPatterns => {
    const common = read(before);
    return new PathPatterns(
      root,
      read(after).filter((rule) => rule.startsWith("!") || !common.includes(rule)),
    );
  };
  if (file === CONFIG) return ["private", "exclude"].map((key) => patterns((text) => rulesIn(text, key)));
  if (GITIGNORE.test(file)) {
    const [folder, ignored] = [folderOf(file), patterns((text) => text.match(/^[^#\s].*/gm) ?? [])];
    const ruleFor = (path: string): string | undefined =>
      path.startsWith(folder) && path !== folder ? ignored.ruleFor(path.slice(folder.length)) : undefined;
    return [{ rules: ignored.rules, ruleFor }];
  }

  const toolRules = (text: string): PathRule[] => {
    const read = (wanted: string): string | undefined => (wanted === file ? text : undefined);
    const rules = attempt(() => toolRulesOf({ root, list: () => [], read }));
    return rules ? [...rules.private, ...rules.unread] : [];
  };
  const common = toolRules(before).map(({ name }) => name);
  return toolRules(after)
    .filter(({ name }) => !common.includes(name))
    .map(({ name, matches }) => ({ rules: [name], ruleFor: (path: string) => (matches(path) ? name : undefined) }));
}

function rulesIn(config: string, key: string): string[] {
  const rules: unknown = attempt(() => JSON.parse(config.trim())[key]);
  return [rules].flat().filter((rule) => typeof rule === "string");
}
