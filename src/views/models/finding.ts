/** Looks for the models that the person already has. It runs no program, and asks nothing beyond this machine. */

import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import type { Endpoint } from "../../model/providers/endpoint";
import type { Provider } from "../../model/providers/provider";
import { modelsAt } from "../../model/providers/server-facts";

const PATIENCE_MS = 2000;

export interface FoundServer {
  readonly endpoint: Endpoint;
  readonly models: readonly string[];
}

/** The servers on the loopback ports of the settings that give a list of models. Nothing but that is asked of them. */
export async function localServers(): Promise<FoundServer[]> {
  const ports = [vscode.workspace.getConfiguration("sleepCycle.model").get("localPorts")].flat();
  const hosts = [...new Set(ports)].filter(Number.isInteger).map((port) => `127.0.0.1:${port}`);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const found = hosts.map(async (host) => {
    const endpoint = { base: `http://${host}`, host, key: "" };
    const models = await modelsAt(endpoint, signal);
    return models ? [{ endpoint, models }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Whether a provider's program is installed, or its list of models has any. */
export async function isAtHand({ isInstalled, inputs }: Provider): Promise<boolean> {
  const hasModels = inputs.model?.choices?.list().then(({ length }) => length > 0);
  const answer = isInstalled?.() ?? hasModels;
  return (await Promise.race([answer, pause(PATIENCE_MS, false)]).catch(() => false)) === true;
}
