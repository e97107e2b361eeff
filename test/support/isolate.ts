// Tests never see the developer's keys, agent folders or git configuration.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const inherited =
  /^(ANTHROPIC_|CLAUDE_|GITHUB_|GIT_|OPENAI_|CODEX_|OPENCLAW_|AOPS_|ACA_|XDG_|SLEEP_CYCLE_(?!ACTIONLINT)|CI$)/;
for (const name of Object.keys(process.env)) if (inherited.test(name)) delete process.env[name];

const home = mkdtempSync(join(tmpdir(), "sleep-cycle-home-"));
process.env.HOME = home;
process.env.USERPROFILE = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
