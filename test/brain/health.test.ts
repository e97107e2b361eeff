import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { daily, makeBrain, note, scratchFolder, task } from "../support/brain";

const found = async (files, metric, options = {}) =>
  (await makeBrain(files, options).engine.health()).findings[metric].map(({ path, detail }) =>
    metric === "broken_links" ? detail : path,
  );
const epic = (id, fields = {}) => task(id, `Epic ${id}`, { type: "epic", ...fields });

describe("metrics", () => {
  test("flat tasks are open, with neither a parent that resolves nor children", async () => {
    const files = {
      ...task("flat", "Flat"),
      ...task("lost", "Lost", { parent: "nowhere" }),
      ...task("top", "Top"),
      ...task("under", "Under", { parent: "top" }),
      ...task("lister", "Lister", { children: ["listed"] }),
      ...task("listed", "Listed"),
      ...task("shut", "Shut", { status: "Completed" }),
      "notes/list.md": "- [ ] a checkbox is no task\n",
    };
    expect(await found(files, "flat_tasks")).toEqual(["tasks/flat.md", "tasks/lost.md"]);
  });

  test("an epic is connected by an ancestor project, a project value or a contribution beneath it", async () => {
    const files = {
      "projects/p.md": note({ goals: ["g"] }),
      "projects/aimless.md": note({ goals: [] }),
      "goals/g.md": "# Goal\n",
      ...epic("a", { parent: "p" }),
      ...epic("b", { parent: "a" }),
      ...epic("c", { project: "anything" }),
      ...epic("d"),
      ...task("t", "Contributes", { parent: "d", contributes_to: "[{to: g, weight: certain}]" }),
      ...epic("alone"),
      ...task("direct", "Direct", { parent: "[[p]]" }),
    };
    expect(await found(files, "disconnected_epics")).toEqual(["tasks/alone.md"]);
    expect(await found(files, "projects_without_goal_linkage")).toEqual(["projects/aimless.md"]);
    expect(await found(files, "wrong_parent_count")).toEqual(["tasks/direct.md"]);
  });

  test("orphans leave out dailies, templates, indexes and closed tasks", async () => {
    const files = {
      "alone.md": "Only [[alone]] and [[unwritten]].\n",
      "a.md": "[b](b.md)\n",
      "b.md": "",
      "README.md": "Hello\n",
      "templates/day.md": "[[{{yesterday}}]]\n",
      "2026-03-02.md": "A day\n",
      ...task("shut", "Shut", { status: "cancelled" }),
    };
    expect(await found(files, "orphan_count")).toEqual(["alone.md"]);
  });

  test("stale means in progress and unmodified for 7 days; `active` is only open", async () => {
    const files = {
      ...task("six", "Six", { status: "in_progress", modified: "2026-12-19" }),
      ...task("seven", "Seven", { status: "In Progress", modified: "18 December 2026" }),
      ...task("active", "Active", { status: "active", modified: "2026-01-01" }),
    };
    expect(await found(files, "stale_count")).toEqual(["tasks/seven.md"]);
  });

  test("dates fall back on git, and last on the file", async () => {
    const brain = makeBrain(task("committed", "Committed", { status: "in_progress" }));
    brain.git(["init"]);
    brain.git(["add", "."]);
    brain.git(["commit", "-m", "old", "--date=2026-01-05T12:00:00"]);
    brain.write("tasks/loose.md", note({ status: "doing" }));
    utimesSync(join(brain.root, "tasks/loose.md"), new Date("2026-02-06T12:00"), new Date("2026-02-06T12:00"));
    const { stale_count } = (await brain.engine.health()).findings;
    expect(stale_count.map(({ detail }) => detail)).toEqual(["unchanged since 2026-01-05", "unchanged, date unknown"]);
  });

  test("each loop of parents counts once", async () => {
    const files = {
      ...task("a", "A", { parent: "b" }),
      ...task("b", "B", { parent: "a" }),
      ...task("c", "C", { parent: "a" }),
      ...task("self", "Self", { parent: "self" }),
    };
    expect(await found(files, "parent_cycles")).toEqual(["tasks/a.md", "tasks/self.md"]);
  });

  test("what is normal for a brain is counted and not scored", async () => {
    const vault = {
      ".obsidian/app.json": "{}",
      "a.md": "[[b]] [[Wanted]] [[t]]",
      "b.md": "Text",
      ...task("t", "Flat"),
    };
    expect((await makeBrain(vault).engine.health()).figures).toMatchObject({
      score: 100,
      flat_tasks: 1,
      broken_links: 1,
    });
    const strict = { ...vault, ...epic("e", { project: "b" }), ...daily("2026-03-02", "Day") };
    expect((await makeBrain(strict).engine.health()).figures.score).toBe(50);
  });
});

