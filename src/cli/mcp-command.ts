import type { Command } from "commander";
import { engineOptionsOf, repeated } from "./options";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve the brain to an agent over MCP, on standard input and output")
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      // No other command pays for loading the SDK.
      const { serve } = await import("../mcp/server");
      await serve(engineOptionsOf(command));
    });
}
