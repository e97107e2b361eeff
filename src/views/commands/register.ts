/**
 * `commands/` has all that acts on the brain: the handler of every `sleepCycle.*` command, grouped by subject, and the
 * timer for scheduled cycles. This file binds the handlers to their ids.
 */

import * as vscode from "vscode";
import { messageOf, Refusal } from "../../base";
import { METRICS, type Metric } from "../../brain/health/metrics";
import type { Fix, Quoted } from "../../engine/types/queries";
import { exampleBrain, keepClosed, pickBrain, pickStore } from "../brain-folder";
import type { DashboardPanel } from "../dashboard";
import { tell } from "../messages";
import { modelSetting } from "../models/chosen-model";
import type { RowTree } from "../row-tree";
import { DrawnRow } from "../rows";
import type { Session } from "../session";
import { remedyFor } from "../wording";
import { acceptPassed, installWorkflow, showTrust } from "./automate";
import { askTokenCap, chooseScope, pickTranscript } from "./choose-scope";
import { chooseTranscripts, excludeSessions, offerTranscripts } from "./choose-sessions";
import { connectModel, setEmbeddingsKey } from "./connect-model";
import { accept, reject, rejectOutdated, rejectWithReason, undo, undoCycle } from "./decide";
import { matchByMeaning } from "./meaning";
import { consolidateNote, forget, promote, refile, showYield } from "./note-actions";
import { openJournal, openNote, openSource, openTranscript, type Place, type SourceOptions } from "./open-note";
import { recall } from "./recall";
import { choose, explain, openFile, openMade, openProposal, pressOnPage, reviewAll, skip, step } from "./review";
import {
  claimAtCursor,
  dropClaim,
  dropNamed,
  dropParts,
  remake,
  repoint,
  restoreClaims,
  restoreParts,
  reword,
} from "./revise";
import { runCycle } from "./run-cycle";
import {
  isKeyInTree,
  proposalOf,
  proposalsOf,
  type ReviewContext,
  refuseLostRows,
  type SubjectArguments,
  type WindowParts,
} from "./subject";

type Handler<Args extends unknown[]> = (...args: Args) => unknown;

