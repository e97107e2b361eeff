import { attempt } from "../../base";
import type { Repository } from "../../git/repository";
import { STATE_FOLDER } from "../../review/state/boundary";
import { isPack, recordsIn } from "../../review/state/packs";

/** The names of the records that a commit holds, in files of their own or in packs. */
export function committedRecords(repository: Repository, commit: string): string[] {
  const files = repository.list(["ls-tree", "-r", "-z", commit, "--", STATE_FOLDER]).map((line) => {
    const [, blob = "", path = ""] = /^\S+ \S+ (\S+)\t(.*)/s.exec(line) ?? [];
    return { blob, name: path.slice(`${STATE_FOLDER}/`.length) };
  });
  const packs = repository.blobs(files.flatMap(({ blob, name }) => (isPack(name) ? blob : [])));
  const packed = packs.flatMap((text) => [...(recordsIn(attempt((): unknown => JSON.parse(text)))?.keys() ?? [])]);
  return [...files.map(({ name }) => name), ...packed];
}
