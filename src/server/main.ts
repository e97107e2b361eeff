/** The language server: one brain's engine, off the editor's thread. */
import {
  type CancellationToken,
  createConnection,
  LSPErrorCodes,
  ProposedFeatures,
  ResponseError,
} from "vscode-languageserver/node";
import { messageOf, Refusal } from "../brain/refusal";
import { openEngine } from "../engine";
import type { Engine } from "../engine/api";
import { hostModel } from "./host-model";
import type { BrainSetup, ClientNotifications, ParamsOf, ResultOf, ServerMethod } from "./protocol";

const WITHOUT_TRUST: readonly ServerMethod[] = ["sleepCycle/configure", "sleepCycle/filesChanged", "sleepCycle/health"];

const connection = createConnection(ProposedFeatures.all);
let engine: Engine;
let trusted = false;

function open(setup: BrainSetup): null {
  const { root, settings, transcriptFolders } = setup;
  trusted = setup.trusted;
  engine = openEngine({
    root,
    settings,
    transcriptFolders,
    onNotice: (message) => notify("sleepCycle/notice", { message }),
  });
  return null;
}

function notify<Method extends keyof ClientNotifications>(method: Method, params: ClientNotifications[Method]): void {
  void connection.sendNotification(method, params);
}

function serve<Method extends ServerMethod>(
  method: Method,
  handler: (params: ParamsOf<Method>, token: CancellationToken) => Promise<ResultOf<Method>>,
): void {
  connection.onRequest(method, async (params: ParamsOf<Method>, token: CancellationToken): Promise<unknown> => {
    try {
      if (!trusted && !WITHOUT_TRUST.includes(method)) throw new Refusal("This needs a trusted workspace.");
      return await handler(params, token);
    } catch (error) {
      if (error instanceof Error && !(error instanceof Refusal)) connection.console.error(`${method}: ${error.stack}`);
      throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
    }
  });
}

connection.onInitialize((params) => {
  open(params.initializationOptions);
  return { capabilities: {} };
});

serve("sleepCycle/configure", async (setup) => open(setup));
serve("sleepCycle/filesChanged", ({ paths }) => engine.filesChanged(paths).then(() => null));
serve("sleepCycle/health", () => engine.health());
serve("sleepCycle/candidates", () => engine.candidates());
serve("sleepCycle/queue", () => engine.queue());
serve("sleepCycle/show", ({ id }) => engine.show(id));
serve("sleepCycle/accept", ({ ids, ...options }) => engine.accept(ids, options));
serve("sleepCycle/reject", ({ ids, reason }) => engine.reject(ids, reason));
serve("sleepCycle/undo", ({ target, ...options }) => engine.undo(target, options));
serve("sleepCycle/choose", async ({ id, choice }) => (await engine.choose(id, choice)) ?? null);
serve("sleepCycle/run", ({ scope, model }, token) => {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return engine.run({
    ...scope,
    model: model === undefined ? undefined : hostModel(connection, model),
    signal: controller.signal,
    onProgress: (progress) => notify("sleepCycle/progress", progress),
  });
});

connection.listen();