/** The commands that the manifest leaves out are called only by rows, lenses and quick fixes. */
export function registerCommands(parts: WindowParts, history: RowTree, dashboard: DashboardPanel): void {
  const { context, session } = parts;

  function command<Args extends unknown[]>(name: string, handler: Handler<Args>): void {
    const reporting = async (...args: Args): Promise<unknown> => {
      try {
        return await handler(...args);
      } catch (error) {
        session.log.error(`${name}: ${messageOf(error)}`);
        tell("error", messageOf(error), remedyFor(error));
        return undefined;
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`sleepCycle.${name}`, reporting));
  }

  /** Trust is checked in the handler, since a command that menus hide can still be called. */
  function whenTrusted<Args extends unknown[]>(name: string, handler: Handler<Args>): void {
    command(name, (...args: Args) => {
      if (vscode.workspace.isTrusted) return handler(...args);
      return tell("warning", "In an untrusted workspace, Sleep Cycle only measures graph health.", {
        "Manage Workspace Trust": ["workbench.trust.manage"],
      });
    });
  }

  function onBrain<Args extends unknown[]>(
    name: string,
    handler: (review: ReviewContext, ...args: Args) => unknown,
  ): void {
    whenTrusted(name, async (...args: Args) => {
      const engine = await session.engineForCommand();
      return engine && handler({ ...parts, engine }, ...args);
    });
  }

  function onSubject(name: string, handler: Handler<[ReviewContext, ...SubjectArguments]>): void {
    onBrain(name, (review, ...args: SubjectArguments) => {
      refuseLostRows(args);
      return handler(review, ...args);
    });
  }

  function onProposal(name: string, handler: Handler<[ReviewContext, string]>): void {
    onSubject(name, (review, subject) => handler(review, proposalOf(review, subject)));
  }

  function onProposals(name: string, handler: Handler<[ReviewContext, readonly string[]]>): void {
    onSubject(name, (review, subject, rows) => handler(review, proposalsOf(review, subject, rows)));
  }

  /** A key or a click decides only what was on the screen when it came. A caller that gives an id has named its own. */
  function onDecision(name: string, handler: Handler<[ReviewContext, readonly string[]]>): void {
    onSubject(name, (review, subject, rows) => {
      const { round, tabs } = review;
      // With nothing picked in the queue, a key that decides can only mean "begin".
      if (isKeyInTree(subject) && !review.queueTree.selection().some(({ row }) => row.proposals?.length))
        return step(review, 1);
      const ids = proposalsOf(review, subject, rows);
      if (typeof subject === "string") return handler(review, ids);
      if (subject instanceof DrawnRow) return round.clicksOn(subject).once(() => handler(review, ids));
      const isUnseen = ids.some((id) => tabs.isLoading(id));
      return round.presses.once(() => (isUnseen ? undefined : handler(review, ids)));
    });
  }

  onBrain("run", async (review) => {
    await offerTranscripts(review);
    return runCycle(review);
  });
  onBrain("readRecent", (review, notes: readonly string[]) => runCycle(review, { notes }));
  onBrain("answerPreview", ({ preview }, isYes: boolean) => preview.answer(isYes));
  onBrain("mend", (review, metric: Metric) => {
    const scope = METRICS[metric]?.remedy.run;
    return scope && runCycle(review, scope);
  });
  onBrain("runWith", async (review) => {
    await offerTranscripts(review);
    const scope = await chooseScope(review.engine);
    return scope && runCycle(review, scope);
  });
  onBrain("catchUp", async (review) => {
    await offerTranscripts(review);
    const scope = await askTokenCap(review.engine);
    return scope && runCycle(review, scope);
  });

  onProposal("review", openProposal);
  onProposal("skip", skip);
  onProposal("repoint", repoint);
  onProposal("remake", (review, id) => review.round.presses.once(() => remake(review, id)));
  onProposal("explain", explain);
  onDecision("accept", accept);
  // A title bar shows a command's words only if it has no icon, and has room for them only if it has no key.
  onDecision("acceptShown", accept);
  onDecision("rejectShown", reject);
  onProposal("skipShown", skip);
  onProposal("dropShown", (review, id) => dropNamed(review, id, []));
  onBrain("choose", (review, id: string, choice: number) =>
    review.round.presses.once(() => choose(review, id, choice)),
  );
  onBrain("pick", pressOnPage);
  onBrain("stopTyping", ({ tabs }) => {
    tabs.typing.set(false);
    return vscode.commands.executeCommand("cancelSelection");
  });
  onDecision("acceptGroup", accept);
  onDecision("reject", reject);
  onDecision("rejectWithReason", rejectWithReason);
  onBrain("rejectOutdated", rejectOutdated);
  onProposals("reviewGroup", reviewAll);
  onBrain("reviewAll", (review) => reviewAll(review));
  onBrain("next", (review) => step(review, 1));
  onBrain("previous", (review) => step(review, -1));
  onBrain("openFile", openFile);
  onSubject("dropClaim", dropClaim);
  onProposal("restoreClaims", restoreClaims);
  onSubject("dropParts", dropParts);
  onSubject("restoreParts", restoreParts);
  onBrain("reword", reword);
  onBrain("openSource", async (review, quoted?: Quoted, how?: SourceOptions) =>
    openSource(review, quoted?.source === undefined ? (await claimAtCursor(review)).evidence : quoted, how),
  );

  onBrain("undo", (review) => undo(review));
  onBrain("openDecision", async ({ engine, decidedTabs }, id: string) =>
    decidedTabs.open(await engine.api.decided(id)),
  );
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
    await history.reveal(`${last.id}/sources`, { expand: true });
  });

  onBrain("recall", recall);
  onBrain("promote", promote);
  onBrain("consolidateNote", consolidateNote);
  onBrain("refile", refile);
  onBrain("forget", forget);
  onBrain("showYield", showYield);
  onBrain("fix", async (review, fix: Fix) => openMade(review, await review.engine.api.fix(fix)));
  onBrain("openTranscript", async (review, source?: string) => {
    const picked = source ?? (await pickTranscript(review.engine, "Open a Transcript"));
    if (picked !== undefined) await openTranscript(review, picked);
  });
  onBrain("chooseTranscripts", chooseTranscripts);
  onBrain("excludeSessions", excludeSessions);

  onBrain("showTrust", showTrust);
  onBrain("acceptPassed", acceptPassed);
  onBrain("installWorkflow", installWorkflow);

  whenTrusted("setEmbeddingsKey", () => setEmbeddingsKey(context.secrets));
  whenTrusted("matchByMeaning", () => matchByMeaning(parts));
  whenTrusted("connectModel", () => connectModel(context.secrets));
  command("showLog", () => session.log.show());
  command("showDashboard", async () => (await session.engineForCommand()) && dashboard.show());
  command("refresh", () =>
    session.engine ? session.reopen() : session.engineForCommand().then(() => session.refresh()),
  );
  command("chooseBrain", async () => {
    const root = await pickBrain(context.workspaceState);
    if (root !== undefined) session.open(root);
  });
  command("closeBrain", async () => {
    session.stopSending();
    await parts.tabs.close(session.queue.map(({ id }) => id));
    await keepClosed(context.workspaceState);
    session.open(undefined);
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

/**
 * The editor ticks a step only when its context changes, so each is first set to how things stand. That also makes
 * the editor load extensions' walkthroughs: asked for one before it has, it opens its own.
 */
async function openWalkthrough(extension: string, session: Session): Promise<void> {
  const walkthrough = `${extension}#start`;
  const { state } = session;
  const hasRun = state.status === "ready" && state.lastRun !== null;
  const decisions = hasRun ? await (await session.engine)?.api.history() : [];
  const steps = {
    brain: state.status === "ready",
    model: modelSetting("provider") !== "none",
    run: hasRun,
    review: Boolean(decisions?.length),
  };
  for (const [step, isDone] of Object.entries(steps)) {
    const mark = isDone ? "welcome.markStepComplete" : "welcome.markStepIncomplete";
    // These commands are not part of the stable API, and a missing tick does no harm.
    await vscode.commands.executeCommand(mark, `${walkthrough}#${step}`).then(undefined, () => undefined);
  }
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthrough);
}
