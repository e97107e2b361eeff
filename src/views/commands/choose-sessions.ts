/** Asks which sessions may be read: by agent for a project or its memory, and by folder for any other brain. */
import * as vscode from "vscode";
import { counted, Refusal } from "../../base";
import type { SessionSurvey } from "../../engine/types/sessions";
import { plain } from "../../server/text";
import { changeGrants, type Grants, readGrants } from "../../transcripts/grants";
import {
  agreedFolders,
  askForFolders,
  clearFolders,
  hasAnswered,
  transcriptQuestion,
  userPlaces,
  usualPlaces,
} from "../consent";
import { tell } from "../messages";
import { listSessions, sessionRow } from "./session-rows";
import type { ReviewContext } from "./subject";

/** A line of the question. Ticking it grants the agent, the folder or the memory that it names. */
type Offer = vscode.QuickPickItem & { readonly agent?: string; readonly folder?: string; readonly memory?: string };

const FOLDERS_OFFERED = 5;

/** Asks as soon as there is something to offer, and again before each cycle until the person has answered. */
export async function offerTranscripts(review: ReviewContext): Promise<void> {
  if (!hasAnswered(review.context, review.engine.root)) await ask(review);
}

export async function chooseTranscripts(review: ReviewContext): Promise<void> {
  if (await ask(review)) return;
  await review.session.foundNoTranscripts();
  const { agents } = await review.engine.api.surveySessions(userPlaces(review.context));
  const count = agents.reduce((sum, { byPrograms }) => sum + byPrograms, 0);
  const leftOut = count > 0 ? ` Left out ${counted(count, "session")} that programs ran.` : "";
  tell("info", `No agent keeps transcripts of yours for this workspace in the usual places.${leftOut}`, {
    "Name a Folder": ["workbench.action.openSettings", "sleepCycle.transcriptFolders"],
  });
}

/** One list of all sessions, in which those that are excluded are ticked. */
export async function excludeSessions(review: ReviewContext): Promise<void> {
  const sessions = await listSessions(review.engine, true);
  if (sessions.length === 0) throw new Refusal("There are no transcripts. Run “Choose Transcript Folders”.");
  const { excludedSessions: before = [] } = grantsOf(review);
  const ids = new Set(sessions.map(({ id }) => id));
  const byPattern = sessions.filter(({ id, isExcluded }) => isExcluded && !before.includes(id));
  const items = [
    ...before.flatMap((id) => (ids.has(id) ? [] : { id, label: plain(id), description: "a pattern", picked: true })),
    ...sessions
      .filter((session) => !byPattern.includes(session))
      .map((session) => ({ ...sessionRow(session), picked: session.isExcluded })),
  ];
  const more = byPattern.length > 0 ? `. Patterns exclude ${byPattern.length} more` : "";
  const picks = await vscode.window.showQuickPick(items, {
    title: "Exclude Sessions",
    placeHolder: `Tick the sessions that are never to be read${more}`,
    canPickMany: true,
    matchOnDescription: true,
  });
  if (picks) await grant(review, { excludedSessions: picks.map(({ id }) => id) });
}

/** Gives whether there was anything to ask. */
async function ask(review: ReviewContext): Promise<boolean> {
  const { context, engine, session } = review;
  const [grants, before] = [grantsOf(review), agreedFolders(context.globalState, engine.root) ?? []];
  if (grants.agents?.length || (await engine.api.isOfProject()))
    return askForAgents(review, await engine.api.surveySessions(userPlaces(context)), before);
  if (usualPlaces(context, engine.root).length + before.length === 0) return false;
  await askForFolders(context, engine.root, session.described);
  const after = agreedFolders(context.globalState, engine.root) ?? [];
  if (before.some((folder) => !after.includes(folder))) session.stopSending();
  await session.reopen();
  return true;
}

/** Only what was agreed before is ticked, and dismissing the list changes none of it. */
async function askForAgents(
  review: ReviewContext,
  survey: SessionSurvey,
  earlier: readonly string[],
): Promise<boolean> {
  const { agents = [], projectFolders = [], memoryFolder } = grantsOf(review);
  const moved = survey.otherFolders.filter(({ isNamesake }) => isNamesake).slice(0, FOLDERS_OFFERED);
  const agentOffers = survey.agents.flatMap(({ label, folders, sessions, elsewhere }): Offer | [] => {
    const picked = agents.includes(label) || folders.some((folder) => earlier.includes(folder));
    const others = elsewhere > 0 ? `, and ${elsewhere} of other projects that are left out` : "";
    const isOffered = picked || sessions > 0 || (moved.length > 0 && elsewhere > 0);
    const detail = "Later sessions count too, and so do those in worktrees and subfolders";
    return isOffered
      ? { agent: label, label: plain(label), description: counted(sessions, "session") + others, detail, picked }
      : [];
  });
  const folderOffer = (folder: string, description: string): Offer => ({
    ...{ folder, label: plain(`${folder} is this project too`), description },
    picked: projectFolders.includes(folder),
  });
  const memory = memoryFolder ?? survey.memoryFolder;
  const memoryOffer = { label: "Claude's memory of this project", description: "read it, and propose changes to it" };
  const offers: Offer[] = [
    ...agentOffers,
    ...projectFolders.map((folder) => folderOffer(folder, "")),
    ...moved.map(({ folder, sessions, isGone }) =>
      folderOffer(folder, counted(sessions, "session") + (isGone ? ", no longer there" : "")),
    ),
    ...(memory ? [{ ...memoryOffer, memory, detail: plain(memory), picked: memory === memoryFolder }] : []),
  ];
  if (offers.length + earlier.length === 0) return false;
  const picks = await vscode.window.showQuickPick(offers, transcriptQuestion(review.session.described));
  if (!picks) return true;
  await clearFolders(review.context.globalState, review.engine.root);
  await grant(review, {
    workspace: survey.workspace,
    agents: picks.flatMap(({ agent }) => agent ?? []),
    projectFolders: picks.flatMap(({ folder }) => folder ?? []),
    memoryFolder: picks.find((pick) => pick.memory)?.memory,
  });
  return true;
}

function grantsOf({ context, engine }: ReviewContext): Grants {
  return readGrants(engine.root, userPlaces(context));
}

/** A cycle that is running stops sending, since it may be reading what is no longer allowed. */
async function grant({ context, engine, session }: ReviewContext, change: Grants): Promise<void> {
  changeGrants(engine.root, userPlaces(context), change);
  session.stopSending();
  await session.reopen();
}
