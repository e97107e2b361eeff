import type { Layout, LayoutDefinition, Probe } from "../notes/layout";
import { wikilink } from "./plain";

export const foam: LayoutDefinition = {
  name: "foam",
  detect: (probe: Probe): boolean =>
    probe.list("").includes(".foam") ||
    probe.list(".vscode").includes("foam.json") ||
    /"foam\./.test(probe.read(".vscode/settings.json") ?? ""),
  open: (): Partial<Layout> => ({ reference: wikilink, link: wikilink }),
};
