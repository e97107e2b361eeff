/** Tells whether the shared view of a brain may have changed, without reading a note. */
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { attempt } from "../../base";
import { GOVERNING_FILES } from "../../brain/layouts";
import { branchTips } from "../../git/other-branches";
import { STATE_FOLDER } from "../../review/state/boundary";
import { JOURNAL } from "../../review/state/state";
import { forgottenSignature } from "../open/forgotten-marks";
import type { OpenBrain } from "../open/open-brain";
import { PAST_FILES } from "../open/stored-past";

/** Changes with any note, with the rules by which notes are read and judged, and with git's branches. */
export function signatureOf(open: OpenBrain): string {
  const { root, settings, layout, exclusions, state, outer, memory } = open;
  const paths = [...open.folder.list(), ...GOVERNING_FILES];
  const above = outer && (outer.open.state.exists ? signatureOf(outer.open) : rulesOf(outer.open));
  const rules = [
    settings,
    layout,
    exclusions.signature,
    forgottenSignature(state),
    branchTips(root),
    above,
    memory && signatureOf(memory),
  ];
  return digest(JSON.stringify(rules), root, paths) + pastSignatureOf(open);
}

/** The part of the signature that a recall changes itself, when it notes what is private. */
export function pastSignatureOf({ root }: OpenBrain): string {
  return digest("", `${root}/${STATE_FOLDER}`, [...PAST_FILES, JOURNAL]);
}

function rulesOf({ root, settings, exclusions }: OpenBrain): string {
  return digest(JSON.stringify([settings, exclusions.signature]), root, GOVERNING_FILES);
}

/** A program can set a file's modification time back, but not the time at which its entry changed. */
function digest(rules: string, folder: string, paths: readonly string[]): string {
  const stamps = new Float64Array(4 * paths.length);
  const options = { throwIfNoEntry: false };
  for (let at = 0; at < paths.length; at++) {
    const file = attempt(() => statSync(`${folder}/${paths[at]}`, options));
    if (file) stamps.set([file.ino, file.size, file.mtimeMs, file.ctimeMs], 4 * at);
  }
  return createHash("sha1").update(rules).update(paths.join("\0")).update(stamps).digest("hex");
}
