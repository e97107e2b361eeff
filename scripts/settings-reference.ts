/** Writes the JSON schema of `.sleep-cycle/config.json`, and the two tables of settings in docs/reference.md. */

import { readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { SETTINGS, type Setting } from "../src/phases/shared/settings";

const SCHEMA = "media/config.schema.json";
const DOCS = "docs/reference.md";

/** The settings that a user can sensibly choose, in the order in which the reference gives them. */
const MAIN: (keyof typeof SETTINGS)[] = [
  "layout",
  "exclude",
  "private",
  "episodeAgeDays",
  "staleDays",
  "oldTaskDays",
  "folderIndexes",
  "governanceFiles",
  "tokenCap",
  "consolidateSources",
  "mineTranscripts",
  "qa",
  "guidanceFile",
  "minHours",
  "minSessions",
];

const settings: [string, Setting<unknown>][] = Object.entries(SETTINGS);
const config = z.object({
  ...Object.fromEntries(
    settings.map(([key, { fallback, description, schema }]) => [key, schema().default(fallback).describe(description)]),
  ),
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe("The version of this format."),
});
const schema = z.toJSONSchema(config.strict(), { io: "input", target: "draft-7" });
const main = MAIN.map((key): [string, Setting<unknown>] => [key, SETTINGS[key]]);
const other = settings.filter(([key]) => !MAIN.some((name) => name === key));

/** The page, with a table of these settings between its two `settings:NAME` comments. */
function withTable(page: string, name: string, listed: [string, Setting<unknown>][]): string {
  const region = new RegExp(`(?<=<!-- settings:${name} -->\n).*(?=<!-- /settings:${name} -->)`, "s");
  if (!region.test(page)) throw new Error(`${DOCS} has lost the comments around its table of ${name} settings.`);
  const rows = listed.map(
    ([key, { fallback, description }]) => `| \`${key}\` | \`${JSON.stringify(fallback)}\` | ${description} |`,
  );
  return page.replace(region, () =>
    ["", "| Setting | Default | Meaning |", "|---|---|---|", ...rows, "", ""].join("\n"),
  );
}

const wanted = {
  [SCHEMA]: `${JSON.stringify({ title: "Sleep Cycle settings for one brain", ...schema }, undefined, 2)}\n`,
  [DOCS]: withTable(withTable(readFileSync(DOCS, "utf8"), "main", main), "other", other),
};
for (const [file, text] of Object.entries(wanted)) {
  if (!process.argv.includes("--check")) writeFileSync(file, text);
  else if (readFileSync(file, "utf8") !== text) throw new Error(`${file} is out of date. Run \`npm run settings\`.`);
}
