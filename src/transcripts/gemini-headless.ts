/**
 * Tells the Gemini CLI sessions that a program ran. A session's own log does not say, but the interactive screen also
 * adds each typed prompt to its project's `logs.json`, and a headless run never does.
 */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { asObject, asString } from "./input/json";
import { readConversation } from "./read";
import { readJson } from "./sidecars";
import type { TranscriptFile } from "./transcript";

/** The sessions' ids and the prompts of one project. */
type Typed = ReadonlySet<string | undefined>;

/** Gives a test that reads each project's list once. */
export function headlessTest(): (session: Pick<TranscriptFile, "file" | "format" | "id">) => Promise<boolean> {
  const projects = new Map<string, Promise<Typed | undefined>>();
  return async (session) => {
    if (session.format !== "gemini" || basename(dirname(session.file)) !== "chats") return false;
    const project = dirname(dirname(session.file));
    if (!projects.has(project)) projects.set(project, typedIn(project));
    const typed = await projects.get(project);
    if (!typed || typed.has(session.id)) return false;
    // After `/clear`, prompts are listed under the earlier session's id. A conversation in an editor is not listed
    // either, but a headless run has only one prompt.
    const { turns = [] } = (await readConversation(session).catch(() => undefined)) ?? {};
    const prompts = turns.filter(({ speaker }) => speaker === "user");
    return prompts.length === 1 && !typed.has(prompts[0]?.text);
  };
}

/** Nothing where it cannot be told, as for sessions that were copied out of Gemini CLI's own folder. */
async function typedIn(project: string): Promise<Typed | undefined> {
  const list = join(project, "logs.json");
  if (!existsSync(list)) return existsSync(join(project, "../../projects.json")) ? new Set() : undefined;
  const entries = await readJson(list).catch(() => undefined);
  if (!Array.isArray(entries)) return undefined;
  return new Set(
    entries.map(asObject).flatMap(({ sessionId, message }) => [asString(sessionId), asString(message)?.trim()]),
  );
}
