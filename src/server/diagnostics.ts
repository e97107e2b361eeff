import { readFile } from "node:fs/promises";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
} from "vscode-languageserver/node";
import { groupBy } from "../base";
import type { Fault } from "../engine/types/queries";
import type { EditorNotes } from "./editor-notes";
import { plain, positionAt } from "./text";

const SOURCE = "Sleep Cycle";
/** Beyond this many notes, a fault shows only once its note is open. */
const NOTES_LISTED = 100;

/** Keeps the Problems panel in step with the brain's saved notes. */
export class Diagnostics {
  private faults = new Map<string, Fault[]>();
  private readonly published = new Map<string, string>();
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly notes: EditorNotes,
  ) {}

  /** Looks for faults again. A brain that cannot be read shows none here, since the views report that. */
  measure(): void {
    this.work = this.work.then(async () => {
      const { engine, setup } = this.notes.hosted();
      const found = setup.diagnostics ? await engine.faults().catch((): Fault[] => []) : [];
      this.faults = groupBy(found, ({ path }) => path);
    });
    this.publish();
  }

  publish(): void {
    this.work = this.work.then(async () => {
      const listed = [...this.faults.keys()]
        .sort()
        .filter((path, index) => index < NOTES_LISTED || this.notes.textOf(path) !== undefined);
      for (const path of new Set([...listed, ...this.published.keys()])) await this.send(path);
    });
  }

  async fixes({ context }: CodeActionParams): Promise<CodeAction[]> {
    const { engine } = this.notes.hosted();
    const actions: CodeAction[] = [];
    for (const diagnostic of context.diagnostics) {
      if (diagnostic.source !== SOURCE || !diagnostic.data) continue;
      for (const offer of await engine.fixesFor(diagnostic.data)) {
        const title = plain(offer.title);
        const command = { title, command: "sleepCycle.fix", arguments: [offer.fix] };
        actions.push({ title, kind: CodeActionKind.QuickFix, diagnostics: [diagnostic], command });
      }
    }
    return actions;
  }

  private async send(path: string): Promise<void> {
    const faults = this.faults.get(path) ?? [];
    const digest = JSON.stringify(faults);
    if (digest === this.published.get(path)) return;
    if (faults.length > 0) this.published.set(path, digest);
    else this.published.delete(path);
    const text = await readFile(this.notes.fileOf(path), "utf8").catch(() => "");
    const diagnostics = faults.map<Diagnostic>((fault) => ({
      range: { start: positionAt(text, fault.start), end: positionAt(text, fault.end) },
      severity: DiagnosticSeverity.Warning,
      source: SOURCE,
      code: fault.code,
      message: plain(fault.message),
      data: fault,
    }));
    await this.connection.sendDiagnostics({ uri: this.notes.uriOf(path), diagnostics });
  }
}
