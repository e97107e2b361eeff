import { delimiter, resolve } from "node:path";
import type { Command } from "commander";
import type { EngineOptions } from "../engine";
import { repeated } from "./invocation";
import { warn } from "./terminal";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve the brain to an agent over MCP, on standard input and output")
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      // No other command pays for loading the SDK.
      const { serve } = await import("./mcp/server");
      await serve(engineOptionsOf(command));
    });
}

interface Flags {
  readonly brain?: string;
  readonly now?: Date;
  readonly layout?: string;
  readonly set?: readonly [string, unknown][];
  readonly transcripts?: readonly string[];
}

function engineOptionsOf(command: Command): EngineOptions {
  const { brain, now, layout, set = [], transcripts } = command.optsWithGlobals<Flags>();
  const folders = transcripts ?? process.env.AOPS_SESSIONS?.split(delimiter).filter(Boolean);
  const told = new Set<string>();
  return {
    root: resolve(brain ?? (process.env.ACA_DATA || ".")),
    now: now && ((): Date => now),
    settings: { ...Object.fromEntries(set), ...(layout ? { layout } : {}) },
    transcriptFolders: folders?.map((folder) => resolve(folder)),
    onNotice(message: string): void {
      if (!told.has(message)) warn(message);
      told.add(message);
    },
  };
}
