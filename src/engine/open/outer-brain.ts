import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TOOL_RULE_FILES } from "../../brain/layouts/tool-rules";
import { STATE_FOLDER } from "../../review/state/boundary";

const SIGNS = [
  ...["config.json", "decisions", "withheld"].map((name) => `${STATE_FOLDER}/${name}`),
  ...TOOL_RULE_FILES,
];

/** The nearest folder above that may have rules of its own about notes, and the way from it down to `root`. */
export function outerBrainOf(root: string): { root: string; below: string } | undefined {
  let below = "";
  for (let folder = root; dirname(folder) !== folder; folder = dirname(folder)) {
    below = `${basename(folder)}/${below}`;
    if (SIGNS.some((name) => existsSync(join(dirname(folder), name)))) return { root: dirname(folder), below };
  }
  return undefined;
}
