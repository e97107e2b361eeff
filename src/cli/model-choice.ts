/** The flags by which a command is given a model. */

import { type Command, Option } from "commander";
import { Refusal } from "../base";
import type { ModelPort } from "../model/port";
import { PROVIDERS } from "../model/providers";
import { inputsOf, type Values } from "../model/providers/provider";

export interface ModelFlags {
  readonly provider?: string;
  readonly model?: string;
  readonly dryRun?: boolean;
}

/** A provider that needs an address which no variable gives is for the editor alone. */
const OFFERED = PROVIDERS.filter(({ inputs: { url } }) => !url || url.variable);

export function withModelOptions(command: Command, byDefault = "Anthropic's, if ANTHROPIC_API_KEY is set"): Command {
  return command
    .addOption(new Option("--provider <name>", "the way to a model").choices(OFFERED.map(({ name }) => name)))
    .option("--model <id>", `a model's id, or none (default: ${byDefault})`);
}

/** The model that the flags and the environment name. A local server, and a dry run, need no key. */
export async function chosenModel({ provider: named, model, dryRun }: ModelFlags): Promise<ModelPort | undefined> {
  if (model === "none") return undefined;
  const read = (variable: string | undefined): string | undefined => variable && process.env[variable]?.trim();
  const found = OFFERED.find(({ name, chosenBy }) => (named ? name === named : read(chosenBy)));
  const provider = found ?? PROVIDERS[0];
  const { chosenBy, inputs } = provider;
  if (!found && model === undefined) return undefined;
  if (chosenBy && !read(chosenBy) && !read(inputs.url?.variable) && !dryRun) {
    const flag = named ? `--provider ${named}` : `--model ${model}`;
    throw new Refusal(`${flag} needs ${chosenBy}, or ${inputs.url?.variable} for a local server.`);
  }
  if (inputs.model?.ifMissing && !model) throw new Refusal(`--provider ${provider.name} needs --model ID.`);
  const values: Values = {};
  for (const [name, { variable, fallback }] of inputsOf(provider)) values[name] = read(variable) || fallback;
  return provider.open({ ...values, model: model ?? values.model });
}
