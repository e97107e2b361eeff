// Random brains, and random sequences of run, edit, move, reformat, branch switch, accept, reject and undo.

import { basename } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findQuotation, wording } from "../../src/markdown";
import { daily, makeBrain, task } from "../support/brain";
import { commit, move, reformatted } from "../support/life";

const words = fc.constantFrom(
  "Kiln repair",
  "Kiln repair: order bricks",
  "Order clay",
  "order clay.",
  "Glaze tests",
  "Glaze tests for spring",
);
const id = fc.nat(5).map((n) => `t${n}`);
const keys = fc.record(
  {
    type: fc.constantFrom("epic", "task"),
    parent: id,
    depends_on: fc.uniqueArray(id, { maxLength: 2 }),
    refile: fc.constant(true),
    priority: fc.nat(4),
    created: fc.constant("2026-01-05"),
  },
  { requiredKeys: [] },
);
const line = fc.constantFrom(
  "* Decision: glaze *only* on __Tuesdays__",
  "- Learned: [[t1]] needs forty bricks",
  "- The [[kiln door]] sticks when it is hot",
  "- Oil does not free the [[kiln door]]",
  "- npm run build",
);
const files = fc
  .tuple(
    fc.array(fc.tuple(words, keys), { minLength: 4, maxLength: 6 }),
    fc.array(fc.array(line, { maxLength: 3 }), { minLength: 3, maxLength: 4 }),
    fc.boolean(),
  )
  .map(([tasks, days, crlf]) => {
    const all = Object.assign(
      {},
      ...tasks.map(([title, fields], n) => task(`t${n}`, title, fields, n % 2 ? "Some detail of the work." : "")),
      ...days.map((lines, n) => daily(`2026-03-0${n + 1}`, lines.join("\n"))),
    );
    return Object.fromEntries(
      Object.entries(all).map(([path, text]) => [path, crlf ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text]),
    );
  });
const steps = fc.array(
  fc.tuple(
    fc.constantFrom(
      ...["run", "run", "edit", "move", "reformat", "switch"],
      ...["accept", "accept", "accept", "reject", "reject", "choose", "undo"],
    ),
    fc.nat(50),
  ),
  { minLength: 10, maxLength: 18 },
);

const notesOf = (brain) =>
  Object.fromEntries(
    Object.keys(brain.snapshot())
      .filter((path) => path.endsWith(".md"))
      .map((path) => [path, brain.read(path)]),
  );
const bodyOf = (text) => text.slice(text.indexOf("\n---") + 4);

/** What a proposal is about, whatever its id, the folders of its notes and their format. */
const subjectsOf = ({ kind, title, files, claims }) =>
  claims.length > 0
    ? claims.map(({ evidence }) => `${kind} ${basename(evidence.source)} ${wording(evidence.quote)}`)
    : [[kind, title, ...files.map((path) => basename(path)).sort()].join(" ")];
const applicable = (queue) => queue.filter(({ outdated }) => !outdated).map(({ id }) => id);

