import { withoutExtension } from "../../base";
import { spellWikilink } from "../../markdown";
import type { Layout, LayoutDefinition, Lookup, Probe } from "../notes/layout";
import type { Note } from "../notes/note";
import { wikilink } from "./plain";

/** Among notes with one name Foam takes the first, and not the nearest. So such a note is linked by its whole path. */
function link(to: Note, from: string, brain: Lookup): string {
  const isShared = brain.namesakesOf(to.path).length > 1;
  const path = withoutExtension(to.path);
  return (isShared && spellWikilink(path.includes("/") ? path : `/${path}`)) || wikilink(to, from, brain);
}

export const foam: LayoutDefinition = {
  name: "foam",
  detect: (probe: Probe): boolean =>
    probe.list("").includes(".foam") ||
    probe.list(".vscode").includes("foam.json") ||
    /"foam\./.test(probe.read(".vscode/settings.json") ?? ""),
  open: (): Partial<Layout> => ({
    reference: wikilink,
    link,
    resolves: { names: [], paths: "relative", ignoresCase: true },
  }),
};
