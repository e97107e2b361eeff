/** A provider's key in secret storage. It is stored after its server's origin, so that a changed address never gets it. */
import type * as vscode from "vscode";
import type { Provider } from "../../model/providers/provider";

export async function storedKey(
  secrets: vscode.SecretStorage,
  provider: Provider,
  url: string | undefined,
): Promise<string | undefined> {
  const name = nameOf(provider);
  if (!name || !url || !isWebAddress(url)) return undefined;
  // A locked keyring must not keep a server that needs no key from being used.
  const stored = await secrets
    .get(name)
    .then(undefined, (error) => (provider.inputs.key?.ifMissing ? Promise.reject(error) : undefined));
  const [key, origin] = stored?.split(" ").reverse() ?? [];
  // A key with no origin is an Anthropic key from an earlier version, which is for whichever gateway the settings name.
  return (origin === undefined && !provider.api) || origin === new URL(url).origin ? key : undefined;
}

export async function storeKey(
  secrets: vscode.SecretStorage,
  provider: Provider,
  url: string,
  key: string,
): Promise<void> {
  const name = nameOf(provider);
  if (name) await secrets.store(name, `${new URL(url).origin} ${key}`);
}

export async function forgetKey(secrets: vscode.SecretStorage, provider: Provider): Promise<void> {
  const name = nameOf(provider);
  if (name) await secrets.delete(name);
}

function nameOf({ inputs: { key } }: Provider): string | undefined {
  return key && `sleepCycle.${key.setting}`;
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}
