// Runs inside the extension host, of desktop VS Code or of code-server. The cases run in order on one brain.
import assert from "node:assert/strict";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { changedPaths, readFiles, writeFiles } from "../support/files";
import { BRAIN, DECISION, FLAT, LINKING } from "./brain";
import {
  activeTab,
  cli,
  command,
  discardTyping,
  extension,
  pending,
  root,
  state,
  tabs,
  typeInto,
  until,
} from "./editor";
import { unattendedCases } from "./unattended";

const original = readFiles(root);

async function openDiff(id: string): Promise<{ original: vscode.Uri; modified: vscode.Uri }> {
  await command("review", id);
  return until(() => {
    const input = activeTab()?.input;
    return input instanceof vscode.TabInputTextDiff && input;
  });
}

async function textOf(uri: vscode.Uri): Promise<string> {
  return Buffer.from(await vscode.workspace.fs.readFile(uri)).toString();
}

async function statusOf(name: string, ...args: unknown[]): Promise<string[]> {
  return (await command(name, ...args)).map((outcome) => outcome.status);
}

const cases: Record<string, () => Promise<void>> = {
  async "activates by itself in a brain, and measures it without writing"() {
    await until(() => extension.isActive && extension.exports.state().status === "ready");
    assert.equal(state().health.figures.notes, 11);
    assert.deepEqual(
      state().health.findings.flat_tasks.map(({ path }) => path),
      [FLAT],
    );
    assert.ok(state().candidates.some(({ source }) => source === "daily/20200302-daily.md"));
    assert.deepEqual(readFiles(root), original);
  },

  async "registers every command of the manifest"() {
    const registered = await vscode.commands.getCommands();
    for (const { command } of extension.packageJSON.contributes.commands)
      assert.ok(registered.includes(command), command);
  },

  async "no workspace can set a model, an endpoint, a folder to read or what happens unattended"() {
    const configuration = vscode.workspace.getConfiguration();
    const keys = extension.packageJSON.contributes.configuration.flatMap((group) => Object.keys(group.properties));
    const guarded = keys.filter((key) =>
      /\.(model|schedule|automation|connections)\.|transcript|globalStore|mirror/.test(key),
    );
    assert.ok(guarded.length > 0);
    for (const key of guarded) {
      await assert.rejects(async () => configuration.update(key, "x", vscode.ConfigurationTarget.Workspace), key);
    }
  },

  async "selects a broken link exactly, despite a BOM and mixed line ends"() {
    await command(
      "openNote",
      state().health.findings.broken_links.find(({ path }) => path === LINKING),
    );
    const editor = await until(
      () => !vscode.window.activeTextEditor?.selection.isEmpty && vscode.window.activeTextEditor,
    );
    assert.match(editor.document.getText(editor.selection), /^(\[\[no such note\]\]|no such note)$/);
  },

  async "a cycle fills the queue and changes no note"() {
    const report = await command("run");
    assert.deepEqual(
      report.phases.filter(({ status }) => status === "failed"),
      [],
    );
    assert.equal(report.model, null);
    assert.equal(state().queue.length, report.pending);
    assert.ok(pending("note").evidence.some(({ quote }) => quote.includes(DECISION)));
    assert.deepEqual(readFiles(root), original);
  },

  async "writes the bytes that the diff showed, and undo restores the old ones"() {
    const { id } = pending("reparent", FLAT);
    const diff = await openDiff(id);
    const shown = await textOf(diff.modified);
    assert.equal(await textOf(diff.original), BRAIN[FLAT]);
    assert.match(shown, /^\uFEFF---\r\n.*\r\nparent: [^\n]*fence[^\n]*\r\n/s);
    await assert.rejects(async () => vscode.workspace.fs.writeFile(diff.original, Buffer.from("x")));

    assert.deepEqual(await statusOf("accept"), ["accepted"]);
    assert.deepEqual(readFiles(root), { ...original, [FLAT]: shown });
    assert.equal(state().health.figures.flat_tasks, 0);
    await until(() => !tabs().some(({ input }) => input instanceof vscode.TabInputTextDiff));

    assert.deepEqual(await statusOf("undo"), ["undone"]);
    assert.deepEqual(readFiles(root), original);
    assert.equal(pending("reparent", FLAT).id, id);
  },

  async "a click on a row that the tree has lost decides nothing, not even the open proposal"() {
    const { id } = pending("reparent", FLAT);
    const ids = state().queue.map((item) => item.id);
    await openDiff(id);
    for (const name of ["accept", "acceptGroup", "reject", "undoDecision"]) {
      // What the editor passes for a row that it is redrawing, and for its selection.
      assert.equal(await command(name, undefined, undefined), undefined, name);
    }
    assert.deepEqual(
      state().queue.map((item) => item.id),
      ids,
    );
    assert.deepEqual(readFiles(root), original);
  },

  async "neither accept nor undo overwrites unsaved changes"() {
    const { id } = pending("reparent", FLAT);
    let document = await typeInto(FLAT, "Half a thought");
    assert.deepEqual(await statusOf("accept", id), ["refused"]);
    assert.deepEqual(readFiles(root), original);
    await discardTyping(document);

    assert.deepEqual(await statusOf("accept", id), ["accepted"]);
    const accepted = readFiles(root);
    document = await vscode.workspace.openTextDocument(join(root, FLAT));
    await vscode.window.showTextDocument(document);
    await until(() => document.getText().includes("parent:"));
    await typeInto(FLAT, "Another");
    assert.deepEqual(await statusOf("undo"), ["refused"]);
    assert.deepEqual(readFiles(root), accepted);
    await discardTyping(document);
    assert.deepEqual(await statusOf("undo"), ["undone"]);
    assert.deepEqual(readFiles(root), original);
  },

  async "a diff that a later edit has overtaken is shown again, not accepted"() {
    const { id } = pending("reparent", FLAT);
    const stale = await openDiff(id);
    const edited = { ...original, [FLAT]: `${original[FLAT]}Use the dark stain.\r\n` };
    writeFiles(root, { [FLAT]: edited[FLAT] });
    assert.deepEqual(await statusOf("accept", stale.modified), ["refused"]);
    assert.deepEqual(readFiles(root), edited);

    const fresh = await until(
      () => activeTab()?.input.modified?.query !== stale.modified.query && activeTab()?.input.modified,
    );
    const shown = await textOf(fresh);
    assert.match(shown, /parent: .*Use the dark stain/s);
    assert.deepEqual(await statusOf("accept"), ["accepted"]);
    assert.equal(readFiles(root)[FLAT], shown);
    await command("undo");
    writeFiles(root, { [FLAT]: original[FLAT] });
  },

  async "typing on the proposed side is written with the file's own BOM and line ends, after a later edit is shown"() {
    const { id } = pending("reparent", FLAT);
    const { modified } = await openDiff(id);
    const proposed = await textOf(modified);
    const edit = new vscode.WorkspaceEdit();
    edit.insert(modified, new vscode.Position(1, 0), "effort: small\n");
    await vscode.workspace.applyEdit(edit);
    writeFiles(root, { [FLAT]: `${original[FLAT]}Later.\r\n` });
    assert.deepEqual(await statusOf("accept"), ["refused"]);
    assert.deepEqual(await statusOf("accept"), ["accepted"]);
    assert.equal(readFiles(root)[FLAT], `${proposed.replace("---\r\n", "---\r\neffort: small\r\n")}Later.\r\n`);
    await command("undo");
    writeFiles(root, { [FLAT]: original[FLAT] });
  },

  async "a crashed server restarts with the queue intact"() {
    const ids = state().queue.map(({ id }) => id);
    const crashed = await extension.exports.serverProcess();
    process.kill(crashed, "SIGKILL");
    writeFiles(root, { "ideas/after.md": "# After the crash\n" });
    await until(() => extension.exports.state().health?.figures.notes === 12);
    assert.notEqual(await extension.exports.serverProcess(), crashed);
    assert.deepEqual(
      state().queue.map(({ id }) => id),
      ids,
    );
    assert.deepEqual(await statusOf("accept", pending("merge").id), ["accepted"]);
    assert.deepEqual(await statusOf("undo"), ["undone"]);
    rmSync(join(root, "ideas"), { recursive: true });
    await until(() => state().health.figures.notes === 11);
  },

  async "every setting has a description"() {
    for (const { properties } of extension.packageJSON.contributes.configuration)
      for (const [key, setting] of Object.entries(properties))
        assert.ok(setting.description ?? setting.markdownDescription, key);
  },

  async "a conflicting edit outdates a proposal, with the reason"() {
    const { id } = pending("reparent", FLAT);
    const outdated = () => state().queue.find((item) => item.id === id)?.outdated;
    writeFiles(root, { [FLAT]: original[FLAT].replace("status:", "parent: pond\r\nstatus:") });
    assert.match(await until(outdated), /parent/);
    assert.notDeepEqual(await statusOf("accept", id), ["accepted"]);
    writeFiles(root, { [FLAT]: original[FLAT] });
    await until(() => !outdated());
  },

  async "a merge opens once as a multi-file diff, which closes when the terminal decides it"() {
    const { id } = pending("merge");
    const showing = () => tabs().filter(({ label }) => label.startsWith("Merge"));
    await command("review", id);
    await command("review", id);
    await until(() => showing().length === 1 && showing()[0].isActive);

    await cli("accept", id);
    await until(() => !state().queue.some((item) => item.id === id) && showing().length === 0);
    assert.deepEqual(changedPaths(original, readFiles(root)), ["tasks/posts-again.md", "tasks/posts.md"]);
    assert.deepEqual(await statusOf("undo"), ["undone"]);
    assert.deepEqual(readFiles(root), original);
  },

  async "a rejection sticks through the next cycle"() {
    const { id } = pending("note");
    assert.deepEqual(await statusOf("reject", id), ["rejected"]);
    assert.equal((await command("run")).proposed, 0);
    assert.ok(!state().queue.some((item) => item.id === id));
  },

  async "health follows notes and folders as they come and go"() {
    const notes = () => state().health.figures.notes;
    writeFiles(root, { "ideas/one.md": "# One\n", "ideas/two.md": "# Two\n" });
    await until(() => notes() === 13);
    rmSync(join(root, "ideas"), { recursive: true });
    await until(() => notes() === 11);
  },

  async "changes are seen deep in folders that were made in one go"() {
    const notes = () => state().health.figures.notes;
    for (const [index, path] of ["store/a/b/one.md", "store/a/b/two.md", "store/a/b/c/d/three.md"].entries()) {
      writeFiles(root, { [path]: "# A note\n" });
      await until(() => notes() === 12 + index);
    }
    rmSync(join(root, "store/a/b/c/d/three.md"));
    await until(() => notes() === 13);
    rmSync(join(root, "store"), { recursive: true });
    await until(() => notes() === 11);
  },

  async "the exclude setting applies at once"() {
    const configuration = vscode.workspace.getConfiguration("sleepCycle");
    await configuration.update("exclude", ["knowledge/"], vscode.ConfigurationTarget.Global);
    await until(() => state().health.figures.notes === 10);
    await configuration.update("exclude", undefined, vscode.ConfigurationTarget.Global);
    await until(() => state().health.figures.notes === 11);
  },

  async "a broken config.json is named, and mending it is enough"() {
    const config = ".sleep-cycle/config.json";
    writeFiles(root, { [config]: "{ layout" });
    assert.match(await until(() => extension.exports.state().message), /config\.json/);
    writeFiles(root, { [config]: BRAIN[config] });
    await until(() => extension.exports.state().status === "ready");
  },
};

export async function run(): Promise<void> {
  // In a browser the default is to save as one types, which would leave nothing unsaved.
  await vscode.workspace.getConfiguration("files").update("autoSave", "off", vscode.ConfigurationTarget.Global);
  await vscode.workspace.getConfiguration("sleepCycle").update("openNext", false, vscode.ConfigurationTarget.Global);
  const results: { name: string; error?: string }[] = [];
  for (const [name, body] of Object.entries({ ...cases, ...unattendedCases })) {
    results.push({
      name,
      error: await body().then(
        () => undefined,
        (error) => String(error.stack ?? error),
      ),
    });
  }
  const file = process.env.SLEEP_CYCLE_RESULTS;
  writeFileSync(`${file}.part`, JSON.stringify(results));
  renameSync(`${file}.part`, file);
}
