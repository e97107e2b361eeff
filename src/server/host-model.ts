import { CancellationTokenSource, type Connection } from "vscode-languageserver/node";
import { messageOf } from "../base/refusal";
import type { ModelPort, ModelReply, ModelRequest } from "../model/port";
import type { ClientRequests } from "./protocol";

const METHOD: keyof ClientRequests = "sleepCycle/model";

/** A model that lives in the extension host. The server never holds its key or connects to it. */
export function hostModel(connection: Connection, label: string): ModelPort {
  return {
    label,
    async send(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
      if (signal.aborted) return { outcome: "failed", message: "The request was cancelled.", permanent: false };
      const source = new CancellationTokenSource();
      const cancel = (): void => source.cancel();
      signal.addEventListener("abort", cancel);
      try {
        return await connection.sendRequest<ModelReply>(METHOD, request, source.token);
      } catch (error) {
        return { outcome: "failed", message: messageOf(error), permanent: false };
      } finally {
        signal.removeEventListener("abort", cancel);
        source.dispose();
      }
    },
  };
}
