import * as z from "zod";
import { LAYOUT_NAMES } from "../brain/layouts/detect";
import { dreamSettings } from "./dream/settings";
import { knowledgeSettings } from "./knowledge/settings";
import { qualitySettings } from "./quality/settings";
import { scheduleSettings } from "./schedule/settings";
import { sessionSettings } from "./sessions/settings";
import { count, names } from "./setting";
import { storeSettings } from "./stores/settings";
import { taskSettings } from "./tasks/settings";
import { upkeepSettings } from "./upkeep/settings";

/** All that a brain may say about itself. Keys, endpoints, commands and outside folders never belong here. */
export const settingsSchema = z.object({
  layout: z
    .enum(["auto", ...LAYOUT_NAMES])
    .default("auto")
    .describe("The conventions that the brain follows."),
  exclude: names([], "Gitignore patterns for files that are not read at all."),
  private: names([], "Gitignore patterns for notes that are read but never sent to a model, like `private: true`."),
  staleDays: count(7, "Days without a change after which a task in progress is stale."),
  tokenCap: count(400_000, "The most tokens, in and out, that one cycle may use."),
  concurrentCalls: z.number().int().min(1).default(3).describe("How many model calls run at once."),
  toolRounds: count(3, "How many rounds of `search` and `read` the model gets before it must answer."),
  modelFailures: z
    .number()
    .int()
    .min(1)
    .default(3)
    .describe("Failures in a row after which a cycle stops calling the model."),
  ...knowledgeSettings,
  ...sessionSettings,
  ...upkeepSettings,
  ...storeSettings,
  ...dreamSettings,
  ...taskSettings,
  ...qualitySettings,
  ...scheduleSettings,
});

export type Settings = Readonly<z.infer<typeof settingsSchema>>;
