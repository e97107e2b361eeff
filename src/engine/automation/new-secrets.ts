import { attempt } from "../../base";
import type { Repository } from "../../git/repository";
import { findSecrets } from "../../model/secrets/redact";
import type { OpenBrain } from "../open/open-brain";

/** Those of `paths` that hold a secret which git does not have in any of the `changed` files. */
export async function withNewSecrets(
  paths: readonly string[],
  changed: readonly string[],
  open: OpenBrain,
  repository: Repository,
): Promise<string[]> {
  const committed = new Map<string, string>();
  const isCommittedIn = (path: string, secret: string): boolean => {
    if (!committed.has(path)) committed.set(path, repository.ask(["cat-file", "blob", `HEAD:./${path}`]) ?? "");
    return committed.get(path)?.includes(secret) === true;
  };
  const found: string[] = [];
  for (const path of paths) {
    const text = attempt(() => open.read(path))?.text ?? "";
    const secrets = (await findSecrets(text)).map((span) => text.slice(...span));
    if (secrets.some((secret) => ![path, ...changed].some((each) => isCommittedIn(each, secret)))) found.push(path);
  }
  return found;
}