describe("links", () => {
  test("resolve by path, name, id, permalink, alias, title and slug", async () => {
    const target = note({ id: "0123", permalink: "perma", aliases: ["Other name"], title: "The Kiln Log" });
    const links =
      "[[sub/My File]] [[my file|label]] [[My File#Heading]] ![[My File#^b]] [[0123]] [[perma]] [[other name]] [[The Kiln Log]] [[the-kiln-log]]";
    const markdown =
      "[a](sub/My%20File.md#x) [b](</sub/My File.md>) [c](pic.png) ![d](gone.png) [e](https://example.invalid/x.md) [f](#top)";
    const files = {
      "sub/My File.md": target,
      "pic.png": "",
      "a.md": `${links}\n${markdown}\n| [[My File\\|x]] |\n[[123]] [g](sub/gone.md)`,
    };
    expect(await found(files, "broken_links")).toEqual(["123", "sub/gone.md"]);
  });

  test("in code are not links", async () => {
    const body =
      "`[[a]]` ``x ` [[b]]``\n\n```\n[[c]]\n```\n\n    [[d]]\n\n- item\n  ~~~\n  [[e]]\n  ~~~\n\n    - [[nested]]\n\nA stray ` and [[real]]";
    expect(await found({ "a.md": body }, "broken_links")).toEqual(["nested", "real"]);
  });

  test("match across Unicode forms", async () => {
    expect(await found({ [`${"Café 🔥".normalize("NFD")}.md`]: "", "a.md": "[[café 🔥]]" }, "broken_links")).toEqual(
      [],
    );
  });
});

describe("files", () => {
  test(".gitignore, hidden folders and `exclude` keep notes out", async () => {
    const files = {
      ".gitignore": "drafts/\n*.tmp.md\n",
      "sub/.gitignore": "!keep.tmp.md\nlocal.md\n",
      ...Object.fromEntries(
        ["drafts/a", "b.tmp", "sub/keep.tmp", "sub/local", "local", ".trash/c", "node_modules/d", "old/e"].map(
          (name) => [`${name}.md`, ""],
        ),
      ),
    };
    expect(await found(files, "orphan_count", { settings: { exclude: ["old/"] } })).toEqual([
      "local.md",
      "sub/keep.tmp.md",
    ]);
  });

  const clean = "---\ntitle: Café\nstatus: done\ntags: [a, b]\nparent: top\n---\nCafé “notes”\n";
  test.each([
    ["a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["Latin-1", Buffer.from(clean.replace(/[“”]/g, '"'), "latin1")],
    ["no final newline", clean.slice(0, clean.lastIndexOf("---") + 3)],
    ["a blank line above the frontmatter", `\n${clean}`],
    ["capitalised keys and words", clean.replace("status: done", "Status: Done")],
    ["an unquoted wikilink", clean.replace("parent: top", "parent: [[top]]")],
    ["tags as a string", clean.replace("[a, b]", "a, b")],
  ])("a note with %s reads like a clean one", async (_name, content) => {
    const { engine } = makeBrain({ "tasks/x.md": content, ...task("top", "Top"), "a.md": "[[Café]]" });
    expect(await engine.health()).toMatchObject({
      problems: [],
      figures: { flat_tasks: 0, broken_links: 0, orphan_count: 0, score: 100 },
    });
  });

  const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join("\n");
  test.each(
    [
      ["---\ntitle: x\nassignee: @sam\n---\n", 'the value of "assignee" needs quotes (line 3)'],
      ["---\ntitle: x\n\nBody", "not closed"],
      ["---js\n{ a: require('fs').writeFileSync('ran', '') }\n---\n", "neither read nor run"],
      [`---\nk0: &k0 x\n${bomb}\n---\n`, "expands to more than"],
      [`---\na: ${"[".repeat(9000)}${"]".repeat(9000)}\n---\n`, "Invalid YAML"],
      ["---\ncreated: 03/04/2026\n---\n", "ambiguous"],
      ["<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge-conflict"],
      ["---\rtitle: x\r---\rBody", "bare CR"],
      [Buffer.from([0x89, 0, 0, 0, 1]), "binary"],
      ["x".repeat(10_000_001), "10 MB"],
    ].map(([content, cause]) => ({ content, cause })),
  )("a bad file is named with its cause: $cause", async ({ content, cause }) => {
    const { problems, figures } = await makeBrain({ "bad.md": content, "good.md": "Fine" }).engine.health();
    expect(problems).toEqual([{ path: "bad.md", message: expect.stringContaining(cause) }]);
    expect(figures.notes).toBe(2);
  });

  test("invalid YAML is read as far as it can be", async () => {
    const files = {
      "tasks/x.md": '---\ntitle: Fix: it\ndescription: "abc "def" ghi"\nparent: top\n---\n',
      ...task("top", "Top"),
      "a.md": "[[Fix: it]]",
    };
    expect((await makeBrain(files).engine.health()).figures).toMatchObject({ flat_tasks: 0, broken_links: 0 });
  });

  test.skipIf(process.platform === "win32")("symbolic links neither loop nor lead out", async () => {
    const brain = makeBrain({ "a/note.md": "x" });
    symlinkSync("..", join(brain.root, "a/up"));
    symlinkSync("loop.md", join(brain.root, "loop.md"));
    symlinkSync(scratchFolder({ "secret.md": "x" }), join(brain.root, "out"));
    const { figures, problems } = await brain.engine.health();
    expect(figures.notes).toBe(1);
    expect(problems.map(({ path }) => path)).toEqual(["loop.md", "out"]);
  });
});
