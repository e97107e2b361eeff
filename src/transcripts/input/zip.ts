/** Streams files out of a ZIP archive. Load this file with `import()`. */
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { openPromise } from "yauzl";

/** The bytes of each entry whose name is wanted. A wanted archive inside the archive is searched too. */
export async function* filesInZip(
  archive: string,
  isWanted: (name: string) => boolean,
  isInner = false,
): AsyncGenerator<AsyncIterable<Buffer>> {
  const zip = await openPromise(archive).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code ? cause : new Error("its ZIP data is damaged or cut short; download it again", { cause });
  });
  for await (const entry of zip.eachEntry()) {
    const name = entry.fileName.split("/").at(-1) ?? "";
    if (!isWanted(name)) continue;
    if (entry.isEncrypted()) throw new Error("the archive has a password; unpack it first");
    if (!/\.zip$/i.test(name)) yield await zip.openReadStreamPromise(entry);
    else if (!isInner) {
      // An archive is read from its end, so it cannot be streamed. Only this user can open the folder.
      const folder = await mkdtemp(join(tmpdir(), "sleep-cycle-"));
      try {
        const inner = join(folder, "inner.zip");
        await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(inner));
        yield* filesInZip(inner, isWanted, true);
      } finally {
        await rm(folder, { recursive: true, force: true });
      }
    }
  }
}
