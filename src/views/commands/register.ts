import * as vscode from "vscode";
import { messageOf } from "../../brain/refusal";
import { pickBrain } from "../brain-folder";
import type { DiffTabs } from "../diffs/diff-tabs";
import { tell } from "../messages";
import type { Session } from "../session";
import { connectModel } from "./connect-model";
import { accept, reject, undo } from "./decide";
import { openNote, type Place } from "./open-note";
import { openProposal, proposalOf, type Review, type Subject } from "./review";
import { runCycle } from "./run-cycle";

type Handler<Args extends unknown[]> = (...args: Args) => unknown;

/** Binds each command of the manifest to its handler. */
export function registerCommands(context: vscode.ExtensionContext, session: Session, tabs: DiffTabs): void {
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

  function onBrain<Args extends unknown[]>(handler: Handler<[Review, ...Args]>): Handler<Args> {
    return trusted(async (...args: Args) => {
      const engine = await session.demand();
      return engine && handler({ session, engine, tabs }, ...args);
    });
  }

  function onProposal(handler: Handler<[Review, string]>): Handler<[Subject]> {
    return onBrain((review, subject: Subject) => handler(review, proposalOf(subject, tabs)));
  }

  command(
    "run",
    onBrain(({ engine }) => runCycle(session, engine, context.secrets)),
  );
  command("review", onProposal(openProposal));
  command("accept", onProposal(accept));
  command("reject", onProposal(reject));
  command("undo", onBrain(undo));
  command(
    "connectModel",
    trusted(() => connectModel(context.secrets)),
  );
  command("showLog", () => session.log.show());
  command("refresh", () => (session.engine ? session.reopen() : session.demand().then(() => session.refresh())));
  command("chooseBrain", async () => {
    const root = await pickBrain(context.workspaceState);
    if (root !== undefined) session.open(root);
  });
  command("openNote", async (place: Place) => {
    const engine = await session.engine;
    if (engine) await openNote(engine.root, place);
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
