// What happens to a brain between cycles.
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";

export function move({ root }, from: string, to: string) {
  mkdirSync(dirname(join(root, to)), { recursive: true });
  renameSync(join(root, from), join(root, to));
}

/** Commits everything, in a repository that is made if need be. */
export function commit(brain) {
  if (!brain.has(".git")) brain.git(["init", "-q", "-b", "main"]);
  brain.git(["add", "-A"]);
  brain.git(["commit", "-q", "--allow-empty", "-m", "Notes"]);
}

/** As a formatter leaves a note: other bullets, emphasis marks, wrapping, table padding and quotes in YAML. */
export function reformatted(text: string) {
  return text
    .replace(/^\* /gm, "- ")
    .replace(/(?<![*\w])\*(\w[^*\n]*)\*/g, "_$1_")
    .replace(/__([^_\n]+)__/g, "**$1**")
    .replace(/\r?\n {2}(?=\w)/g, " ")
    .replace(/^-\|-(?=\r?$)/gm, "| ---- | ----- |")
    .replace(/^(\w+)\|(\w+)(?=\r?$)/gm, "| $1 | $2 |")
    .replace(/^title: "([^"'\n]*)"/m, "title: '$1'");
}
