// The language server as a real process, called through the same proxy as the extension host uses.
import { fork } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-languageserver/node";
import { METHODS } from "../../src/engine/api";
import { serverApi } from "../../src/server/protocol";
import { makeBrain, task } from "../support/brain";

let bundle: string;
beforeAll(() => {
  bundle = join(process.env.HOME, "sleep-cycle-server.cjs");
  const entry = join(import.meta.dirname, "../../src/server/main.ts");
  buildSync({ entryPoints: [entry], outfile: bundle, bundle: true, platform: "node", logLevel: "error" });
});

async function serve(root: string, trusted: boolean) {
  const child = fork(bundle, ["--node-ipc"], { execArgv: [] });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  connection.onRequest(() => null);
  connection.listen();
  const setup = { root, trusted, diagnostics: true, codeLens: true };
  await connection.sendRequest("initialize", { processId: null, capabilities: {}, initializationOptions: setup });
  return { setup, api: serverApi((request, call) => connection.sendRequest(request, call)) };
}

test("an untrusted workspace gets only the methods that measure health, until it is trusted", async () => {
  const { root } = makeBrain(task("a", "Fire the kiln"));
  const { api, setup } = await serve(root, false);
  const allowed = ["filesChanged", "health", "dashboard", "faults", "provenance", "ruleAt"];
  for (const name of Object.keys(METHODS.person).filter((each) => !allowed.includes(each)))
    await expect(api[name](), name).rejects.toMatchObject({ data: { code: "untrusted" } });
  expect((await api.health()).figures.notes).toBe(1);
  expect(existsSync(join(root, ".sleep-cycle"))).toBe(false);
  await api.configure({ ...setup, trusted: true });
  expect(await api.queue()).toEqual([]);
});

test("absent arguments, absent results and a refusal's code cross the connection", async () => {
  const { api } = await serve(makeBrain(task("a", "Fire the kiln")).root, true);
  expect(await api.search("kiln", undefined)).toMatchObject([{ path: "tasks/a.md" }]);
  expect(await api.misquotations(undefined)).toEqual([]);
  expect(await api.lastRun()).toBeUndefined();
  await expect(api.show("nothing")).rejects.toMatchObject({ data: { code: "refused" } });
});

test("a new folder that shows another layout has the brain read again", async () => {
  const brain = makeBrain({ "a.md": "Kilns." });
  const { api } = await serve(brain.root, true);
  expect((await api.health()).layout).toBe("plain");
  brain.write(".obsidian/app.json", "{}");
  await api.filesChanged([".obsidian"]);
  expect((await api.health()).layout).toBe("obsidian");
});

test("the queue names a move's new parent when asked to", async () => {
  const brain = makeBrain({ ...task("a", "Fire the kiln"), ...task("e", "Pottery", { type: "epic" }) });
  const { api } = await serve(brain.root, true);
  await api.fix({ action: "reparent", path: "tasks/a.md", parent: "tasks/e.md" });
  expect(await api.queue({ parentTitles: true })).toMatchObject([{ parent: "e", parentTitle: "Pottery" }]);
  expect((await api.queue())[0]).not.toHaveProperty("parentTitle");
});
