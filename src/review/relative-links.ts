import { posix } from "node:path";
import { withoutCode } from "../brain/code";
import { folderOf } from "../brain/names";

/** Relative links and pictures, as they must be written from another note's folder. */
export function rebased(body: string, from: string, to: string): string {
  if (folderOf(from) === folderOf(to)) return body;
  const prose = withoutCode(body);
  return body.replace(/(?<=\]\(<?)(?![a-z][a-z\d+.-]*:|[/#<[(])[^\s()>]+/gi, (address: string, at: number) => {
    if (prose[at] !== body[at]) return address;
    const folder = (path: string): string => `/${folderOf(path).replaceAll(" ", "%20")}`;
    return posix.relative(folder(to), posix.join(folder(from), address));
  });
}
