/** Writes the JSON schema of `.sleep-cycle/config.json`, and the table of settings in docs/cli.md. */

import { readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { SETTINGS, type Setting } from "../src/phases/shared/settings";

const SCHEMA = "media/config.schema.json";
const DOCS = "docs/cli.md";

const settings: [string, Setting<unknown>][] = Object.entries(SETTINGS);
const config = z.object({
  ...Object.fromEntries(
    settings.map(([key, { fallback, description, schema }]) => [key, schema().default(fallback).describe(description)]),
  ),
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe("The version of this format."),
});
const schema = z.toJSONSchema(config.strict(), { io: "input", target: "draft-7" });
const rows = settings.map(
  ([key, setting]) => `| \`${key}\` | \`${JSON.stringify(setting.fallback)}\` | ${setting.description} |`,
);
const table = ["| Setting | Default | Meaning |", "|---|---|---|", ...rows].join("\n");

const wanted = {
  [SCHEMA]: `${JSON.stringify({ title: "Sleep Cycle settings for one brain", ...schema }, undefined, 2)}\n`,
  [DOCS]: readFileSync(DOCS, "utf8").replace(/^\| Setting \| Default.*(\n\|.*)*/m, () => table),
};
for (const [file, text] of Object.entries(wanted)) {
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8") !== text) throw new Error(`${file} is out of date. Run \`npm run settings\`.`);
}
