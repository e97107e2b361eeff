import { hash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { downloadModel } from "../../src/model/meaning/hub";
import { installModel, modelInFolder } from "../../src/model/meaning/install";
import { localEmbedder } from "../../src/model/meaning/local-embedder";
import { installedModel } from "../../src/model/meaning/local-model";
import { dot } from "../../src/search";
import { makeBrain, scratchFolder } from "../support/brain";
import { cli } from "../support/cli";
import { tinyModel } from "../support/tiny-model";
import { emptyPlaces, withTinyModel } from "./support";

const FILES = tinyModel();
const pinned = (path: string) => ({ path, size: FILES[path].length, sha256: hash("sha256", FILES[path]) });
const model = {
  name: "test/tiny",
  revision: "abc",
  files: {
    network: pinned("onnx/model_quantized.onnx"),
    tokenizer: pinned("tokenizer.json"),
    tokenizerSettings: pinned("tokenizer_config.json"),
  },
};

afterEach(() => vi.unstubAllEnvs());

async function serve(listener: RequestListener) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    listener(request, response);
  });
  server.on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { asked, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** As the real hub does, it sends the request on to where the file is kept. */
async function hub(send = (response, bytes: Buffer) => response.end(bytes)) {
  const { url } = await serve(({ url }, response) =>
    url.startsWith("/store/")
      ? send(response, FILES[url.slice("/store/".length)])
      : response.writeHead(302, { location: url.replace("/mirror/test/tiny/resolve/abc/", "/store/") }).end(),
  );
  vi.stubEnv("HF_ENDPOINT", `${url}/mirror/`);
}

/** A user of their own, with no proxy. */
function user(more = {}) {
  const home = scratchFolder();
  const none = Object.fromEntries(["http_proxy", "https_proxy", "no_proxy", "NO_PROXY"].map((key) => [key, undefined]));
  return {
    env: { ...none, HOME: home, USERPROFILE: home, LOCALAPPDATA: home, HTTP_PROXY: "", HTTPS_PROXY: "", ...more },
  };
}

test("a model from the mirror in HF_ENDPOINT runs", async () => {
  await hub();
  const shares: number[] = [];
  const installed = await installModel(
    await downloadModel({ model, onProgress: (share) => shares.push(share) }),
    emptyPlaces(),
  );
  const [car, automobile, both] = await localEmbedder(installed).embed(["My car", "An AUTOMOBILE!", "A dog in a car"]);
  expect([dot(car, automobile), dot(car, both)]).toEqual([1, expect.closeTo(Math.SQRT1_2)]);
  expect([installed.origin, shares.at(-1)]).toEqual(["test/tiny", 1]);
});

test.each([
  ["status 403", (response) => response.writeHead(403).end("No")],
  ["is not the file that was published", (response, bytes) => response.end(Buffer.alloc(bytes.length))],
  ["is not the file that was published", (response, bytes) => response.end(bytes.subarray(1))],
  ["more than the file should hold", (response) => response.end("<html>Sign in to the network</html>")],
  ["closed", (response, bytes) => response.write(bytes.subarray(1), () => response.destroy())],
])("a download is refused: %s", async (cause, send) => {
  await hub(send);
  await expect(downloadModel({ model })).rejects.toThrow(new RegExp(`from 127.0.0.1:\\d+: .*${cause}`));
});

test("a download can be cancelled", async () => {
  const stop = new AbortController();
  await hub(() => stop.abort());
  await expect(downloadModel({ model, signal: stop.signal })).rejects.toMatchObject({ name: "AbortError" });
});

test.each(["onnx/model_quantized.onnx", "tokenizer.json"])(
  "with a broken %s, the earlier model stays",
  async (name) => {
    const { meaning } = await withTinyModel();
    const before = installedModel(meaning);
    const broken = await modelInFolder(scratchFolder({ ...FILES, [name]: "version https://git-lfs" }));
    await expect(installModel(broken, meaning)).rejects.toThrow("cannot be used, so nothing has changed");
    expect([installedModel(meaning), readdirSync(dirname(meaning.folder))]).toEqual([before, ["meaning"]]);
  },
);

test("a script that the model has no words for means nothing to it, and any text is taken", async () => {
  const { meaning } = await withTinyModel();
  const texts = ["кот", "自動車です", "", "12 — 😀", "лодка", "car \ud83d\0", "car ".repeat(100_000), "The dog is кот"];
  const vectors = await localEmbedder(installedModel(meaning)).embed(texts);
  expect(vectors.map((vector) => dot(vector, vector))).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
});

test("the command turns it on from a folder, and off", async () => {
  const [{ root }, me] = [makeBrain(), user()];
  expect((await cli(root, ["meaning"], me)).stdout).toMatch(/off.*all-MiniLM-L6-v2 \(24 MB\) from/);
  expect((await cli(root, ["meaning", "on", "--from", root], me)).stderr).toContain("holds no model");
  const from = scratchFolder(FILES);
  await cli(root, ["meaning", "on", "--from", from], me);
  const { json } = await cli(root, ["meaning", "--json"], me);
  expect(json).toEqual({ on: true, model: from, folder: expect.stringContaining(me.env.HOME) });
  expect((await cli(root, ["meaning", "off", "--json"], me)).json.on).toBe(false);
  expect([existsSync(json.folder), readdirSync(root)]).toEqual([false, []]);
});

test("the command downloads through the user's proxy", async () => {
  const [mirror, proxy] = [await serve((_, response) => response.end()), await serve((_, response) => response.end())];
  const me = user({ HF_ENDPOINT: mirror.url, HTTP_PROXY: proxy.url });
  const { code, stderr } = await cli(makeBrain().root, ["meaning", "on"], me);
  expect([code, mirror.asked, proxy.asked]).toEqual([1, [], [expect.stringContaining(new URL(mirror.url).host)]]);
  expect(stderr).toContain("could not be downloaded");
});

test("nothing in a brain can turn it on", async () => {
  const mirror = await serve((_, response) => response.end());
  const brain = makeBrain({ "a.md": "The car is red.\n", ".sleep-cycle/config.json": '{ "meaning": true }' });
  brain.write(".sleep-cycle/local/meaning/about.json", '{ "id": "a", "origin": "b" }');
  const me = user({ HF_ENDPOINT: mirror.url });
  await cli(brain.root, ["run"], me);
  expect((await cli(brain.root, ["meaning", "--json"], me)).json.on).toBe(false);
  expect([mirror.asked, existsSync(join(brain.root, ".sleep-cycle/local/embeddings"))]).toEqual([[], false]);
});
