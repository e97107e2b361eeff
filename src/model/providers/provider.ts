import type { ModelPort } from "../port";

/** What the person has given a provider. `model` serves every tier, unless `strongModel` is set too. */
export type Values = Partial<Record<"key" | "url" | "workspace" | "model" | "strongModel", string>>;

/** Where one of those values comes from. On the command line, the model comes from `--model`. */
export interface Input {
  /** Its name under `sleepCycle.model.` in the editor's settings. A key is in secret storage, under `sleepCycle.`. */
  readonly setting: string;
  /** The environment variable that the command line reads. The editor never does. */
  readonly variable?: string;
  readonly fallback?: string;
  /** What Connect a Model says when it asks for the value. Without this it does not ask. */
  readonly ask?: string;
  /** For a value that is picked from a list, and not typed. `ifNone` is said when the list is empty. */
  readonly choices?: { list(): Promise<Choice[]>; readonly ifNone: string };
  /** Why the editor refuses to run without this value. An optional value has no such reason. */
  readonly ifMissing?: string;
}

/** The APIs that a server may speak, each by the last part of its address. */
export type Api = "chat/completions" | "messages";

export type Choice = Readonly<Record<"value" | "name" | "description", string>>;

export interface Provider {
  /** Its value in the setting `sleepCycle.model.provider`. */
  readonly name: string;
  /** Its row in Connect a Model. The label may begin with an icon, such as `$(key)`. */
  readonly row?: { readonly label: string; readonly detail: string };
  /** In place of a row: Connect a Model picks it for any server that speaks this API. */
  readonly api?: Api;
  readonly inputs: Partial<Record<keyof Values, Input>>;
  /** The command line picks this provider by itself when this environment variable is set. */
  readonly chosenBy?: string;
  /** For a provider that runs another program. It only looks on the PATH, and runs nothing. */
  isInstalled?(): Promise<boolean>;
  /** Sends nothing yet. An SDK is loaded here, with `import()`, so that other commands do not pay for it. */
  open(values: Values): Promise<ModelPort>;
}

/** A provider's inputs, in the order in which they are asked for. */
export function inputsOf({ inputs }: Provider): [keyof Values, Input][] {
  return Object.entries(inputs) as [keyof Values, Input][];
}
