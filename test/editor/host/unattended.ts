// The cases for agents, the timer and memory stores. They go on from the others, and end on another brain.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import * as vscode from "vscode";
import { readFiles, writeFiles } from "../support/files";
import { BRAIN } from "./brain";
import { activeTab, cli, command, discardTyping, extension, pending, root, state, typeInto, until } from "./editor";

async function set(settings: Record<string, unknown>): Promise<void> {
  for (const [key, value] of Object.entries(settings))
    await vscode.workspace.getConfiguration("sleepCycle").update(key, value, vscode.ConfigurationTarget.Global);
  await command("refresh");
}

/** The notifications shown during `work`, each with its buttons. None is answered. */
async function noticesOf(work: () => Promise<unknown>): Promise<unknown[][]> {
  const { showInformationMessage, showWarningMessage } = vscode.window;
  const notices: unknown[][] = [];
  const note = async (...args: unknown[]) => void notices.push(args);
  Object.assign(vscode.window, { showInformationMessage: note, showWarningMessage: note });
  await work().finally(() => Object.assign(vscode.window, { showInformationMessage, showWarningMessage }));
  return notices;
}

const tick = () => extension.exports.checkSchedule();

function configure(settings: object): Promise<unknown> {
  writeFiles(root, { ".sleep-cycle/config.json": JSON.stringify({ layout: "academicops", ...settings }) });
  return command("refresh");
}

const task = (id: string, title: string) => ({
  [`tasks/${id}.md`]: `---\nid: ${id}\ntitle: ${title}\ntype: task\nstatus: active\n---\n`,
});

