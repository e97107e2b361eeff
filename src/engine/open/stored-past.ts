/** Keeps what was private in the state, and finds the rest of a brain's past in its decisions and in git. */

import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { addTo, attempt, groupBy, isMarkdown, once, readNoteFile } from "../../base";
import { citedName } from "../../brain/cited-notes";
import type { Folder } from "../../brain/folder";
import type { Layout } from "../../brain/notes/layout";
import { parseNote } from "../../brain/notes/parse-note";
import type { Elsewhere, Past, PrivacyMemory, Quoted } from "../../brain/past";
import { excludedSample } from "../../brain/renamed-exclusions";
import { RemovedNotes } from "../../git/removed";
import type { State } from "../../review/state/state";
import { privateElsewhere } from "./private-elsewhere";
import type { StoredDates } from "./stored-dates";

const LOCAL = "local/private.json";
const SHARED = "withheld";
const [HISTORY, DECISIONS] = ["local/history", "decisions"];
/** The files and folders of the state that the past is read from. */
export const PAST_FILES: readonly string[] = [LOCAL, SHARED, HISTORY, DECISIONS];
/** Where Obsidian and Logseq put deleted notes. Logseq writes a page's folder into its name. */
const TRASH_FOLDERS = [".trash", "logseq/.recycle"];
const FOLDER_IN_NAME = /^(?:pages|journals)_/;

/** They are made at first use, and say only what is needed here, so that `health` starts without the records' own. */
const schemas = once(() => {
  const hashes = z.array(z.string());
  const [path, name, rule] = [z.string(), z.string(), z.string()];
  const [phrases, waived, folders] = [z.array(z.number()), z.boolean().optional(), hashes.optional()];
  const place = z.object({ path, name, rule, phrases, waived, folders });
  const placed = z.array(place);
  const excluded = z.array(z.object({ folder: path, path, placed: place, isLost: z.boolean().optional() }));
  const evidence = z.object({ source: path, quote: z.string() });
  const operation = z.object({
    claims: z.array(z.object({ evidence, also: z.array(evidence).default([]) })).default([]),
  });
  const proposal = z.object({ evidence: z.array(evidence), operations: z.array(operation) });
  return {
    marks: z.object({ marks: hashes }),
    memory: z
      .object({ marks: hashes, paths: hashes, placed, copies: placed, sharedFolders: hashes, leftUnmarked: hashes })
      .extend({ doubted: hashes, excluded })
      .partial(),
    history: z.object({ verdict: z.string(), proposal }),
    decision: z.object({ verdict: z.string(), basis: z.record(path, z.string()) }),
  };
});

export class StoredPast implements Past {
  private readonly readOnly: State;
  private readonly known: {
    memory?: PrivacyMemory;
    elsewhere?: Elsewhere;
    git?: RemovedNotes;
    quoted?: Past["quoted"];
    excluded?: Past["excluded"];
    samples?: Past["samples"];
    trashed?: Past["trashed"];
  } = {};
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly state: State,
    private readonly folder: Folder,
    private readonly layout: Layout,
    private readonly dates: StoredDates,
  ) {
    this.readOnly = state.withoutWriting();
  }

  get memory(): PrivacyMemory {
    if (!this.known.memory) {
      const stored = this.readOnly.read(LOCAL, schemas().memory);
      const marks = [...new Set([...(stored?.marks ?? []), ...this.sharedMarks()])];
      const none = {
        placed: [],
        paths: [],
        copies: [],
        sharedFolders: [],
        leftUnmarked: [],
        doubted: [],
        excluded: [],
      };
      this.known.memory = { ...none, ...stored, marks };
    }
    return this.known.memory;
  }

  get elsewhere(): Elsewhere {
    this.known.elsewhere ??= privateElsewhere(this.folder.root, this.layout);
    return this.known.elsewhere;
  }

  get forgotten(): Past["forgotten"] {
    return this.folder.forgotten;
  }

  get removed(): string[] {
    return this.git.paths;
  }

  lastTexts(paths: readonly string[]): string[] {
    const unread = paths.filter((path) => !this.texts.has(path));
    for (const [at, text] of this.git.textsOf(unread).entries()) this.texts.set(unread[at] ?? "", text);
    return paths.map((path) => this.texts.get(path) ?? "");
  }

  hadFolder(folder: string, removed: string): boolean {
    return this.git.hadFolder(folder, removed);
  }

  get trashed(): Past["trashed"] {
    if (this.known.trashed) return this.known.trashed;
    const trashed = new Map<string, string[]>();
    for (const folder of TRASH_FOLDERS.map((each) => join(this.folder.root, each)))
      for (const path of attempt(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? []) {
        const text = isMarkdown(path) ? readNoteFile(join(folder, path))?.text : undefined;
        if (text) addTo(trashed, citedName(path.replaceAll("\\", "/").replace(FOLDER_IN_NAME, "")), text);
      }
    this.known.trashed = trashed;
    return trashed;
  }

  get quoted(): Past["quoted"] {
    this.known.quoted ??= groupBy(this.acceptedSources(), ({ source }) => citedName(source));
    return this.known.quoted;
  }

  get excluded(): Past["excluded"] {
    const read = (path: string): [string, string] => [path, readNoteFile(join(this.folder.root, path))?.text ?? ""];
    this.known.excluded ??= new Map(this.folder.listExcluded().map(read));
    return this.known.excluded;
  }

  get samples(): Past["samples"] {
    const { folder, layout } = this;
    this.known.samples ??= [...folder.excludedFolders]
      .flatMap((top) =>
        folder.sampleExcluded(top).flatMap((path) => {
          const file = readNoteFile(folder.fileOf(path));
          return file ? excludedSample(parseNote(path, file, layout), top) : [];
        }),
      )
      .filter(({ placed }) => placed.phrases.length > 0);
    return this.known.samples;
  }

  /** Writes only what has changed. `withClones` also puts the new marks in a file for git. */
  save(memory: PrivacyMemory, withClones: boolean): void {
    if (!isDeepStrictEqual(memory, this.memory)) this.state.write(LOCAL, memory);
    this.known.memory = memory;
    if (!withClones) return;
    const shared = new Set(this.sharedMarks());
    const marks = memory.marks.filter((mark) => !shared.has(mark));
    if (marks.length > 0) this.state.write(`${SHARED}/${randomBytes(8).toString("hex")}.json`, { marks });
  }

  private get git(): RemovedNotes {
    this.known.git ??= new RemovedNotes(this.folder.root, this.dates.read().known?.removing ?? []);
    return this.known.git;
  }

  private sharedMarks(): string[] {
    return this.readOnly.readAll(SHARED, schemas().marks).flatMap(({ marks }) => marks);
  }

  private acceptedSources(): Quoted[] {
    const here = this.readOnly.readAll(HISTORY, schemas().history).filter(({ verdict }) => verdict === "accepted");
    const anywhere = this.readOnly
      .readAll(DECISIONS, schemas().decision)
      .filter(({ verdict }) => verdict === "accepted");
    return [
      ...here.flatMap(({ proposal }) => proposal.evidence),
      ...here.flatMap(({ proposal }) =>
        proposal.operations.flatMap(({ claims }) => claims.flatMap(({ evidence, also }) => [evidence, ...also])),
      ),
      ...anywhere.flatMap(({ basis }) => Object.keys(basis).map((source) => ({ source }))),
    ].filter(({ source }) => isMarkdown(source));
  }
}
