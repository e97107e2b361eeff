/** Which of the owner's rules covers a note: by where it is, or by a place that it or its folder has left. */
import { hashOf } from "../base";
import type { Brain } from "./brain";
import { ANY_NOTE, type Exclusions } from "./exclusions";
import type { Note } from "./notes/note";
import { type ExcludedSample, lastVersions, type Past, type Placed } from "./past";
import { findSamples, lostSamples } from "./renamed-exclusions";
import { foldersAbove, gatheringFolders, placedAs, recognise } from "./strays";

export class PrivatePlaces {
  /** The hashes of the rules that stand. */
  readonly rules: readonly string[];
  /** The remembered notes of excluded folders that are no longer where they were. */
  readonly lost: readonly ExcludedSample[];
  /** By folder, the hash of the rule that covered it under an earlier name. */
  readonly renamedFolders = new Map<string, string | undefined>();
  private foundStrays: Map<string, Placed> | undefined;

  constructor(
    private readonly brain: Brain,
    private readonly exclusions: Exclusions,
    private readonly past: Past,
    private readonly marks: ReadonlySet<string>,
  ) {
    this.lost = lostSamples(past.memory, brain, exclusions);
    this.rules = [
      ...[...exclusions.privateRules, ...past.elsewhere.rules.flatMap(({ rules }) => rules)].map(hashOf),
      ...new Set(this.lost.map(({ placed }) => placed.rule)),
    ];
  }

  isSetApart(path: string): boolean {
    if (/^\.{0,2}\/|^[a-z]:/i.test(path)) return false;
    return this.ruleFor(path) !== undefined || this.exclusions.excludes(path);
  }

  placed(note: Note, rule: string, waived?: boolean): Placed {
    const folders = foldersAbove(note.path).filter(
      (folder) => this.ruleFor(`${folder}${ANY_NOTE}`) !== undefined || this.formerRuleOf(folder) !== undefined,
    );
    return { ...placedAs(note, rule, waived), folders: folders.map(hashOf) };
  }

  ruleFor(path: string): string | undefined {
    if (this.rules.length === 0) return undefined;
    return (
      this.exclusions.privateRuleFor(path) ?? this.past.elsewhere.rules.map((each) => each.ruleFor(path)).find(Boolean)
    );
  }

  /** By their paths. A note stays one for as long as the rule that it has slipped out of stands. */
  get strays(): Map<string, Placed> {
    this.foundStrays ??= this.rules.length === 0 ? new Map() : this.findStrays();
    return this.foundStrays;
  }

  private findStrays(): Map<string, Placed> {
    const { brain, past } = this;
    const present = new Set(Array.from(brain.notes.keys(), hashOf));
    const remembered = new Map(past.memory.placed.map((each) => [each.path, each]));
    const removed = past.removed.flatMap((path) => {
      if (brain.notes.has(path) || remembered.has(hashOf(path))) return [];
      const rule = this.ruleFor(path);
      const hash = rule === undefined ? this.strayRuleOf(path) : hashOf(rule);
      return hash === undefined ? [] : [{ path, hash }];
    });
    const last = lastVersions(
      past,
      brain.layout,
      removed.map(({ path }) => path),
    );
    const fromGit = new Map(last.map((note, at) => [this.placed(note, removed[at]?.hash ?? ""), note.path]));
    const away = past.memory.placed.filter(({ path, rule }) => !present.has(path) && this.rules.includes(rule));
    const found = recognise([...away, ...fromGit.keys()], brain.notes.values());
    for (const [note, placed] of findSamples(this.lost, past.memory, brain)) found.set(note, placed);
    for (const [folder, placed] of gatheringFolders(found, brain.notes.keys())) {
      const old = fromGit.get(placed);
      const wasThere = past.memory.sharedFolders.includes(hashOf(folder)) || (old && past.hadFolder(folder, old));
      if (!wasThere && this.ruleFor(`${folder}${ANY_NOTE}`) === undefined) this.renamedFolders.set(folder, placed.rule);
    }
    const strays = new Map(Array.from(found, ([{ path }, placed]) => [path, placed]));
    for (const note of this.marks.size + strays.size === 0 ? [] : brain.notes.values()) {
      const rule = this.strayRuleOf(note.path);
      if (rule && !strays.has(note.path))
        strays.set(note.path, remembered.get(hashOf(note.path)) ?? placedAs(note, rule, false));
    }
    return strays;
  }

  strayRuleOf(path: string): string | undefined {
    return this.rules.find((rule) => this.marks.has(strayMark(path, rule))) ?? this.formerRuleOf(path);
  }

  /** The hash of the rule that covered this folder, or one above this path, before it was renamed. */
  private formerRuleOf(path: string): string | undefined {
    for (const folder of foldersAbove(path)) {
      if (!this.renamedFolders.has(folder))
        this.renamedFolders.set(
          folder,
          this.rules.find((rule) => this.marks.has(strayMark(folder, rule))),
        );
      const rule = this.renamedFolders.get(folder);
      if (rule) return rule;
    }
    return undefined;
  }
}

export function strayMark(path: string, rule: string): string {
  return hashOf(`${rule}\n${path}`);
}
