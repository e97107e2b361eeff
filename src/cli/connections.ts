/** The flags that let a cycle reach outside the brain: repositories, other memories, embeddings, mail and calendar. */

import { delimiter, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import * as z from "zod";
import type { Connections, McpServer } from "../engine/types/connections";
import { option } from "./options";

interface ConnectionFlags
  extends Pick<Connections, "globalStore" | "mirror" | "mailTool" | "calendarTool" | "mcpSeconds"> {
  readonly repository?: readonly string[];
  readonly embeddingsUrl?: string;
  readonly embeddingsModel: string;
  readonly mcpServer?: readonly McpServer[];
}

const serverSchema = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

export function withEmbeddingOptions(command: Command): Command {
  return command
    .addOption(option("--embeddings-url <url>", "an OpenAI-style endpoint; its key is $SLEEP_CYCLE_EMBEDDINGS_KEY"))
    .addOption(option("--embeddings-model <name>", "the model at that endpoint").default("text-embedding-3-small"));
}

export function withConnectionOptions(command: Command): Command {
  return withEmbeddingOptions(command)
    .addOption(option("--repository <dir>", "its commits may show that a task is done; repeatable").argParser(folders))
    .addOption(option("--mirror <dir>", "Claude Code's memory for the project, read so that nothing is saved twice"))
    .addOption(
      option("--mcp-server <command>", "a mail or calendar server, or its JSON; repeatable").argParser(servers),
    )
    .addOption(option("--mail-tool <name>", "the tool that searches mail (default: messages_search)"))
    .addOption(option("--calendar-tool <name>", "the tool that lists events (default: calendar_list_events)"))
    .addOption(option("--mcp-seconds <n>", "how long a server may take to answer (default: 20)").argParser(seconds));
}

export function connectionsOf(command: Command): Connections {
  const flags = command.optsWithGlobals<ConnectionFlags>();
  const { CI = "", GITHUB_ACTIONS, SLEEP_CYCLE_EMBEDDINGS_KEY: key } = process.env;
  return {
    repositories: flags.repository,
    globalStore: flags.globalStore ? resolve(flags.globalStore) : undefined,
    mirror: flags.mirror ? resolve(flags.mirror) : undefined,
    embeddings: flags.embeddingsUrl ? { url: flags.embeddingsUrl, model: flags.embeddingsModel, key } : undefined,
    mcpServers: flags.mcpServer,
    mailTool: flags.mailTool || undefined,
    calendarTool: flags.calendarTool || undefined,
    mcpSeconds: flags.mcpSeconds,
    ci: !/^(|0|false)$/i.test(CI) || GITHUB_ACTIONS === "true",
  };
}

function folders(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(delimiter).flatMap((folder) => (folder ? [resolve(folder)] : []))];
}

function seconds(value: string): number {
  if (!(Number(value) > 0 && Number(value) <= 3600)) throw new InvalidArgumentError("It must be from 1 to 3600.");
  return Number(value);
}

/** A command line, split at spaces outside quotes, or one or more `{ command, args, env }`. */
function servers(value: string, earlier: readonly McpServer[] = []): McpServer[] {
  if (!/^\s*[[{]/.test(value)) {
    const words = value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
    const [command, ...args] = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
    return command ? [...earlier, { command, args }] : [...earlier];
  }
  try {
    return [...earlier, ...z.array(serverSchema).parse([JSON.parse(value)].flat())];
  } catch {
    throw new InvalidArgumentError('As JSON it must be { "command": …, "args": […], "env": {…} }, or a list of those.');
  }
}
