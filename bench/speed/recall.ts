/** Times `recall` as a whole process: with no index, with a warm one beside the floor, and after an edit. */
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FLOOR, type Measure, measure, medianOf } from "./processes";

export type RecallMeasures = Readonly<Record<"floor" | "cold" | "warm" | "edited", Measure>>;

const QUESTION_WORDS = 6;
const EDITS = 3;

/** Each round asks for the last words of another note, common and rare ones alike. A wrong answer after an edit throws. */
export function measureRecall(
  root: string,
  scratch: string,
  cli: (...args: string[]) => string[],
  rounds: number,
): RecallMeasures {
  const files = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md") && !/(?:^|[\\/])\./.test(path))
    .sort()
    .map((path) => join(root, path));
  const fileOf = (round: number): string => files[Math.floor(((round + 0.5) * files.length) / rounds)] as string;
  const recall = (question: string): ReturnType<typeof measure> => measure(cli("recall", question), root, scratch);
  const cold = recall("anything");

  const [floor, warm, edited]: [Measure[], Measure[], Measure[]] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    const words = readFileSync(fileOf(round), "utf8").match(/\p{L}+/gu) ?? ["anything"];
    floor.push(measure(["-e", FLOOR], root, scratch));
    warm.push(recall(words.slice(-QUESTION_WORDS).join(" ")));
  }
  for (let round = 0; round < EDITS; round++) {
    const [file, fact] = [fileOf(round), `The quokka has been counted ${round + 2} times.`];
    const before = readFileSync(file);
    appendFileSync(file, `\n\n${fact}\n`);
    const result = recall("quokka");
    writeFileSync(file, before);
    if (!result.output.includes(fact) || result.output.split("quokka").length > 2)
      throw new Error(`After an edit of ${file}, recall gave: ${result.output}`);
    edited.push(result);
  }
  rmSync(join(root, ".sleep-cycle", "local"), { recursive: true, force: true });
  return { floor: medianOf(floor), cold, warm: medianOf(warm), edited: medianOf(edited) };
}
