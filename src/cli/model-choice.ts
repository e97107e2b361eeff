import { Refusal } from "../base";
import type { ModelPort } from "../model/port";
import { PROVIDERS } from "../model/providers";
import { inputsOf, type Values } from "../model/providers/provider";
import { warn } from "./terminal";

/** The model that `--model` and the environment name. A local server, and a dry run, need no key. */
export async function modelFromEnvironment(model: string | undefined, dryRun: boolean): Promise<ModelPort | undefined> {
  if (model === "none") return undefined;
  const read = (variable: string | undefined): string | undefined => variable && process.env[variable]?.trim();
  const found = PROVIDERS.find(({ chosenBy }) => read(chosenBy));
  const provider = found ?? PROVIDERS[0];
  const { chosenBy, inputs } = provider;
  if (!found && model === undefined) {
    warn(`No model: ${chosenBy} is not set. Running with none.`);
    return undefined;
  }
  if (!found && !read(inputs.url?.variable) && !dryRun)
    throw new Refusal(`--model ${model} needs ${chosenBy}, or ${inputs.url?.variable} for a local server.`);
  const values: Values = {};
  for (const [name, { variable, fallback }] of inputsOf(provider)) values[name] = read(variable) || fallback;
  return provider.open({ ...values, model: model ?? values.model });
}
