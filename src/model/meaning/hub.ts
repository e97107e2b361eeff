/** Downloads the local model from Hugging Face, or from the mirror that `HF_ENDPOINT` names. */
import { hash } from "node:crypto";
import { downloadFile } from "@huggingface/hub";
import { messageOf, Refusal } from "../../base";
import { type HubModel, hubAddress, type ModelFiles, USUAL_MODEL } from "./usual-model";

/** A download that brings nothing for this long has stalled. */
const SILENCE_MS = 120_000;

export interface DownloadOptions {
  readonly model?: HubModel;
  /** One that knows the user's proxy. */
  readonly fetch?: typeof fetch;
  readonly signal?: AbortSignal;
  /** With the share that has come, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

/** Gives only files that have the sizes and hashes which this release knows, whoever serves them. */
export async function downloadModel(options: DownloadOptions = {}): Promise<ModelFiles> {
  const { model = USUAL_MODEL, signal, onProgress } = options;
  const hub = hubAddress();
  const total = Object.values(model.files).reduce((sum, { size }) => sum + size, 0);
  const stalled = new AbortController();
  const silence = setTimeout(() => stalled.abort(new Error("it stopped answering")), SILENCE_MS);
  let received = 0;

  /** The library neither looks at the status of a download nor bounds its size. */
  const watched =
    (size: number): typeof fetch =>
    async (address, init) => {
      const stop = AbortSignal.any([stalled.signal, ...(signal ? [signal] : [])]);
      const response = await (options.fetch ?? fetch)(address, { ...init, signal: stop });
      if (!response.ok) throw new Error(`it answered with status ${response.status}`);
      const limit = received + size;
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, stream): void {
          received += chunk.length;
          if (received > limit) throw new Error("it sent more than the file should hold");
          silence.refresh();
          onProgress?.(received / total);
          stream.enqueue(chunk);
        },
      });
      return new Response(response.body?.pipeThrough(counter));
    };

  async function fileOf({ path, size, sha256 }: HubModel["files"]["network"]): Promise<Buffer> {
    // What is known of the file saves a request for it, which some mirrors cannot answer.
    const url = `${hub.href.replace(/\/+$/, "")}/${model.name}/resolve/${model.revision}/${path}`;
    const downloadInfo = { size, etag: sha256, url };
    const blob = await downloadFile({ repo: model.name, path, downloadInfo, fetch: watched(size) });
    const bytes = Buffer.from((await blob?.arrayBuffer()) ?? new ArrayBuffer(0));
    if (hash("sha256", bytes) !== sha256) throw new Error(`its ${path} is not the file that was published`);
    return bytes;
  }

  try {
    return {
      origin: model.name,
      tokenizerSettings: await fileOf(model.files.tokenizerSettings),
      tokenizer: await fileOf(model.files.tokenizer),
      network: await fileOf(model.files.network),
    };
  } catch (error) {
    signal?.throwIfAborted();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new Refusal(
      `${model.name} could not be downloaded from ${hub.host}: ${messageOf(cause) || "no connection"}. Nothing has changed. HF_ENDPOINT can name a mirror, or the model can be copied from a folder.`,
    );
  } finally {
    clearTimeout(silence);
  }
}
