/** Which of the sessions that are found count for this brain: those of its project, less those that are excluded. */
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { counted, groupBy } from "../../base";
import { claudeMemoryOf, projectOfMemory } from "../../brain/layouts/project-stores";
import { elsewhereFinder, type Project } from "../../transcripts/belonging";
import { discoverTranscripts } from "../../transcripts/discover";
import { sessionTest } from "../../transcripts/patterns";
import { usualTranscriptFolders } from "../../transcripts/places";
import { placesOfProject, type UserPlaces } from "../../transcripts/project-places";
import type { Sniffer } from "../../transcripts/sniff";
import type { Discovery } from "../../transcripts/transcript";
import type { OpenBrain } from "../open/open-brain";
import type { EngineOptions } from "../types/engine";
import type { OtherFolder, SessionSurvey } from "../types/sessions";
import { exportListsOf } from "./export-lists";

const FOLDERS_NAMED = 3;
/** An editor asks for the sessions again and again, and is told once. */
const told = new WeakSet<EngineOptions>();

/** The sessions that a cycle, a recall or an agent may read. Nothing where no folder is set. */
export async function sessionsOf(open: OpenBrain, sniffer?: Sniffer): Promise<Discovery | undefined> {
  const folders = open.options.transcriptFolders ?? [];
  if (folders.length === 0) return undefined;
  const found = await sift(open, folders, sniffer);
  const { transcripts, excluded = [], elsewhere = [] } = found;
  // A session that names no folder is no sign that the project is where its sessions ran.
  const isHere = [...transcripts, ...excluded].some((each) => each.workingFolder ?? each.folderHash);
  if (!isHere && elsewhere.length > 0 && !told.has(open.options)) {
    told.add(open.options);
    open.notice(allElsewhere(otherFolders(elsewhere, open)));
  }
  return found;
}

/** What each agent keeps for this brain, for the question whether it may be read. Only the heads of files are read. */
export async function surveySessions(open: OpenBrain, user: UserPlaces): Promise<SessionSurvey> {
  const { root, layout, options } = open;
  const workspace = projectOf(open)?.folder;
  const places = workspace
    ? placesOfProject(workspace, options.projectFolders ?? [], user)
    : usualTranscriptFolders({ ...user, workspace: root });
  const agents = [];
  for (const [label, own] of groupBy(places, (place) => place.label)) {
    const folders = own.map(({ folder }) => folder);
    const { transcripts, excluded = [], elsewhere = [], leftOut } = await sift(open, folders);
    const byPrograms = leftOut.program;
    agents.push({ label, folders, sessions: transcripts.length, excluded: excluded.length, elsewhere, byPrograms });
  }
  return {
    workspace,
    agents: agents.map((agent) => ({ ...agent, elsewhere: agent.elsewhere.length })),
    otherFolders: otherFolders(
      agents.flatMap(({ elsewhere }) => elsewhere),
      open,
    ),
    memoryFolder: layout.instructions && claudeMemoryOf({ ...user, workspace: root }),
  };
}

async function sift(open: OpenBrain, folders: readonly string[], sniffer?: Sniffer): Promise<Discovery> {
  const found = await discoverTranscripts(folders, exportListsOf(open), sniffer);
  const project = projectOf(open);
  const folderOutside = project && elsewhereFinder(project, found.transcripts);
  const isExcluded = sessionTest([...open.settings.excludeSessions, ...(open.options.excludedSessions ?? [])]);
  const own = found.transcripts.filter((each) => !open.forgotten.hasName(each.id) && !folderOutside?.(each));
  return {
    ...found,
    transcripts: own.filter((each) => !isExcluded(each)),
    excluded: own.filter(isExcluded),
    elsewhere: found.transcripts.flatMap((each) => folderOutside?.(each) ?? []),
  };
}

/** Nothing for a brain that is about no one project, and so takes every session that it is given. */
export function projectOf({ root, layout, options }: OpenBrain): Project | undefined {
  const also = options.projectFolders ?? [];
  if (layout.project !== undefined) return { folder: resolve(root, layout.project), also };
  const named = layout.index && projectOfMemory(root);
  if (named) return { folder: named, isNamed: true, also };
  return options.workspace || also.length > 0 ? { folder: options.workspace, also } : undefined;
}

/** Those that may be this project come first, and then those with the most sessions. */
function otherFolders(folders: readonly string[], open: OpenBrain): OtherFolder[] {
  const name = basename(projectOf(open)?.folder ?? open.root);
  const topOf = (folder: string): string => {
    const parts = folder.split(/(?=[\\/])/);
    const at = parts.findLastIndex((part) => part.slice(1) === name);
    return at < 0 ? folder : parts.slice(0, at + 1).join("");
  };
  return Array.from(groupBy(folders, topOf), ([folder, { length: sessions }]) => {
    const isNamesake = folder.split(/[\\/]/).at(-1) === name;
    return { folder, sessions, isNamesake, isGone: !existsSync(folder) };
  }).sort((a, b) => Number(b.isNamesake) - Number(a.isNamesake) || b.sessions - a.sessions);
}

function allElsewhere(others: readonly OtherFolder[]): string {
  const sessions = others.reduce((sum, each) => sum + each.sessions, 0);
  const named = others.slice(0, FOLDERS_NAMED).map(({ folder, sessions }) => `${folder} (${sessions})`);
  const more = others.length > FOLDERS_NAMED ? `, and ${others.length - FOLDERS_NAMED} more` : "";
  return (
    `No session ran in this project's folder. Left out ${counted(sessions, "session")} that ran in ${named.join(", ")}${more}. ` +
    "If the project was moved or cloned from there, say so with `sleep-cycle sessions --project-folder FOLDER`. " +
    "A pattern will do, and '*' takes every folder."
  );
}
