/**
 * Codex has no one switch for "no tools and no instructions". Its tools come from its features, its MCP servers and its
 * catalogue of models. So it is asked for all three, and each is turned off by name, even one that is newer than this code.
 */

import { existsSync, linkSync, mkdtempSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod";
import { attempt } from "../../base";
import type { Failure } from "../failures";
import { type Agent, type Call, crashed, parsed, tooOld } from "./agent-call";

export const CODEX: Agent = {
  name: "Codex",
  command: "codex",
  installPage: "https://developers.openai.com/codex/cli",
  signIn: "Run `codex login` in a terminal.",
  update: "Install its latest version.",
  sessionVariables: /^CODEX_(THREAD_ID|SESSION_ID|TOOL_CALL_.*|EXEC_SERVER_.*|ROLLOUT_TRACE_ROOT)$/,
};

/** An older version may ignore a setting that it does not know, and so keep a tool. */
const OLDEST_VERSION = "0.177.0";

/** The features that only decide how Codex signs in and reaches its server. */
const KEPT_FEATURES = /auth_storage|system_proxy|agent_identity/;

const SETTINGS = [
  "agents.enabled=false",
  "tools.experimental_request_user_input.enabled=false",
  "tools.update_plan.enabled=false",
  "web_search=disabled",
  "approval_policy=never",
  "developer_instructions=''",
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
  "skills.bundled.enabled=false",
  "include_permissions_instructions=false",
  "include_environment_context=false",
  "notify=[]",
  "analytics.enabled=false",
  "otel.log_user_prompt=false",
];

const WITHOUT_TOOLS = {
  shell_type: "disabled",
  tool_mode: null,
  apply_patch_tool_type: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

const serverList = z.array(z.object({ name: z.string() }));
const catalogue = z.object({ models: z.array(z.looseObject({})) });

export interface Confinement {
  readonly args: readonly string[];
  /** Codex's own catalogue of models, less their tools, as JSON. */
  readonly catalogue: string;
}

/** Asks Codex what it has. If any answer cannot be read, Codex is not used. */
export async function confinementOf(call: Call): Promise<Confinement | Failure> {
  const about = await call.run(["--version"]);
  const version = /\d+\.\d+\.\d+/.exec(about.output)?.[0];
  if (!version) return crashed(CODEX, about);
  if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0)
    return tooOld(CODEX, `it is ${version}, and ${OLDEST_VERSION} is needed`);

  const features = await call.run(["features", "list"]);
  const enabled = [...features.output.matchAll(/^(\S+) +(?! |removed).* true *$/gm)].map(([, name = ""]) => name);
  if (features.code !== 0 || enabled.length === 0) return crashed(CODEX, features);
  const disabled = enabled.filter((name) => !KEPT_FEATURES.test(name)).flatMap((name) => ["--disable", name]);

  // With plugins off, since their servers have no entry in the settings that could be turned off.
  const listed = await call.run(["mcp", "list", "--json", ...disabled]);
  const servers = parsed(listed.output, serverList)?.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`);
  if (!servers) return crashed(CODEX, listed);

  const known = await call.run(["debug", "models"]);
  const models = parsed(known.output, catalogue)?.models.map((model) => ({ ...model, ...WITHOUT_TOOLS }));
  if (!models) return crashed(CODEX, known);

  const settings = [...SETTINGS, `mcp_servers={${servers.join(",")}}`];
  return {
    args: [...disabled, ...settings.flatMap((setting) => ["-c", setting])],
    catalogue: JSON.stringify({ models }),
  };
}

/**
 * No setting stops Codex from sending the instructions in its home folder. Where there are any, this gives it a home
 * for one call, with links to its own sign-in and settings. Codex follows the links: they are never opened here.
 */
export function homeWithoutInstructions({ folder }: Call): string | undefined {
  const own = resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));
  const present = (...names: string[]): string[] => names.filter((name) => existsSync(join(own, name)));
  if (present("AGENTS.md", "AGENTS.override.md").length === 0) return undefined;
  const home = mkdtempSync(join(folder, "home-"));
  for (const name of present("auth.json", "config.toml", ".env")) {
    attempt(() => symlinkSync(join(own, name), join(home, name)));
    // Most accounts on Windows may make only a hard link.
    if (!existsSync(join(home, name))) linkSync(join(own, name), join(home, name));
  }
  return home;
}

const WORD_JOINER = "\u2060";

/** Codex sends a skill's whole text when the prompt holds `$name`. An invisible character after the sign prevents that. */
export function withoutMentions(prompt: string): string {
  return prompt.replace(/\$(?=[\w:-])/g, `$&${WORD_JOINER}`);
}

/** Takes that character out again, so that a quotation matches its source. */
export function withMentions(reply: string): string {
  return reply.replace(/(?<=\$)(?:\u2060|\\u2060)/g, "");
}
