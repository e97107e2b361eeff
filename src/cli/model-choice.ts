import { Refusal } from "../base/refusal";
import type { ModelPort } from "../model/port";
import { warn } from "./terminal";

/** The model that `--model` and the environment name. A local server, and a dry run, need no key. */
export async function chosenModel(model: string | undefined, dryRun: boolean): Promise<ModelPort | undefined> {
  if (model === "none") return undefined;
  const apiKey = process.env.ANTHROPIC_API_KEY?.trim() ?? "";
  const baseUrl = process.env.ANTHROPIC_BASE_URL?.trim() || undefined;
  if (!apiKey && model === undefined) {
    warn("No model: ANTHROPIC_API_KEY is not set. Running with none.");
    return undefined;
  }
  if (!apiKey && !baseUrl && !dryRun)
    throw new Refusal(`--model ${model} needs ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a local server.`);
  const { anthropicPort } = await import("../model/providers/anthropic");
  return anthropicPort({ apiKey, baseUrl, model });
}
