import { join } from "node:path";
import { messageOf, Refusal, readNoteFile } from "../../base";
import { SETTINGS, type Settings } from "../../phases/shared/settings";
import { STATE_FOLDER } from "../../review/state/boundary";
import { checkVersion } from "../../review/state/state";

export const CONFIG = `${STATE_FOLDER}/config.json`;

/** The defaults, then the brain's `config.json`, then the user's own overrides. */
export function readSettings(
  root: string,
  overrides: Readonly<Record<string, unknown>>,
  notice: (message: string) => void,
): Settings {
  const { version, $schema: _schema, ...inFile } = readConfig(root);
  checkVersion("config.json", version);
  for (const key of Object.keys(inFile)) {
    if (Object.hasOwn(SETTINGS, key)) continue;
    // Ignoring a misspelt `private` or `exclude` would send out notes that were meant to stay here.
    if (/^(pri|pvr|pirv|exc|exl|ignore|secret)/i.test(key))
      throw new Refusal(`${CONFIG}: "${key}" is not a setting. Did you mean "private" or "exclude"?`);
    notice(`${CONFIG}: "${key}" is not a setting, and is ignored.`);
  }
  const unknown = Object.keys(overrides).find((key) => !Object.hasOwn(SETTINGS, key));
  if (unknown) throw new Refusal(`There is no setting "${unknown}".`);
  const given: Record<string, unknown> = { ...inFile, ...overrides };
  const values = Object.entries(SETTINGS).map(([key, { fallback, schema }]) => {
    if (given[key] === undefined) return [key, fallback];
    const parsed = schema().safeParse(given[key]);
    if (parsed.success) return [key, parsed.data];
    const place = key in overrides ? "The setting" : `${CONFIG}:`;
    throw new Refusal(`${place} "${key}" is wrong. ${parsed.error.issues[0]?.message}.`);
  });
  return Object.fromEntries(values) as Settings;
}

/** Whether `config.json` has a setting that a project's owner would write before any cycle. */
export function isConfiguredAsProject(root: string): boolean {
  return ["instructionTokens", "excludeSessions"].some((key) => key in readConfig(root));
}

function readConfig(root: string): Record<string, unknown> {
  try {
    const { text = "", problem } = readNoteFile(join(root, CONFIG)) ?? {};
    if (problem) throw new Error(problem);
    // Trimming takes a BOM off too.
    const config: unknown = JSON.parse(text.trim() || "{}");
    if (config && typeof config === "object" && !Array.isArray(config)) return { ...config };
    throw new Error("it must hold one object");
  } catch (error) {
    throw new Refusal(`${CONFIG} cannot be read: ${messageOf(error)}`);
  }
}
