import type { Layout, LayoutDefinition, Probe } from "../notes/layout";
import { plainLayout, wikilink } from "./plain";

export const foam: LayoutDefinition = {
  name: "foam",
  detect: (probe: Probe): boolean =>
    probe.list("").includes(".foam") ||
    probe.list(".vscode").includes("foam.json") ||
    /"foam\./.test(probe.read(".vscode/settings.json") ?? ""),
  open: (): Layout => ({ ...plainLayout, name: "foam", reference: wikilink, link: wikilink }),
};
