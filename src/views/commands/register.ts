import * as vscode from "vscode";
import { messageOf, Refusal } from "../../base/refusal";
import type { Fix, Quoted } from "../../engine/types/queries";
import { exampleBrain, pickBrain, pickStore } from "../brain-folder";
import type { DashboardPanel } from "../dashboard";
import { tell } from "../messages";
import type { RowTree } from "../row-tree";
import { DrawnRow } from "../rows";
import { agreedFolders, askForFolders, usualPlaces } from "../transcript-folders";
import { acceptPassed, installWorkflow, showTrust } from "./automate";
import { askTokenCap, chooseScope, pickTranscript } from "./choose-scope";
import { connectModel, setEmbeddingsKey } from "./connect-model";
import { accept, reject, rejectWithReason, undo, undoCycle } from "./decide";
import { consolidateNote, promote, refile, showYield } from "./note-actions";
import { openJournal, openNote, openSource, openTranscript, type Place, type SourceOptions } from "./open-note";
import { explain, openFile, openMade, openProposal, reviewAll, skip, step } from "./review";
import { claimAtCursor, dropClaim, remake, repoint, restoreClaims, reword } from "./revise";
import { offerTranscripts, runCycle } from "./run-cycle";
import { proposalOf, proposalsOf, type Review, refuseLostRows, type SubjectArguments, type Surfaces } from "./subject";
import { openWalkthrough } from "./walkthrough";

type Handler<Args extends unknown[]> = (...args: Args) => unknown;

/** Binds each command to its handler. Those that the manifest leaves out are for rows, lenses and quick fixes. */
export function registerCommands(surfaces: Surfaces, history: RowTree, dashboard: DashboardPanel): void {
  const { context, session } = surfaces;

  function command<Args extends unknown[]>(name: string, handler: Handler<Args>): void {
    const reporting = async (...args: Args): Promise<unknown> => {
      try {
        return await handler(...args);
      } catch (error) {
        session.log.error(`${name}: ${messageOf(error)}`);
        tell("error", messageOf(error));
        return undefined;
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`sleepCycle.${name}`, reporting));
  }

  function onBrain<Args extends unknown[]>(name: string, handler: (review: Review, ...args: Args) => unknown): void {
    const withBrain = async (...args: Args): Promise<unknown> => {
      const engine = await session.demand();
      return engine && handler({ ...surfaces, engine }, ...args);
    };
    command(name, trusted(withBrain));
  }

  function onSubject(name: string, handler: Handler<[Review, ...SubjectArguments]>): void {
    onBrain(name, (review, ...args: SubjectArguments) => {
      refuseLostRows(args);
      return handler(review, ...args);
    });
  }

  function onProposal(name: string, handler: Handler<[Review, string]>): void {
    onSubject(name, (review, subject) => handler(review, proposalOf(review, subject)));
  }

  function onProposals(name: string, handler: Handler<[Review, readonly string[]]>): void {
    onSubject(name, (review, subject, rows) => handler(review, proposalsOf(review, subject, rows)));
  }

  onBrain("run", (review) => runCycle(review));
  onBrain("runWith", async (review) => {
    await offerTranscripts(review);
    const scope = await chooseScope(review.engine);
    return scope && runCycle(review, scope);
  });
  onBrain("catchUp", async (review) => {
    const scope = await askTokenCap();
    return scope && runCycle(review, scope);
  });

  onProposal("review", openProposal);
  onProposal("skip", skip);
  onProposal("repoint", repoint);
  onProposal("remake", remake);
  onProposal("explain", explain);
  onProposals("accept", accept);
  onProposals("acceptGroup", accept);
  onProposals("reject", reject);
  onProposals("rejectWithReason", rejectWithReason);
  onProposals("reviewGroup", reviewAll);
  onBrain("reviewAll", (review) => reviewAll(review));
  onBrain("next", (review) => step(review, 1));
  onBrain("previous", (review) => step(review, -1));
  onBrain("openFile", openFile);
  onSubject("dropClaim", dropClaim);
  onProposal("restoreClaims", restoreClaims);
  onBrain("reword", reword);
  onBrain("openSource", async (review, quoted?: Quoted, how?: SourceOptions) =>
    openSource(review, quoted?.source === undefined ? (await claimAtCursor(review)).evidence : quoted, how),
  );

  onBrain("undo", (review) => undo(review));
  onProposals("undoDecision", (review, ids) => undo(review, { ids }));
  onSubject("undoCycle", (review, subject) => {
    const cycle = subject instanceof DrawnRow ? subject.row.cycle : undefined;
    if (cycle === undefined) throw new Refusal("Pick a cycle in History first.");
    return undoCycle(review, cycle);
  });
  onBrain("openJournal", (review, path?: unknown) => openJournal(review, typeof path === "string" ? path : undefined));
  onBrain("showLeftOut", async ({ engine }) => {
    const last = await engine.api.lastRun();
    if (!last) throw new Refusal("No cycle has run on this machine yet.");
    await history.reveal(last.id, `${last.id}/sources`);
  });

  onBrain("promote", promote);
  onBrain("consolidateNote", consolidateNote);
  onBrain("refile", refile);
  onBrain("showYield", showYield);
  onBrain("fix", async (review, fix: Fix) => openMade(review, await review.engine.api.fix(fix)));
  onBrain("openTranscript", async (review, source?: string) => {
    const picked = source ?? (await pickTranscript(review.engine));
    if (picked !== undefined) await openTranscript(review, picked);
  });
  onBrain("chooseTranscripts", async ({ engine: { root } }) => {
    if (usualPlaces(context, root).length === 0 && !agreedFolders(context.globalState, root)?.length) {
      return tell("info", "No agent keeps transcripts for this workspace in the usual places.", {
        "Name a Folder": ["workbench.action.openSettings", "sleepCycle.transcriptFolders"],
      });
    }
    await askForFolders(context, root);
    await session.reopen();
  });

  onBrain("showTrust", showTrust);
  onBrain("acceptPassed", acceptPassed);
  onBrain("installWorkflow", installWorkflow);

  command(
    "setEmbeddingsKey",
    trusted(() => setEmbeddingsKey(context.secrets)),
  );
  command(
    "connectModel",
    trusted(() => connectModel(context.secrets)),
  );
  command("showLog", () => session.log.show());
  command("showDashboard", async () => (await session.demand()) && dashboard.show());
  command("refresh", () => (session.engine ? session.reopen() : session.demand().then(() => session.refresh())));
  command("chooseBrain", async () => {
    const root = await pickBrain(context.workspaceState);
    if (root !== undefined) session.open(root);
  });
  command("openStore", async () => {
    const root = await pickStore(context.workspaceState);
    if (root === undefined) return;
    session.open(root);
    await vscode.commands.executeCommand("sleepCycle.queue.focus");
  });
  command("tryExample", async () => {
    session.open(await exampleBrain(context));
    await vscode.commands.executeCommand("sleepCycle.queue.focus");
  });
  command("getStarted", () => openWalkthrough(context.extension.id, session));
  command("openNote", async (place: Place) => {
    const engine = await session.engine;
    if (engine) await openNote(engine, place);
  });
}

/** Trust is checked in the handler, since a command that menus hide can still be called. */
function trusted<Args extends unknown[]>(handler: Handler<Args>): Handler<Args> {
  return (...args) =>
    vscode.workspace.isTrusted
      ? handler(...args)
      : tell("warning", "In an untrusted workspace, Sleep Cycle only measures graph health.", {
          "Manage Workspace Trust": ["workbench.trust.manage"],
        });
}
