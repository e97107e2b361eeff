/** `sessions` finds a brain's sessions and asks before they are read. Its subcommands list and exclude them. */
import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { counted, DATE_UNKNOWN, Refusal } from "../base";
import type { SessionSurvey } from "../engine/types/sessions";
import { changeGrants, type Grants, readGrants } from "../transcripts/grants";
import { invocationOf } from "./invocation";
import { engineOptionsOf, folderPattern, outputOf, repeated, userPlaces } from "./options";
import { colour, plain, print } from "./terminal";

interface SessionsFlags {
  readonly yes?: boolean;
  readonly memory?: boolean;
  readonly revoke?: boolean;
}

const FOLDERS_SHOWN = 5;
const NOTHING_GRANTED: Grants = { agents: [], memoryFolder: undefined, workspace: undefined, projectFolders: [] };

export function addSessionsCommand(program: Command): void {
  const sessions = program
    .command("sessions")
    .description("find this project's sessions from every agent, and ask before reading them")
    .option("--yes", "agree without being asked")
    .option("--memory", "let cycles read Claude's memory of this project, and propose changes to it")
    .option("--revoke", "take back all that was agreed")
    .action(async (flags: SessionsFlags, command: Command): Promise<void> => {
      const { root, projectFolders } = engineOptionsOf(command);
      const { engine, output, json } = invocationOf(command);
      const grant = (change: Grants): void => changeGrants(root, userPlaces(), change);
      if (flags.revoke) {
        grant(NOTHING_GRANTED);
        return output({ agreed: [] }, () => "No agent's sessions or memory will be read, unless a flag names them.");
      }
      const survey = await engine.surveySessions(userPlaces());
      const { workspace, memoryFolder } = survey;
      if (flags.memory && !memoryFolder) throw new Refusal("Claude Code has no memory of a project in this folder.");
      // Naming a folder, or the memory, is the person's own word on it.
      if (projectFolders?.length) grant({ projectFolders });
      if (flags.memory) grant({ memoryFolder });

      const before = readGrants(root, userPlaces());
      if (!json) print(surveyLines(survey, before));
      const ask = async (question: string): Promise<boolean> =>
        !json && process.stdin.isTTY === true && (await confirmed(question));
      const fresh = survey.agents.filter(({ label, sessions }) => sessions > 0 && !before.agents?.includes(label));
      const count = fresh.reduce((sum, each) => sum + each.sessions, 0);
      const question = `Read ${counted(count, "session")}, and later ones? A model sees them only if you connect one.`;
      if (count > 0 && (flags.yes || (await ask(question)))) {
        grant({ workspace, agents: [...(before.agents ?? []), ...fresh.map(({ label }) => label)] });
        const isOpen = memoryFolder && !before.memoryFolder && !flags.yes;
        if (isOpen && (await ask("Also keep Claude's memory of this project, by proposals?"))) grant({ memoryFolder });
      }
      const { agents: agreed = [], memoryFolder: memory } = readGrants(root, userPlaces());
      output({ ...survey, agreed, hasMemory: memory !== undefined }, () => {
        if (fresh.some(({ label }) => !agreed.includes(label)))
          return `${counted(count, "session")} will not be read. To agree: sleep-cycle sessions --yes`;
        return agreed.length > 0
          ? `Agreed: ${agreed.join(", ")}. Next: sleep-cycle run`
          : "There is nothing to agree to.";
      });
    });

  sessions
    .command("list")
    .description("list the sessions that may be read, and those that are excluded")
    .option("--transcripts <dir>", "a folder of transcripts; repeatable", repeated)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const all = await engine.transcripts({ withExcluded: true });
      const lines = all.map(({ id, date = DATE_UNKNOWN, format, project = "", isExcluded }) =>
        [date, colour.cyan(id), format, plain(project), isExcluded ? colour.yellow("excluded") : ""]
          .join("  ")
          .trimEnd(),
      );
      output(all, () => (all.length > 0 ? lines : "There are none. `sleep-cycle sessions` finds them."));
    });

  for (const [name, description] of [
    ["exclude", "never read these sessions"],
    ["include", "take back an exclusion"],
  ] as const)
    sessions
      .command(name)
      .description(description)
      .argument("<sessions...>", "an id, or a pattern for an id, a day, a transcript's file or its working folder")
      .action(async (given: string[], _flags: unknown, command: Command): Promise<void> => {
        const { root, excludedSessions: before = [] } = engineOptionsOf(command);
        const patterns = given.map(folderPattern);
        const unknown = name === "include" && patterns.find((each) => !before.includes(each));
        if (unknown) throw new Refusal(`"${unknown}" is not among the exclusions: ${before.join(", ") || "none"}.`);
        const excludedSessions = [
          ...before.filter((each) => !patterns.includes(each)),
          ...(name === "exclude" ? patterns : []),
        ];
        const countRead = async (): Promise<number> => (await invocationOf(command).engine.transcripts({})).length;
        const read = await countRead();
        changeGrants(root, userPlaces(), { excludedSessions });
        const changed = counted(Math.abs(read - (await countRead())), "session");
        outputOf(command).output({ excludedSessions }, () => [
          `That ${name === "exclude" ? "leaves out" : "brings back"} ${changed} of those found.`,
          `Excluded: ${plain(excludedSessions.join(", ")) || "none"}.`,
          colour.dim(
            "`sleep-cycle sessions list` shows what matches. `sleep-cycle forget ID` takes out what came of one.",
          ),
        ]);
      });
}

function surveyLines({ workspace, agents, otherFolders, memoryFolder }: SessionSurvey, grants: Grants): string[] {
  const rows = agents.map(({ label, sessions, excluded, elsewhere, byPrograms }) => {
    const remarks = [
      ...(grants.agents?.includes(label) ? ["agreed"] : []),
      ...(excluded > 0 ? [`${excluded} excluded`] : []),
      ...(elsewhere > 0 ? [`${elsewhere} of other projects left out`] : []),
      ...(byPrograms > 0 ? [`${byPrograms} run by programs left out`] : []),
    ];
    return `  ${plain(label).padEnd(14)}${counted(sessions, "session").padStart(13)}  ${colour.dim(remarks.join(", "))}`.trimEnd();
  });
  const hasNone = agents.every(({ sessions }) => sessions === 0);
  const doubtful = otherFolders.filter(({ isNamesake, isGone }) => isNamesake || (hasNone && isGone));
  const others = doubtful
    .slice(0, FOLDERS_SHOWN)
    .map(
      ({ folder, sessions, isGone }) =>
        `  ${plain(folder)}: ${counted(sessions, "session")}${isGone ? ", no longer there" : ""}`,
    );
  const memory = grants.memoryFolder ? "granted" : "not granted; to grant it, add --memory";
  return [
    colour.bold(workspace ? `Sessions of ${plain(workspace)}` : "Sessions, of whatever project"),
    ...(rows.length > 0 ? rows : ["  No agent keeps any in the usual places. --transcripts names another folder."]),
    ...(grants.projectFolders?.length ? [`Also this project: ${plain(grants.projectFolders.join(", "))}`] : []),
    ...(others.length > 0
      ? ["Left out, unless you say with --project-folder that it is this project:", ...others]
      : []),
    ...(memoryFolder ? [`Claude's memory, ${plain(grants.memoryFolder ?? memoryFolder)}, is ${memory}.`] : []),
    "",
  ];
}

async function confirmed(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
