import * as z from "zod";
import { LAYOUT_NAMES } from "../brain/layouts/detect";
import { dreamSettings } from "./dream/settings";
import { knowledgeSettings } from "./knowledge/settings";
import { qualitySettings } from "./quality/settings";
import { scheduleSettings } from "./schedule/settings";
import { sessionSettings } from "./sessions/settings";
import { count, names, setting } from "./setting";
import { storeSettings } from "./stores/settings";
import { taskSettings } from "./tasks/settings";
import { upkeepSettings } from "./upkeep/settings";

/** All that a brain may say about itself. Keys, endpoints, commands and outside folders never belong here. */
export const SETTINGS = {
  layout: setting("auto", "The conventions that the brain follows.", () => z.enum(["auto", ...LAYOUT_NAMES])),
  exclude: names([], "Gitignore patterns for files that are not read at all."),
  private: names([], "Gitignore patterns for notes that are read but never sent to a model, like `private: true`."),
  staleDays: count(7, "Days without a change after which a task in progress is stale."),
  tokenCap: count(400_000, "The most tokens, in and out, that one cycle may use."),
  concurrentCalls: count(3, "How many model calls run at once.", 1),
  toolRounds: count(3, "How many rounds of `search` and `read` the model gets before it must answer."),
  modelFailures: count(3, "Failures in a row after which a cycle stops calling the model.", 1),
  ...knowledgeSettings,
  ...sessionSettings,
  ...upkeepSettings,
  ...storeSettings,
  ...dreamSettings,
  ...taskSettings,
  ...qualitySettings,
  ...scheduleSettings,
};

export type Settings = { readonly [Key in keyof typeof SETTINGS]: (typeof SETTINGS)[Key]["fallback"] };
