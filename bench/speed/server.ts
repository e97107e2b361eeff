/** The built language server in a process of its own, spoken to as the extension host does. */
import { fork } from "node:child_process";
import { resolve } from "node:path";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-languageserver/node";
import { type BrainSetup, type ServerApi, serverApi } from "../../src/server/protocol";

export interface Server {
  readonly api: ServerApi;
  stop(): void;
}

/** `scratch` is its home, and it inherits no key. */
export async function startServer(setup: BrainSetup, scratch: string): Promise<Server> {
  const child = fork(resolve("dist/server.js"), ["--node-ipc"], {
    env: { PATH: process.env.PATH, HOME: scratch, USERPROFILE: scratch },
  });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  connection.onRequest((): null => null);
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: process.pid,
    capabilities: {},
    initializationOptions: setup,
  });
  await connection.sendNotification("initialized", {});
  return {
    api: serverApi((request, call) => connection.sendRequest(request, call)),
    stop(): void {
      connection.dispose();
      child.kill();
    },
  };
}
