import { basename, dirname, join } from "node:path";
import { PROGRAM_SESSION_KEY } from "./formats/openclaw";
import { asList, asObject, asString, isObject } from "./input/json";
import { readHead } from "./input/text";
import type { SessionSummary } from "./transcript";
import { type FoundFile, stemOf } from "./walk";

const MAX_SIDECAR = 32_000_000;
/** academicOps names a session by the first eight characters of its id. */
const SHORT_ID = 8;

/** What other tools have recorded beside the transcripts: which are mined, which a program ran, and their summaries. */
export class Sidecars {
  private readonly markers = new Set<string>();
  private readonly minedNames = new Set<string>();
  private readonly minedFolders = new Map<string, number>();
  private readonly programSessions = new Set<string>();
  private readonly summaries = new Map<string, SessionSummary>();

  /** False if the file is no sidecar. Rejects with the cause if it is a damaged one. */
  async take({ file, modifiedMs }: FoundFile): Promise<boolean> {
    const name = basename(file);
    if (name === ".mined") {
      const names = (await readHead(file, MAX_SIDECAR)).text.split(/[\r\n]+/).filter((line) => line.trim());
      if (names.length === 0) this.minedFolders.set(dirname(file), modifiedMs);
      this.addMined(names);
    } else if (name.endsWith(".mined")) {
      const stem = stemOf(name.slice(0, -".mined".length));
      this.markers.add(join(dirname(file), stem)).add(join(dirname(file), stem.replace(/^\./, "")));
    } else if (name === "mined_transcripts.json") this.addMined(await readJson(file));
    else if (name === "sessions.json") this.addSessionIndex(await readJson(file).catch(() => undefined));
    else if (basename(dirname(file)) === "summaries" && name.endsWith(".json")) this.addSummary(await readJson(file));
    else return false;
    return true;
  }

  isMined({ file, modifiedMs }: FoundFile, id: string): boolean {
    const folder = dirname(file);
    return (
      modifiedMs <= (this.minedFolders.get(folder) ?? -1) ||
      [stemOf(file), id, id.slice(0, SHORT_ID)].some(
        (name) => this.minedNames.has(name) || this.markers.has(join(folder, name)),
      )
    );
  }

  wasRunByProgram(id: string): boolean {
    return this.programSessions.has(id);
  }

  summaryOf(id: string): SessionSummary | undefined {
    return this.summaries.get(id) ?? this.summaries.get(id.slice(0, SHORT_ID));
  }

  private addSessionIndex(index: unknown): void {
    for (const [key, entry] of Object.entries(asObject(index))) {
      const id = asString(asObject(entry).sessionId);
      if (id && PROGRAM_SESSION_KEY.test(key)) this.programSessions.add(id);
    }
  }

  /** The manifest has no fixed shape, so a name counts as a list item, a value or a key. */
  private addMined(value: unknown): void {
    if (typeof value === "string") this.minedNames.add(stemOf(value.trim()));
    for (const item of asList(value)) this.addMined(item);
    if (!isObject(value) || value.mined === false) return;
    for (const [key, item] of Object.entries(value)) {
      if (!item || asObject(item).mined === false || /^(pending|unmined|failed|skipped)$/.test(key)) continue;
      this.addMined([key, item]);
    }
  }

  private addSummary(value: unknown): void {
    const { session_id, summary, outcome, accomplishments, friction_points } = asObject(value);
    const id = asString(session_id);
    const known = outcome === "success" || outcome === "partial" || outcome === "failure";
    if (!id || typeof summary !== "string" || !known)
      throw new Error("a session summary needs session_id, summary and an outcome of success, partial or failure");
    this.summaries.set(id, {
      summary,
      outcome,
      accomplishments: sentences(accomplishments),
      friction: sentences(friction_points),
    });
  }
}

function sentences(list: unknown): string[] {
  return asList(list).flatMap((item) => asString(item) ?? asString(asObject(item).description) ?? []);
}

export async function readJson(file: string): Promise<unknown> {
  const { text } = await readHead(file, MAX_SIDECAR);
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error("it is not valid JSON", { cause });
  }
}

/** The working folder that Gemini CLI or VS Code records beside a folder of transcripts, which do not name it. */
export async function recordedWorkingFolder(file: string): Promise<string | undefined> {
  const folder = dirname(file);
  try {
    if (basename(folder) === "chats") return (await readHead(join(folder, "..", ".project_root"), 4096)).text.trim();
    if (basename(folder) !== "chatSessions") return undefined;
    const uri = asString(asObject(await readJson(join(folder, "..", "workspace.json"))).folder);
    return uri && decodeURIComponent(uri);
  } catch {
    return undefined;
  }
}
