/** The paths that the owner has set apart: in the brain's settings, in git, in their note tool, or in a brain above. */

import { join } from "node:path";
import ignore from "ignore";
import { folderOf, readNoteFile } from "../base";
import type { Layout, PathRule, ToolRules } from "./notes/layout";
import { PathPatterns } from "./path-patterns";

/** A file of git's ignore rules. `below` leads from the folder that it governs to the brain, and ends in `/` or is empty. */
export interface OuterIgnoreFile {
  readonly text: string;
  readonly below: string;
}

export interface OwnersRules {
  readonly exclude: readonly string[];
  readonly private: readonly string[];
  readonly tools: ToolRules;
  /** Git's rules from outside the folder, the strongest first. */
  readonly git: readonly OuterIgnoreFile[];
  /** The brain that this folder lies in. */
  readonly outer?: { readonly below: string; readonly exclusions: Exclusions };
}

/** A name that no rule spells out, by which to ask whether a rule covers a whole folder. */
export const ANY_NOTE = "any note.md";

type Verdict = (path: string) => { readonly ignored: boolean; readonly unignored: boolean };

export class Exclusions {
  /** The rules that make a note private by its place. */
  readonly privateRules: readonly string[];
  private readonly excluded: PathPatterns;
  private readonly privatePatterns: PathPatterns;
  private readonly gitRules = new Map<string, readonly Verdict[]>();

  constructor(
    private readonly root: string,
    private readonly layout: Layout,
    private readonly rules: OwnersRules,
  ) {
    this.excluded = new PathPatterns(root, rules.exclude);
    this.privatePatterns = new PathPatterns(root, rules.private);
    this.privateRules = [...rules.private, ...rules.tools.private.map(({ name }) => name)];
  }

  /** Changes when a rule does, other than in a `.gitignore` of the brain's own. */
  get signature(): string {
    return JSON.stringify([this.rules.tools, this.rules.git]);
  }

  /** The rule that makes a note at this path private. */
  privateRuleFor(path: string): string | undefined {
    return this.privatePatterns.ruleFor(path) ?? matching(this.rules.tools.private, path)?.name;
  }

  /** A test for the paths of one folder's own entries. A folder's path ends in `/`. */
  excludedIn(folder: string): (path: string) => boolean {
    const { outer, tools } = this.rules;
    const reads = this.layout.readsGitIgnored;
    const git = reads === true ? [] : this.gitRulesIn(folder);
    return (path: string): boolean => {
      if (this.excluded.ruleFor(path) !== undefined || matching(tools.unread, path)) return true;
      if (outer?.exclusions.excludes(outer.below + path, !this.layout.readsGitIgnored)) return true;
      return isIgnoredBy(git, path) && !(reads instanceof Function && reads(path, (each) => this.isGitIgnored(each)));
    };
  }

  /** Whether the path, or a folder above it, is not to be read. */
  excludes(path: string, byGitToo = true): boolean {
    if (!byGitToo) return this.excluded.ruleFor(path) !== undefined;
    return Array.from(path.matchAll(/[^/]+\/?/g)).some(({ 0: name, index }) =>
      this.excludedIn(path.slice(0, index))(path.slice(0, index) + name),
    );
  }

  /** Whether any rule sets the path apart, so that a file there may exist on another machine though it is absent here. */
  setsApart(path: string): boolean {
    return this.isGitIgnored(path) || this.excludes(path) || this.privateRuleFor(path) !== undefined;
  }

  isGitIgnored(path: string): boolean {
    return Array.from(path.matchAll(/[^/]+\/?/g)).some(({ 0: name, index }) =>
      isIgnoredBy(this.gitRulesIn(path.slice(0, index)), path.slice(0, index) + name),
    );
  }

  /** The deepest `.gitignore` comes first, and the rules from outside last. */
  private gitRulesIn(folder: string): readonly Verdict[] {
    const known = this.gitRules.get(folder);
    if (known) return known;
    const text = readNoteFile(join(this.root, folder, ".gitignore"))?.text;
    const own = text ? [verdictOf(text, (path) => path.slice(folder.length))] : [];
    const rules = [...own, ...(folder === "" ? this.outerGitRules() : this.gitRulesIn(folderOf(folder.slice(0, -1))))];
    this.gitRules.set(folder, rules);
    return rules;
  }

  /** A repository that ignores the whole brain, as a project or a home folder may, says nothing about its single notes. */
  private outerGitRules(): Verdict[] {
    const { git } = this.rules;
    const ignoresBrain = isIgnoredBy(
      git.filter(({ below }) => below !== "").map(({ text, below }) => verdictOf(text, () => below)),
      "",
    );
    return ignoresBrain ? [] : git.map(({ text, below }) => verdictOf(text, (path) => below + path));
  }
}

function matching(rules: readonly PathRule[], path: string): PathRule | undefined {
  return rules.length === 0 ? undefined : rules.find((rule) => rule.matches(path));
}

function verdictOf(text: string, asItSees: (path: string) => string): Verdict {
  const patterns = ignore({ allowRelativePaths: true }).add(text);
  return (path) => patterns.test(asItSees(path));
}

/** The first file with a matching rule decides. */
function isIgnoredBy(rules: readonly Verdict[], path: string): boolean {
  for (const test of rules) {
    const { ignored, unignored } = test(path);
    if (ignored || unignored) return ignored;
  }
  return false;
}
