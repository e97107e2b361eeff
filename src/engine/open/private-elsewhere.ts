/** Checking out an older commit or another branch takes rules and marks off the disk, though nobody has lifted them. */

import { attempt, isMarkdown } from "../../base";
import type { Layout } from "../../brain/notes/layout";
import { parseNote } from "../../brain/notes/parse-note";
import { asksForPrivacy } from "../../brain/notes/private-mark";
import type { Elsewhere } from "../../brain/past";
import { PathPatterns } from "../../brain/path-patterns";
import { OtherBranches } from "../../git/other-branches";
import { CONFIG } from "./config";

/** What the branches had in common does not count, so a rule or a mark that was removed on this one stays lifted. */
export function privateElsewhere(root: string, layout: Layout): Elsewhere {
  const branches = new OtherBranches(root);
  const asks = (path: string, text: string): boolean =>
    isMarkdown(path) && asksForPrivacy(parseNote(path, { text, editable: true }, layout));
  const marked = branches
    .changesTo(".", "private")
    .flatMap(({ paths, before, after }) => paths.filter((path) => asks(path, after) && !asks(path, before)));
  const rules = branches.changesTo(CONFIG).flatMap(({ before, after }) =>
    ["private", "exclude"].map((key) => {
      const common = rulesIn(before, key);
      const added = rulesIn(after, key).filter((rule) => rule.startsWith("!") || !common.includes(rule));
      return new PathPatterns(root, added);
    }),
  );
  return { marked: new Set(marked), rules };
}

function rulesIn(config: string, key: string): string[] {
  const rules: unknown = attempt(() => JSON.parse(config.trim())[key]);
  return [rules].flat().filter((rule) => typeof rule === "string");
}
