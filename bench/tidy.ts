// node scripts/run-ts.mjs bench/tidy.ts FOLDER
// On a copy of a Foam workspace: accepts every merge and removal that `tidy` proposes, asks Foam's own command line
// whether each link that it resolved before is still there, and undoes it all.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { groupBy, hashOf } from "../src/base";
import { conflictCopiesIn } from "../src/brain/copies/conflict-copies";
import { samePagesIn } from "../src/brain/copies/same-pages";
import { isConflicted } from "../src/brain/notes/merge-conflicts";
import { openEngine } from "../src/engine";
import { OpenBrain } from "../src/engine/open/open-brain";
import { linksIn } from "../src/markdown";
import { isLive } from "../src/review/groups";
import { readQueue } from "../src/review/state/records";
import { foamCli } from "./speed/processes";

const CYCLES = 3;
const SORTS = /^(conflict|web-page-copies|likely-copies|same-pages|empty)/;

function hashesOf(root: string): Map<string, string> {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => relative(root, join(parentPath, name)));
  const own = paths.filter((path) => !/^\.(git|sleep-cycle)[\\/]/.test(path));
  return new Map(own.map((path) => [path, hashOf(readFileSync(join(root, path), "latin1"))]));
}

/** The links that Foam resolves, as pairs of paths. */
function foamLinks(root: string, home: string): [string, string][] {
  const graph = execFileSync(process.execPath, [foamCli(), "graph", "--workspace", root], {
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, FOAM_TELEMETRY: "0" },
    stdio: ["ignore", "pipe", "ignore"],
    maxBuffer: 2 ** 30,
  });
  const { links } = JSON.parse(graph.toString()) as { links: { source: string; target: string }[] };
  return links.map(({ source, target }) => [source, target]);
}

function findings(root: string): string {
  const { brain } = new OpenBrain({ root });
  const copies = conflictCopiesIn(brain).flatMap((set) => set.copies).length;
  const marked = [...brain.notes.values()].filter(isConflicted).length;
  return `${brain.notes.size} notes, ${copies} conflict copies, ${marked} with markers, ${samePagesIn(brain).length} pages that exist twice`;
}

async function check(root: string, home: string): Promise<boolean> {
  const [hashes, linksBefore] = [hashesOf(root), foamLinks(root, home)];
  console.log(`Before: ${findings(root)}`);
  const heirs = new Map<string, string>();
  /** By each merged note, the names that its lines linked to, where those lines were listed as not carried over. */
  const leftOut = new Map<string, string[]>();
  let decisions = 0;
  for (let cycle = 0, before = -1; cycle < CYCLES && decisions > before; cycle++) {
    before = decisions;
    const engine = openEngine({ root });
    await engine.run({ only: ["tidy"] });
    for (const { id, title, topic, choices, group, parts = [] } of readQueue(new OpenBrain({ root }).state).values()) {
      if (topic === "rival-settings") {
        const folding = choices.findIndex(({ kind }) => kind === "merge");
        const answer = await engine.choose(id, folding);
        const [outcome] = await engine.accept(answer ? [answer.id] : []);
        // The answer and its acceptance are a decision each.
        decisions += 2;
        console.log(`  ${decisions}. ${title} Folded: ${outcome?.status}`);
        for (const each of choices[folding]?.operations ?? []) if (each.op === "fold") heirs.set(each.path, each.to);
      }
      if (!SORTS.test(group?.sort ?? "")) continue;
      const [outcome] = await engine.accept([id]);
      console.log(`  ${++decisions}. ${title}: ${outcome?.status}`);
      for (const { operations, losses } of parts.filter(isLive))
        for (const operation of operations) {
          if (operation.op !== "fold" && operation.op !== "move") continue;
          heirs.set(operation.path, operation.to);
          const names = linksIn(losses.join("\n"), 0, false).map(({ target }) => `${target}.md`.toLowerCase());
          for (const path of [operation.path, operation.to]) leftOut.set(path, names);
        }
    }
  }
  console.log(`After ${decisions} decisions: ${findings(root)}`);

  const now = (path: string): string => (heirs.has(path) ? now(heirs.get(path) ?? "") : path);
  // Of two files whose names differ only in case, Foam knows one.
  const keyOf = (link: readonly string[]): string => link.map(now).join(" -> ").toLowerCase();
  const linksAfter = new Set(foamLinks(root, home).map(keyOf));
  const gone = linksBefore.filter((link) => now(link[0]) !== now(link[1]) && !linksAfter.has(keyOf(link)));
  // Which of the two it knows can change from run to run, so a pair that is untouched proves nothing.
  const later = hashesOf(root);
  const cased = groupBy(later.keys(), (path) => path.toLowerCase());
  const isUntouchedPair = (path: string): boolean => {
    const paths = cased.get(path.toLowerCase()) ?? [];
    return paths.length > 1 && paths.every((each) => later.get(each) === hashes.get(each));
  };
  const unseen = gone.filter(([from, to]) => isUntouchedPair(from) && later.has(to));
  const pointing = gone.filter(([from, to]) => leftOut.get(from)?.includes(to.toLowerCase()));
  const broken = gone.filter((link) => !unseen.includes(link) && !pointing.includes(link));
  console.log(
    `Foam resolved ${linksBefore.length} links. ${pointing.length} left with a line that only pointed on, and ${unseen.length} stand in an untouched file for which Foam now reads its twin. Broken: ${broken.length}`,
  );
  for (const link of broken) console.log(`  ${link.join(" -> ")}`);

  if (decisions > 0) await openEngine({ root }).undo("all");
  const restored = hashesOf(root);
  const differing = [...new Set([...hashes.keys(), ...restored.keys()])].filter(
    (path) => hashes.get(path) !== restored.get(path),
  );
  console.log(`After undoing it all, ${differing.length} of ${hashes.size} files differ. ${differing.join(", ")}`);
  return broken.length + differing.length === 0;
}

async function main(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error("Usage: node scripts/run-ts.mjs bench/tidy.ts FOLDER");
  const scratch = mkdtempSync(join(tmpdir(), "sleep-cycle-tidy-"));
  try {
    const root = join(scratch, "brain");
    cpSync(folder, root, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    process.exitCode = (await check(root, scratch)) ? 0 : 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

void main(process.argv[2]);
