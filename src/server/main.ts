/**
 * The language server runs one brain's engine in a process of its own, so that the editor never waits for it. It
 * forwards the engine's methods (see `protocol.ts`), and adds diagnostics, hovers and lenses to the brain's notes.
 */
import { randomUUID } from "node:crypto";
import {
  type CancellationToken,
  CancellationTokenSource,
  createConnection,
  LSPErrorCodes,
  ProposedFeatures,
  ResponseError,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { messageOf, Refusal } from "../base";
import { type Engine, openEngine } from "../engine";
import { METHODS } from "../engine/api";
import { meaningPlaces } from "../model/meaning/local-model";
import type { ModelPort, ModelReply } from "../model/port";
import { hover, lenses } from "./annotations";
import { Diagnostics } from "./diagnostics";
import { EditorNotes, type HostedBrain } from "./editor-notes";
import { changesBetween, type Edition } from "./health-changes";
import {
  type BrainSetup,
  type Call,
  type Failure,
  MODEL_CONTEXT,
  MODEL_REQUEST,
  NOTICE,
  PROGRESS,
  type ServerApi,
  signalOf,
} from "./protocol";

/** Diagnostics wait this long after a health request, so that its answer leaves first. */
const ANSWER_MS = 20;

const connection = createConnection(ProposedFeatures.all);
let hosted: HostedBrain;
let lastHealth: Edition | undefined;
const notes: EditorNotes = new EditorNotes(
  connection,
  () => hosted,
  () => diagnostics.publish(),
);
const diagnostics = new Diagnostics(connection, notes);

function open(setup: BrainSetup): void {
  const onNotice = (message: string): void => void connection.sendNotification(NOTICE, { message });
  const engine = openEngine({ ...setup, meaning: meaningPlaces(), onNotice });
  hosted = { setup, engine: setup.trusted ? engine : restricted(engine) };
}

/** The engine of an untrusted workspace. Every method that needs trust refuses, whoever in the server calls it. */
function restricted(engine: Engine): Engine {
  const refuse = (): Promise<never> => Promise.reject(new Refusal("This needs a trusted workspace.", "untrusted"));
  const closed = Object.entries(METHODS.person).filter(([, method]) => !method.worksWithoutTrust);
  return { ...engine, ...Object.fromEntries(closed.map(([name]) => [name, refuse])) };
}

/** The methods as one request sees them. `token` cancels that request. */
function methodsFor(token: CancellationToken): ServerApi {
  const { engine } = hosted;
  return {
    ...engine,
    configure: async (setup) => open(setup),
    processId: async () => process.pid,
    run: (options, model) =>
      engine.run({
        ...options,
        model: model === undefined ? undefined : hostModel(model),
        signal: signalOf(token),
        onProgress: (progress) => void connection.sendNotification(PROGRESS, progress),
      }),
    async health(since) {
      // The host asks for health after every change, so this is also the moment to update what shows in the notes.
      setTimeout(() => {
        diagnostics.measure();
        connection.sendRequest("workspace/codeLens/refresh").catch(() => undefined);
      }, ANSWER_MS);
      const report = await engine.health();
      const before = since === lastHealth?.edition ? lastHealth : undefined;
      lastHealth = { edition: randomUUID(), report };
      return changesBetween(before, lastHealth);
    },
  };
}

/** A model that lives in the extension host. The server never holds its key or connects to it. */
function hostModel(label: string): ModelPort {
  return {
    label,
    contextTokens: async () => (await connection.sendRequest<number | null>(MODEL_CONTEXT)) ?? undefined,
    async send(request, signal): Promise<ModelReply> {
      if (signal.aborted) return { outcome: "failed", message: "The request was cancelled.", permanent: false };
      const source = new CancellationTokenSource();
      const cancel = (): void => source.cancel();
      signal.addEventListener("abort", cancel);
      try {
        return await connection.sendRequest<ModelReply>(MODEL_REQUEST, request, source.token);
      } catch (error) {
        return { outcome: "failed", message: messageOf(error), permanent: false };
      } finally {
        signal.removeEventListener("abort", cancel);
        source.dispose();
      }
    },
  };
}

for (const name of [...Object.keys(METHODS.person), "configure", "processId"] as (keyof ServerApi)[]) {
  connection.onRequest(`sleepCycle/${name}`, async ({ args }: Call, token: CancellationToken): Promise<unknown> => {
    // JSON has turned an absent argument into null.
    const given = args.map((each) => each ?? undefined);
    try {
      return await Reflect.apply(methodsFor(token)[name], undefined, given);
    } catch (error) {
      const code = error instanceof Refusal ? error.code : undefined;
      if (!code && error instanceof Error) connection.console.error(`${name}: ${error.stack}`);
      throw new ResponseError<Failure>(LSPErrorCodes.RequestFailed, messageOf(error), { code });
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

// The editor sends these by itself, so they fail quietly. The views report an unreadable or untrusted brain.
connection.onHover((params) => hover(notes, params).catch(() => null));
connection.onCodeLens((params) => lenses(notes, params).catch(() => []));
connection.onCodeAction((params) => diagnostics.fixes(params).catch(() => []));

connection.listen();
