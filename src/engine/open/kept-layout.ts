/** Which layout a folder opens in. One that has state goes on as it began, as a project or as a brain. */
import { join } from "node:path";
import { namesIn } from "../../base";
import { type Beginning, openLayout } from "../../brain/layouts";
import { withMemory } from "../../brain/layouts/project";
import type { Description, Layout, NoteFacts } from "../../brain/notes/layout";
import { guidancePath, type Settings } from "../../phases/shared/settings";
import { STATE_FOLDER } from "../../review/state/boundary";
import { PROJECT_MARK } from "../../review/state/state";
import { isConfiguredAsProject } from "./config";

export function layoutOf(root: string, settings: Settings, hasMemory = false): Layout {
  const layout = withGuidanceFile(openLayout(root, settings.layout, beginningOf(root)), settings);
  const { instructions } = layout;
  if (!instructions) return layout;
  const project = { ...layout, instructions: { ...instructions, budget: settings.instructionTokens } };
  return hasMemory ? withMemory(project) : project;
}

function beginningOf(root: string): Beginning | undefined {
  const names = namesIn(join(root, STATE_FOLDER));
  if (names.includes(PROJECT_MARK)) return "project";
  // Settings that were written ahead of the first cycle are no history yet.
  const isNew = names.every((name) => name.endsWith(".tmp") || (name === "config.json" && isConfiguredAsProject(root)));
  return isNew ? undefined : "brain";
}

/** Makes a layout treat the guidance file as an index, so that it never counts as an episode, a task or an orphan. */
export function withGuidanceFile(layout: Layout, settings: Settings): Layout {
  const path = guidancePath(settings);
  return {
    ...layout,
    describe: (note: NoteFacts): Description =>
      note.path === path ? { ...layout.describe(note), type: "index" } : layout.describe(note),
  };
}