export const unattendedCases: Record<string, () => Promise<void>> = {
  async "an agent goes from a search to proposals in the queue, on the server that the editor is given"() {
    const fact = "Comfrey leaves make a feed that suits tomatoes.";
    writeFiles(root, { "daily/20200305-daily.md": `---\ntitle: 5 March\ntype: daily\n---\n\n${fact}\n` });
    const [server, ...others] = await extension.exports.mcpServers();
    assert.deepEqual([others, server.args.includes("--transcripts"), server.env.AOPS_SESSIONS], [[], false, ""]);
    const client = new Client({ name: "suite", version: "1" });
    await client.connect(new StdioClientTransport({ command: server.command, args: server.args, env: server.env }));
    const call = async (name: string, input: object) => {
      const { content, isError } = await client.callTool({ name, arguments: input });
      assert.ok(!isError, content[0].text);
      return content[0].text;
    };
    try {
      const [source] = /daily\/[\w-]+\.md/.exec(await call("search", { query: "comfrey" }));
      await call("propose_note", {
        title: "Comfrey",
        consumer: "garden",
        claims: [{ text: fact, source, quote: fact }],
      });
      await call("propose_reparent", { path: "tasks/liner.md", parent: "tasks/fence.md", reason: "It lines it." });
    } finally {
      await client.close();
    }
    await until(() => state().queue.some(({ claims }) => claims[0]?.text === fact));
    const move = await until(() => state().queue.find(({ files }) => files[0] === "tasks/liner.md"));
    assert.match(move.parent, /fence/);

    await set({ transcriptFolders: ["~/talks"] });
    assert.deepEqual((await extension.exports.mcpServers())[0].args.slice(-2), [
      "--transcripts",
      join(homedir(), "talks"),
    ]);
    await set({ transcriptFolders: undefined });
  },

  async "the timer waits for idleness and consent, then runs one due cycle and notifies once"() {
    let requests = 0;
    const server = createServer((_, response) => response.writeHead(400).end(String(++requests))).listen(
      0,
      "127.0.0.1",
    );
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}`;
    const before = state().lastRun.id;
    writeFiles(root, {
      "daily/20200306-daily.md": "---\ntype: daily\n---\n\n- Decision: Net the kale in June. [[garden]]\n",
    });
    await configure({ minHours: 0, minSessions: 1 });
    const notes = readFiles(root);
    const quiet = await noticesOf(async () => {
      await tick();
      await set({ "schedule.enabled": true }).then(tick);
      await set({ "model.localUrl": url, "model.localModel": "m", "model.provider": "local" });
      await set({ "schedule.idleMinutes": 0 }).then(tick);
      await set({ "connections.embeddingsUrl": url });
      await set({ "model.provider": undefined }).then(tick);
    }).finally(() => server.close());
    assert.deepEqual([quiet, requests, state().lastRun.id], [[], 0, before]);

    let ran = before;
    const notices = await noticesOf(async () => {
      await set({ "connections.embeddingsUrl": undefined }).then(tick);
      ran = state().lastRun.id;
      await tick();
    });
    await set({ "schedule.enabled": undefined });
    assert.notEqual(ran, before);
    assert.equal(state().lastRun.id, ran);
    assert.equal(notices.length, 1, JSON.stringify(notices));
    assert.match(notices[0][0], /scheduled cycle left \d+ new proposals? to review/);
    assert.deepEqual(readFiles(root), notes);
  },

  async "a kind that the user chose is applied, but not over unsaved changes, and can be undone"() {
    const [dug, typed] = [task("dig", "Wildlife pond - dig the shelf"), task("fill", "Wildlife pond - fill with rain")];
    writeFiles(root, { ...dug, ...typed });
    await set({ "automation.mechanical": ["reparent"] });
    const document = await typeInto("tasks/fill.md", "Half a thought");
    await command("run");
    await discardTyping(document);
    await set({ "automation.mechanical": undefined });
    assert.equal(readFiles(root)["tasks/fill.md"], typed["tasks/fill.md"]);
    const entry = JSON.parse((await cli("history", "--json")).stdout).find(({ files }) =>
      files.includes("tasks/dig.md"),
    );
    assert.equal(entry?.automatic, "rule");
    await command("undoDecision", entry.id);
    assert.equal(readFiles(root)["tasks/dig.md"], dug["tasks/dig.md"]);
    const at = (file: string) => state().queue.indexOf(pending("reparent", file));
    assert.equal(Math.abs(at("tasks/dig.md") - at("tasks/fill.md")), 1);
  },

  async "no level of trust is offered without a record"() {
    const notices = await noticesOf(async () => command("showTrust"));
    assert.equal(notices.length, 1);
    assert.match(notices[0].join("|"), /^Trust level 1: [^|]*Level 2 is offered once[^|]*$/);
  },

  async "the workflow opens for review, and is written only when accepted"() {
    const file = join(root, ".github/workflows/sleep-cycle.yml");
    await command("installWorkflow", "https://example.com/me/sleep-cycle.git#v1");
    await until(() => activeTab()?.input.uri?.path.endsWith("sleep-cycle.yml"));
    assert.ok(!existsSync(file));
    await command("accept");
    assert.match(readFileSync(file, "utf8"), /example\.com\/me\/sleep-cycle\.git/);
  },

  async "the project's store opens, is watched in its dot-folder, and reaches the global store"() {
    assert.notEqual(realpathSync(homedir()), userInfo().homedir, "This needs a scratch home.");
    const lessons = ".global-store/global/lessons.md";
    const held = "<!-- ijfw-schema: v1 -->\n# lessons\n";
    const global = writeFiles(join(homedir(), ".ijfw/memory"), { "global/lessons.md": held });
    // As the project's own layout, the store lies in a dot-folder of the brain.
    await set({ layout: "ijfw", globalStore: "~/.ijfw/memory" });
    const { notes } = state().health.figures;
    rmSync(join(root, ".ijfw/memory/handoff.md"));
    await until(() => state().health.figures.notes === notes - 1);
    await set({ layout: undefined });
    writeFiles(root, { ".sleep-cycle/config.json": BRAIN[".sleep-cycle/config.json"] });

    await command("openStore");
    await until(() => extension.exports.state().health?.layout === "ijfw");
    assert.ok((await extension.exports.mcpServers())[0].args.includes(join(realpathSync(root), ".ijfw")));
    await command("run");
    const { id } = state().queue.find(({ files }) => files.includes(lessons));
    await command("openNote", { path: lessons });
    await until(() => vscode.window.activeTextEditor?.document.getText() === held);
    const document = await typeInto(join(global, "global/lessons.md"), "Half a thought");
    assert.match((await command("accept", id))[0].reason, /unsaved/);
    await discardTyping(document);
    assert.equal((await command("accept", id))[0].status, "accepted");
    assert.match(readFiles(global)["global/lessons.md"], /Pin the time zone/);
  },

  async "changing brains while a server is starting leaves one server"() {
    if (process.platform === "win32") return;
    const servers = () =>
      execFileSync("pgrep", ["-P", String(process.pid), "-f", join(extension.extensionPath, "dist/server.js")])
        .toString()
        .trim();
    for (const name of ["tryExample", "openStore", "tryExample", "openStore"]) await command(name);
    const current = String(await extension.exports.serverProcess());
    await until(() => servers() === current);
  },
};
