// node scripts/run-ts.mjs bench/tasks.ts DATA_FOLDER
// DATA_FOLDER holds hadoop-duplicates/ and backlog-md/. Everything runs with no model, on real files in a scratch folder.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hashOf } from "../src/base/hash";
import { bodyOf, isWork, type Note } from "../src/brain/notes/note";
import { type Engine, openEngine } from "../src/engine";
import { Cycle } from "../src/engine/cycle/cycle";
import { OpenBrain } from "../src/engine/open/open-brain";
import { taskContext } from "../src/phases/tasks/context";
import { parentOptions } from "../src/phases/tasks/parents";
import { readQueue } from "../src/review/state/records";
import { writeHadoop, writeTask } from "./hadoop";

const PLANTED = 20;
const UNBOUNDED = { merges: 1000, maintainChanges: 1000, newQuestions: 1000, waitingQuestions: 1000 };

async function obvious(root: string, engine: Engine, phase: string): Promise<string[][]> {
  await engine.run({ only: [phase], focus: "flat tasks" });
  const queued = [...readQueue(new OpenBrain({ root }).state).values()];
  return queued.filter((each) => each.obvious && each.phase === phase).map(({ targets }) => targets);
}

async function hadoop(data: string, root: string): Promise<void> {
  const { titles, pairs } = writeHadoop(data, root);
  const engine = openEngine({ root, settings: UNBOUNDED });
  const isNear = async (a: string, b: string): Promise<boolean> =>
    (await engine.similar(a, 5)).some(({ path }) => path === b);
  let found = 0;
  for (const [a = "", b = ""] of [...pairs].map((pair) => pair.split(" ")))
    if ((await isNear(a, b)) || (await isNear(b, a))) found++;
  console.log(`hadoop-duplicates: ${found} of ${pairs.size} labelled pairs are among the five nearest`);
  const merges = await obvious(root, engine, "dedupe");
  console.log(`  ${merges.length} obvious merges, to be read:`);
  for (const paths of merges)
    console.log(
      `    ${pairs.has(paths.toSorted().join(" ")) ? "labelled  " : "unlabelled"} ${paths.join(" ")}  ${titles.get(paths[0] ?? "")}`,
    );
}

/** Every task reopened under a meaningless id, with the ids in its text taken out. */
function anonymous(source: OpenBrain, root: string): Map<Note, string> {
  const { brain } = source;
  const idOf = (note: Note | undefined): string | undefined => note && `t${hashOf(note.path).slice(0, 8)}`;
  const hide = (text: string): string => text.replace(/\b(back|task)[- ]?\d+(\.\d+)*|^\d+\.\d+ /gi, "");
  const fields = (note: Note): Record<string, string | undefined> => ({
    title: hide(note.title),
    created: note.created,
    tags: note.tags.join(", "),
    parent: idOf(brain.parentOf(note.path)),
  });
  const tasks = [...brain.notes.values()].filter(isWork);
  return new Map(tasks.map((note) => [note, writeTask(root, idOf(note) ?? "", fields(note), hide(bodyOf(note)))]));
}

/** The ranking behind the choices of `refile` and `maintain`, with one task's parent hidden at a time. */
function hiddenParents(root: string): void {
  const open = new OpenBrain({ root });
  const context = taskContext(new Cycle(open, { dryRun: true }).contextFor("", console.log, console.log));
  const { brain } = open;
  const places: number[] = [];
  for (const { path, text } of [...brain.notes.values()]) {
    const parent = brain.parentOf(path);
    if (!parent) continue;
    context.index("work");
    brain.trial(new Map([[path, text.replace(/^parent: .*\n/m, "")]]), (hidden) => {
      const options = parentOptions(hidden.notes.get(path) as Note, undefined, context);
      places.push(options.findIndex(({ target }) => target === parent));
    });
  }
  const within = (rank: number): string =>
    `${((100 * places.filter((at) => at >= 0 && at < rank).length) / places.length).toFixed(1)}%`;
  console.log(
    `backlog-md: of ${places.length} hidden parents, ${within(1)} come first and ${within(3)} among the first three`,
  );
}

async function backlog(data: string, scratch: string): Promise<void> {
  const [copy, root] = [join(scratch, "copy"), join(scratch, "anonymous")];
  cpSync(data, copy, { recursive: true });
  const source = new OpenBrain({ root: copy });
  const paths = anonymous(source, root);
  hiddenParents(root);

  const engine = openEngine({ root, settings: UNBOUNDED });
  const title = (path: string | undefined): string | undefined =>
    [...paths].find(([, each]) => each === path)?.[0].title;
  const offered = await obvious(root, engine, "maintain");
  console.log(
    `  ${offered.length} obvious reparents for ${(await engine.health()).figures.flat_tasks} tasks with no parent, to be read:`,
  );
  for (const [task, parent] of offered) console.log(`    ${title(task)} → ${title(parent)}`);

  rmSync(join(root, ".sleep-cycle"), { recursive: true });
  const tasks = [...paths.keys()].sort((a, b) => (paths.get(a) ?? "").localeCompare(paths.get(b) ?? ""));
  const parents = tasks.filter(({ path }) => source.brain.childrenOf(path).length > 0);
  const leaves = tasks.filter((task) => !parents.includes(task));
  const duplicates = leaves.slice(0, PLANTED).map((task, at) => {
    const variant = [task.title.toLowerCase(), `${task.title}.`, task.title.replace(" ", "  "), `Please ${task.title}`][
      at % 4
    ];
    return [writeTask(root, `copy${at}`, { title: variant }, at % 4 === 1 ? "" : bodyOf(task)), paths.get(task)];
  });
  const children = parents.slice(0, PLANTED).map((parent, at) => {
    const variant = at % 2 ? `${parent.title}: write the release note` : `Add a smoke test for ${parent.title}`;
    return [writeTask(root, `child${at}`, { title: variant }, ""), paths.get(parent)];
  });
  await engine.run({ only: ["dedupe", "maintain"] });
  const queued = [...readQueue(new OpenBrain({ root }).state).values()];
  const count = (planted: (string | undefined)[][], kind: string): number =>
    planted.filter((pair) =>
      queued.some((each) => each.kind === kind && pair.every((path) => each.targets.includes(path ?? ""))),
    ).length;
  console.log(
    `  of ${duplicates.length} planted duplicates, ${count(duplicates, "merge")} are merges and ${count(duplicates, "question")} questions`,
  );
  console.log(
    `  of ${children.length} planted tasks that name their epic, ${count(children, "reparent")} are reparented`,
  );
}

async function main(data: string): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "sleep-cycle-bench-"));
  try {
    await hadoop(join(data, "hadoop-duplicates"), join(scratch, "hadoop"));
    await backlog(join(data, "backlog-md"), scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

if (process.argv[2]) void main(process.argv[2]);
else {
  console.error("Usage: node scripts/run-ts.mjs bench/tasks.ts DATA_FOLDER");
  process.exitCode = 2;
}
