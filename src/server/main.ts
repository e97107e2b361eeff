/** The language server: one brain's engine, off the editor's thread. */
import { randomUUID } from "node:crypto";
import {
  type CancellationToken,
  createConnection,
  LSPErrorCodes,
  ProposedFeatures,
  ResponseError,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { messageOf, Refusal } from "../base/refusal";
import { openLayout } from "../brain/layouts";
import { openEngine } from "../engine";
import type { Engine } from "../engine/types/engine";
import { Diagnostics } from "./diagnostics";
import { changesBetween, type Edition } from "./health-changes";
import { hostModel } from "./host-model";
import { hover } from "./hover";
import { lenses } from "./lenses";
import { Notes } from "./notes";
import type { BrainSetup, ClientNotifications, ParamsOf, ResultOf, ServerMethod } from "./protocol";

const WITHOUT_TRUST: readonly ServerMethod[] = [
  "sleepCycle/configure",
  "sleepCycle/filesChanged",
  "sleepCycle/health",
  "sleepCycle/dashboard",
];

/** Time for an answer to leave, before other work takes the thread. */
const ANSWER_MS = 20;

const connection = createConnection(ProposedFeatures.all);
let engine: Engine;
let current: BrainSetup;
let health: Edition | undefined;
let detectedLayout: string;
const notes: Notes = new Notes(
  connection,
  () => ({ engine, setup: current }),
  () => diagnostics.publish(),
);
const diagnostics = new Diagnostics(connection, notes);

function open(setup: BrainSetup): null {
  const { root, settings, transcriptFolders, connections, automation } = setup;
  current = setup;
  detectedLayout = openLayout(root, "auto").name;
  engine = openEngine({
    root,
    settings,
    transcriptFolders,
    connections,
    automation,
    onNotice: (message) => notify("sleepCycle/notice", { message }),
  });
  return null;
}

/** The engine detects the layout only when it reads everything, and a new file or folder can show another. */
function hasNewLayout(): boolean {
  const before = detectedLayout;
  detectedLayout = openLayout(current.root, "auto").name;
  return detectedLayout !== before;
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
      if (!current.trusted && !WITHOUT_TRUST.includes(method)) throw new Refusal("This needs a trusted workspace.");
      return await handler(params, token);
    } catch (error) {
      if (error instanceof Error && !(error instanceof Refusal)) connection.console.error(`${method}: ${error.stack}`);
      throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
    }
  });
}

connection.onInitialize((params) => {
  open(params.initializationOptions);
  return {
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full },
      hoverProvider: true,
      codeLensProvider: {},
      codeActionProvider: { codeActionKinds: ["quickfix"] },
    },
  };
});

// A brain that cannot be read says so in the views. These come unasked, and stay quiet.
connection.onHover((params) => hover(notes, params).catch(() => null));
connection.onCodeLens((params) => lenses(notes, params).catch(() => []));
connection.onCodeAction((params) => diagnostics.fixes(params).catch(() => []));

serve("sleepCycle/configure", async (setup) => open(setup));
serve("sleepCycle/filesChanged", async ({ paths, onlyEdits }) => {
  await engine.filesChanged(!onlyEdits && hasNewLayout() ? undefined : paths);
  return null;
});
serve("sleepCycle/health", async ({ since }) => {
  // Health is asked for after every change, whoever made it. What shows in the notes follows the answer.
  setTimeout(() => {
    diagnostics.measure();
    connection.sendRequest("workspace/codeLens/refresh").catch(() => undefined);
  }, ANSWER_MS);
  const report = await engine.health();
  const before = since === health?.edition ? health : undefined;
  health = { edition: randomUUID(), report };
  return changesBetween(before, health);
});
serve("sleepCycle/candidates", () => engine.candidates());
serve("sleepCycle/queue", () => engine.queue());
serve("sleepCycle/show", ({ id }) => engine.show(id));
serve("sleepCycle/accept", ({ ids, ...options }) => engine.accept(ids, options));
serve("sleepCycle/reject", ({ ids, reason }) => engine.reject(ids, reason));
serve("sleepCycle/undo", ({ target, ...options }) => engine.undo(target, options));
serve("sleepCycle/choose", async ({ id, choice }) => (await engine.choose(id, choice)) ?? null);
serve("sleepCycle/dropClaim", ({ id, key }) => engine.dropClaim(id, key));
serve("sleepCycle/keepTyped", ({ id, path, ...typed }) => engine.keepTyped(id, path, typed));
serve("sleepCycle/restoreClaims", ({ id }) => engine.restoreClaims(id));
serve("sleepCycle/misquotations", ({ id }) => engine.misquotations(id));
serve("sleepCycle/editsEpisode", ({ id, path, ...typed }) => engine.editsEpisode(id, path, typed));
serve("sleepCycle/claimsIn", ({ id, text }) => engine.claimsIn(id, text));
serve("sleepCycle/stampsOf", ({ id }) => engine.stampsOf(id));
serve("sleepCycle/locate", (quoted) => engine.locate(quoted));
serve("sleepCycle/conversation", ({ source }) => engine.conversation(source));
serve("sleepCycle/transcripts", () => engine.transcripts());
serve("sleepCycle/parentsFor", ({ path }) => engine.parentsFor(path));
serve("sleepCycle/repoint", ({ id, parent }) => engine.repoint(id, parent));
serve("sleepCycle/remake", ({ id }) => engine.remake(id));
serve("sleepCycle/topicsFor", ({ text }) => engine.topicsFor(text));
serve("sleepCycle/promote", ({ quoted, topic }) => engine.promote(quoted, topic));
serve("sleepCycle/fix", (fix) => engine.fix(fix));
serve("sleepCycle/yieldOf", async ({ path }) => (await engine.yieldOf(path)) ?? null);
serve("sleepCycle/history", () => engine.history());
serve("sleepCycle/cycles", () => engine.cycles());
serve("sleepCycle/lastRun", async () => (await engine.lastRun()) ?? null);
serve("sleepCycle/accountOf", ({ cycle }) => engine.accountOf(cycle));
serve("sleepCycle/dashboard", () => engine.dashboard());
serve("sleepCycle/due", () => engine.due());
serve("sleepCycle/trust", () => engine.trust());
serve("sleepCycle/proposeWorkflow", ({ source }) => engine.proposeWorkflow(source));
serve("sleepCycle/processId", async () => process.pid);
serve("sleepCycle/run", ({ scope, model, ifDue, unsaved }, token) => {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return engine.run({
    ...scope,
    ifDue,
    unsaved,
    model: model === undefined ? undefined : hostModel(connection, model),
    signal: controller.signal,
    onProgress: (progress) => notify("sleepCycle/progress", progress),
  });
});

connection.listen();
