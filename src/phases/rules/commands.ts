/** The commands that run one of a project's own tasks, and the files in which such tasks are declared. */

import type { Outside } from "../shared/outside";

export interface TaskCommand {
  readonly text: string;
  readonly task: string;
  /** The names of the files that may declare it. */
  readonly declaredIn: RegExp;
}

const RUNNERS: readonly (readonly [command: RegExp, declaredIn: RegExp])[] = [
  [
    /\b(?:(?:npm|pnpm|yarn|bun) run|(?:npm|pnpm|yarn)(?= (?:test|lint|build|typecheck)\b)) (\w(?:[\w:.-]*\w)?)/g,
    /^package\.json$/,
  ],
  [/\bmise run (\w(?:[\w:.-]*\w)?)/g, /^\.?mise(?:\.\w+)?\.toml$/],
  // These two are also English words, so they count only as code.
  [/(?<=`)make (\w[\w.-]*)(?=`)/g, /^(?:GNU)?makefile$|\.mk$/i],
  [/(?<=`)just (\w[\w-]*)(?=`)/g, /^\.?justfile$/i],
];

export function commandsIn(text: string): TaskCommand[] {
  return RUNNERS.flatMap(([command, declaredIn]) =>
    Array.from(text.matchAll(command), ([whole, task = ""]) => ({ text: whole, task, declaredIn })),
  );
}

/** Whether the project has the task that a command runs. Nothing where it has no file that could say. */
export function declares(
  project: Pick<Outside, "projectFiles" | "projectText">,
  command: TaskCommand,
): boolean | undefined {
  const { task, declaredIn } = command;
  const paths = project.projectFiles();
  const files = paths.filter((path) => declaredIn.test(path.slice(path.lastIndexOf("/") + 1)));
  // Bun runs a file by its name, and mise takes a script in a folder of tasks.
  if (files.length === 0 || task.includes(".") || paths.some((path) => path.includes(`tasks/${task.split(":")[0]}`)))
    return undefined;
  const name = new RegExp(`(?<![\\w:-])${task}(?![\\w-])|^%`, "m");
  return files.some((path) => {
    const text = project.projectText(path);
    return path.endsWith(".json") ? text.includes(`"${task}"`) : name.test(text);
  });
}
