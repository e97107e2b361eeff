/** Reads the editor's settings into the setup that the language server is started with. */

import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Automation, MechanicalKind, TrustLevel } from "../engine/types/automation";
import type { Connections, McpServer } from "../engine/types/connections";
import type { BrainSetup } from "../server/protocol";
import { grantedFolders, readGrants } from "../transcripts/grants";
import { agreedFolders, userPlaces } from "./consent";
import { tell } from "./messages";
import { isWebAddress } from "./models/keys";

/** Settings that override the key of the same name in the brain's `config.json`. */
const ENGINE_KEYS = ["layout", "exclude", "excludeSessions"] as const;
const USER_KEYS = ["transcriptFolders", "automation", "connections", "globalStore", "mirror"] as const;

export async function setupOf(root: string, context: vscode.ExtensionContext): Promise<BrainSetup> {
  const configuration = vscode.workspace.getConfiguration("sleepCycle", vscode.Uri.file(root));
  const settings: Record<string, unknown> = {};
  for (const key of ENGINE_KEYS) {
    const set = configuration.inspect(key);
    const value = set?.workspaceFolderValue ?? set?.workspaceValue ?? set?.globalValue;
    if (value !== undefined && value !== "auto") settings[key] = value;
  }
  const trusted = vscode.workspace.isTrusted;
  const user = userPlaces(context);
  const grants = trusted ? readGrants(root, user) : {};
  const agreed = [...(agreedFolders(context.globalState, root) ?? []), ...grantedFolders(root, grants, user)];
  const folders = [...foldersAt("transcriptFolders"), ...agreed];
  return {
    ...grants,
    root,
    settings,
    transcriptFolders: [...new Set(folders)],
    ...(trusted && { automation: automationSettings(), connections: await connectionSettings(context.secrets) }),
    trusted,
    diagnostics: configuration.get("diagnostics", true),
    codeLens: configuration.get("codeLens", true),
  };
}

export function affectsSetup(event: vscode.ConfigurationChangeEvent): boolean {
  return [...ENGINE_KEYS, ...USER_KEYS, "diagnostics", "codeLens"].some((key) =>
    event.affectsConfiguration(`sleepCycle.${key}`),
  );
}

/** Whether a change bears on where a cycle sends text, or on which text it may read. */
export function affectsSending(event: vscode.ConfigurationChangeEvent): boolean {
  return ["model", "connections", "transcriptFolders", "globalStore", "exclude", "excludeSessions"].some((key) =>
    event.affectsConfiguration(`sleepCycle.${key}`),
  );
}

// The settings below are machine-scoped, so no file in a workspace can set them.

/** The engine checks the level and the kinds, and names what is wrong with them. */
function automationSettings(): Automation {
  const configuration = vscode.workspace.getConfiguration("sleepCycle.automation");
  return {
    trust: configuration.get<TrustLevel>("trust", 1),
    mechanical: listAt("automation.mechanical", isText, "a kind's name") as MechanicalKind[],
    commit: configuration.get("commit") === true,
    pull: configuration.get("pull") === true,
    push: configuration.get("push") === true,
  };
}

async function connectionSettings(secrets: vscode.SecretStorage): Promise<Connections> {
  const url = textAt("connections.embeddingsUrl");
  const model = textAt("connections.embeddingsModel");
  const seconds = valueAt("connections.mcpSeconds");
  const [globalStore, mirror] = [textAt("globalStore"), textAt("mirror")];
  return {
    repositories: foldersAt("connections.repositories"),
    globalStore: globalStore && fromHome(globalStore),
    mirror: mirror && fromHome(mirror),
    embeddings: url && model ? { url, model, key: await storedKey(secrets) } : undefined,
    mcpServers: listAt("connections.mcpServers", isServer, 'like { "command": "…", "args": ["…"], "env": {} }'),
    mailTool: textAt("connections.mailTool"),
    calendarTool: textAt("connections.calendarTool"),
    mcpSeconds: typeof seconds === "number" && seconds > 0 ? seconds : undefined,
  };
}

export const EMBEDDINGS_KEY = "sleepCycle.embeddingsKey";

/** The key's name in secret storage. It holds the endpoint's origin, so that a new address never gets an old key. */
export function embeddingsKeyName(): string | undefined {
  const url = textAt("connections.embeddingsUrl");
  return url && isWebAddress(url) ? `${EMBEDDINGS_KEY}:${new URL(url).origin}` : undefined;
}

/** A locked keyring must not keep the brain from opening. Without the key, the cycle reports the endpoint's refusal. */
async function storedKey(secrets: vscode.SecretStorage): Promise<string | undefined> {
  const name = embeddingsKeyName();
  return name && secrets.get(name).then(undefined, () => undefined);
}

function foldersAt(key: string): string[] {
  return listAt(key, isText, "a folder's path")
    .filter((folder) => folder.trim() !== "")
    .map(fromHome);
}

/** User settings belong to no workspace, so `~` and relative paths both start at the home folder. */
function fromHome(folder: string): string {
  return path.resolve(os.homedir(), folder.replace(/^~(?:[\\/]|$)/, ""));
}

function valueAt(key: string): unknown {
  return vscode.workspace.getConfiguration("sleepCycle").get(key);
}

function textAt(key: string): string | undefined {
  const value = valueAt(key);
  return (isText(value) && value.trim()) || undefined;
}

/** The editor underlines a value of the wrong shape, but still hands it over. */
function listAt<Entry>(key: string, isEntry: (value: unknown) => value is Entry, shape: string): Entry[] {
  const value = valueAt(key) ?? [];
  if (Array.isArray(value) && value.every(isEntry)) return [...value];
  tell("warning", `The setting sleepCycle.${key} is ignored. It must be a list, with each entry ${shape}.`, {
    "Open Setting": ["workbench.action.openSettings", `sleepCycle.${key}`],
  });
  return [];
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function isServer(value: unknown): value is McpServer {
  const { command, args = [], env = {} } = Object(value);
  const hasEnv = typeof env === "object" && env !== null && Object.values(env).every(isText);
  return isText(command) && command !== "" && Array.isArray(args) && args.every(isText) && hasEnv;
}
