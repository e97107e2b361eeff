import { codeOf, messageOf } from "../base/refusal";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  ENOTDIR: "it does not exist",
  EACCES: "permission to read it is denied",
  EPERM: "permission to read it is denied",
  ELOOP: "it is a symbolic link to itself",
};

/** Why a file could not be read, to follow its name. */
export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error) ?? ""] ?? messageOf(error);
}
