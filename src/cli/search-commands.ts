import type { Command } from "commander";
import type { Match } from "../engine";
import { withEmbeddingOptions } from "./connections";
import { invocationOf } from "./invocation";
import { positive } from "./options";
import { colour, plain } from "./terminal";

export function addSearchCommands(program: Command): void {
  program
    .command("search")
    .description("find notes by their words")
    .argument("<text...>")
    .option("--limit <n>", "how many to give", positive, 20)
    .action(async (words: string[], { limit }: { limit: number }, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const matches = await engine.search(words.join(" "), limit);
      output(matches, () => matchLines(matches));
    });

  withEmbeddingOptions(program.command("similar"))
    .description("list each note's likeliest duplicates")
    .argument("<path...>")
    .option("--limit <n>", "how many to give for each", positive, 10)
    .action(async (paths: string[], { limit }: { limit: number }, command: Command): Promise<void> => {
      const { engine, output } = invocationOf(command);
      const found: [string, Match[]][] = [];
      for (const path of paths) found.push([path, await engine.similar(path, limit)]);
      output(Object.fromEntries(found), () =>
        found.flatMap(([path, matches]) => [colour.bold(plain(path)), ...matchLines(matches)]),
      );
    });
}

function matchLines(matches: readonly Match[]): string[] {
  const lines = matches.map(
    ({ path, score, title }) =>
      `${colour.dim(score.toFixed(2).padStart(6))}  ${colour.cyan(plain(path))}  ${plain(title)}`,
  );
  return lines.length > 0 ? lines : ["Nothing found."];
}
