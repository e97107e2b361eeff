/** The only file writes in the product. Each leaves a file wholly old or wholly new. */
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { hashOf } from "../../brain/hash";
import { codeOf } from "../../brain/refusal";

export function readIfPresent(file: string): string | undefined {
  try {
    return fs.readFileSync(file, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Hidden, and the same each time, so that recovery can clear what a crash left. */
export function temporaryFor(file: string): string {
  return join(dirname(file), `.${hashOf(basename(file))}.sleep-cycle.tmp`);
}

/** `durable` waits for the disk, so that the text survives a power cut too. */
export function replaceFile(file: string, text: string, { mode, durable }: { mode?: number; durable: boolean }): void {
  const temporary = temporaryFor(file);
  fs.mkdirSync(dirname(file), { recursive: true });
  try {
    fs.rmSync(temporary, { force: true });
    const descriptor = fs.openSync(temporary, "wx", mode);
    try {
      fs.writeFileSync(descriptor, text);
      if (mode !== undefined) fs.fchmodSync(descriptor, mode);
      if (durable) fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

export function removeFile(file: string): void {
  if (fs.existsSync(file)) fs.unlinkSync(file);
}

/** Leaves a folder that has gained anything. An empty one that will not go harms nothing, so this never fails. */
export function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch {}
}
