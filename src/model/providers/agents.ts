/** The providers that run a coding agent which the person has installed. Neither has `chosenBy`: only the person chooses one. */
import type { Provider } from "./provider";

async function isOnPath(command: string): Promise<boolean> {
  return (await import("./program")).findProgram(command) !== undefined;
}

export const claudeCode: Provider = {
  name: "claude-code",
  row: { label: "$(terminal) Claude Code", detail: "Runs your own claude program, with no tools, on your account" },
  inputs: { model: { setting: "claudeCodeModel" } },
  isInstalled: () => isOnPath("claude"),
  open: async (values) => (await import("./claude-code-port")).claudeCodePort(values),
};

export const codex: Provider = {
  name: "codex",
  row: { label: "$(terminal) Codex", detail: "Runs your own codex program, with no tools, on your account" },
  inputs: { model: { setting: "codexModel" } },
  isInstalled: () => isOnPath("codex"),
  open: async (values) => (await import("./codex-port")).codexPort(values),
};