test("every sequence keeps the invariants", async () => {
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(files, steps, async (initial, actions) => {
      const brain = makeBrain(initial);
      const own = { ...initial };
      const rejected = new Set<string>();
      const shown = new Map<string, string[]>();
      let canUndoAll = true;
      for (const [action, pick] of [["run", 0], ...actions]) {
        const before = notesOf(brain);
        const health = await brain.engine.health();
        const queue = await brain.engine.queue();
        const item = queue[pick % queue.length];
        let expected = before;
        for (const { id, kind, claims } of queue) {
          // A decision on some of its claims may take those out. Nothing may come in.
          const words = [kind, ...claims.map(({ text }) => text)];
          expect(shown.get(id) ?? words).toEqual(expect.arrayContaining(words));
          shown.set(id, words);
        }
        const path = Object.keys(own)[pick % Object.keys(own).length];

        if (action === "run") {
          const report = await brain.engine.run();
          expect(report.phases.filter(({ status }) => status === "failed")).toEqual([]);
          const made = (await brain.engine.queue()).filter(({ id }) => report.proposals.some((each) => each.id === id));
          const standing = queue.filter(({ outdated }) => !outdated).flatMap(subjectsOf);
          expect(made.flatMap(subjectsOf).filter((each) => rejected.has(each) || standing.includes(each))).toEqual([]);
          expect(made.filter(({ id }) => shown.has(id))).toEqual([]);
        } else if (action === "edit") {
          if (!brain.has(path)) continue;
          own[path] += `\nAdded line ${pick}\n`;
          brain.edit(path, (text) => `${text}\nAdded line ${pick}\n`);
          continue;
        } else if (action === "move" || action === "reformat") {
          if (!brain.has(path)) continue;
          if (action === "move") {
            const to = path.replace("/", "/old/");
            move(brain, path, to);
            own[to] = own[path];
            delete own[path];
          } else
            for (const each of Object.keys(before)) {
              brain.edit(each, reformatted);
              if (each in own) own[each] = reformatted(own[each]);
            }
          canUndoAll = false;
          expect(applicable(await brain.engine.queue())).toEqual(expect.arrayContaining(applicable(queue)));
          continue;
        } else if (action === "switch") {
          // A cycle runs on a branch that lacks one note.
          if (!brain.has(path)) continue;
          commit(brain);
          brain.git(["checkout", "-q", "-B", "other"]);
          brain.remove(path);
          await brain.engine.run();
          commit(brain);
          brain.git(["checkout", "-q", "main"]);
          const after = (await brain.engine.queue()).filter(({ outdated }) => !outdated).flatMap(subjectsOf);
          const notes = queue.filter(({ kind, outdated }) => kind === "note" && !outdated);
          expect(after).toEqual(expect.arrayContaining(notes.flatMap(subjectsOf)));
        } else if (action === "accept" && item) {
          const { changes } = await brain.engine.show(item.id);
          const outcome = (await brain.engine.accept([item.id])).at(-1);
          expect(outcome.status).toBe(item.outdated || item.kind === "question" ? "refused" : "accepted");
          const written = Object.entries({
            ...before,
            ...Object.fromEntries(changes.map(({ path, after }) => [path, after])),
          });
          expected = Object.fromEntries(written.filter(([, text]) => text !== undefined));
          for (const { source, quote, origin } of changes.length > 0 ? item.evidence : [])
            if (origin === "note") expect(findQuotation(before[source], quote)).toBeDefined();
          const { figures } = await brain.engine.health();
          expect(figures.parent_cycles).toBeLessThanOrEqual(health.figures.parent_cycles);
          expect(figures.broken_links).toBeLessThanOrEqual(health.figures.broken_links);
          applied += Number(changes.length > 0);
        } else if (action === "reject" && item) {
          await brain.engine.reject([item.id]);
          for (const each of item.outdated ? [] : subjectsOf(item)) rejected.add(each);
        } else if (action === "choose") {
          const question = queue.find(({ kind, outdated }) => kind === "question" && !outdated);
          // A choice that the brain has outgrown is refused, and changes nothing.
          if (question)
            await brain.engine
              .choose(question.id, pick % question.choices.length)
              .catch((error) => expect(error.constructor.name).toBe("Refusal"));
        } else if (action === "undo") {
          await brain.engine.undo("last");
          expected = notesOf(brain);
        }
        expect(notesOf(brain)).toEqual(expected);
        for (const path of Object.keys(own).filter(brain.has)) expect(bodyOf(brain.read(path))).toBe(bodyOf(own[path]));
      }
      if (!canUndoAll) return;
      expect((await brain.engine.undo("all")).filter(({ status }) => status !== "undone")).toEqual([]);
      expect(notesOf(brain)).toEqual(own);
    }),
    { seed: 1, numRuns: import.meta.env.MODE === "long" ? 300 : 20 },
  );
  expect(applied).toBeGreaterThan(10);
}, 900_000);
