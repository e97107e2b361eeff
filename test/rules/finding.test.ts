import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { makeProject, thrice } from "./project";

const rulesFrom = (said: (string | string[])[], how = {}, files = {}) => {
  const project = makeProject(files);
  project.sessions(said, how);
  return project.titles();
};

describe("a repeat becomes a rule", () => {
  it.each([
    [
      "Never edit the generated client.",
      [
        "never edit the generated client",
        "Oh, and never edit the generated client!",
        "Trim the log. Never edit the generated client, please.",
      ],
    ],
    ["Use pnpm instead of npm.", ["use pnpm, not npm", "No. Use pnpm instead of npm.", "please use pnpm, not npm"]],
    ["Before you commit, regenerate the schema.", thrice("Before you commit, regenerate the schema")],
    ["Don't commit and push.", thrice("ok but don't commit and push")],
    [
      "Update the changelog whenever you change behaviour.",
      ["can you update the changelog?", "update the changelog", "please update the changelog too"],
    ],
    [
      "Add tests whenever you change behaviour or fix a bug.",
      [
        "can we add a unit test for the chute?",
        "add test data",
        "add some tests",
        "please add a test that covers empty sacks",
      ],
    ],
    [
      "When you create a release, create a signed release.",
      ["Looks fine, create a signed release", "Tag it and create a signed release", "Good work, make a signed release"],
    ],
    [
      "When you reply to outside reviewers, reply briefly.",
      ["Oil it", "Trim it", "Sort it"].map((each) => `${each}, then reply briefly to outside reviewers`),
    ],
    [
      "Run the smoke tests before you finish.",
      ["Oil it", "Trim it", "Sort it"].map((each) => `${each} and run the smoke tests`),
    ],
    ["Weights must be in grams.", thrice("weights must be in grams")],
    ["Prefer small modules over large ones.", thrice("I prefer small modules over large ones")],
    ["Regenerate the fixtures.", thrice("you forgot to regenerate the fixtures again")],
    ["Name branches with a ticket number.", thrice("name branches with a ticket number")],
    ["When you add a flag, document it in the manual.", thrice("When you add a flag, document it in the manual too")],
    ["Don't mock the clock; use a fake timer.", thrice("don't mock the clock; use a fake timer")],
    ["Never commit, tag or publish without asking.", thrice("never commit, tag or publish without asking")],
    ["Never push to main.", thrice("never push to main")],
    [
      "Run the tests before you commit.",
      [
        "Can you run the tests before you commit?",
        "I told you to run the tests before you commit",
        "remember to run the tests before you commit",
      ],
    ],
    [
      "Bump the version in `meta.json`.",
      [
        "Widen the chute, and bump the version in @meta.json",
        "Oil the gears and bump the version in @meta.json",
        "Good. Also bump the version in @meta.json",
      ],
    ],
    [
      "Schreibe Kommentare immer auf Deutsch.",
      [
        "Bitte schreibe Kommentare immer auf Deutsch.",
        "Gut, und schreibe Kommentare immer auf Deutsch",
        "schreibe Kommentare immer auf Deutsch!",
      ],
    ],
    [
      "Nunca uses rutas absolutas.",
      [
        "Nunca uses rutas absolutas.",
        "Arregla el molino, y nunca uses rutas absolutas",
        "por favor nunca uses rutas absolutas",
      ],
    ],
    [
      "提交之前先运行格式检查。",
      ["请提交之前先运行格式检查。", "修改磨坊页面，提交之前先运行格式检查", "提交之前先运行格式检查！"],
    ],
    ["コミットの前に必ずテストを実行してください。", thrice("コミットの前に必ずテストを実行してください。")],
    [
      "Kirjoita muutosloki suomen kielellä.",
      [
        "Korjaa mylly. Kirjoita muutosloki suomen kielellä.",
        "Lisää säkki. Kirjoita muutosloki suomen kielellä.",
        "Poista seula. Kirjoita muutosloki suomen kielellä.",
      ],
    ],
    [
      "Run `npm run lint` before you finish, and fix what fails.",
      ["npm run lint fails", "lint is failing again", "why is `npm run lint` red?"],
    ],
  ])("%s", async (rule, said) => {
    expect(await rulesFrom(said)).toEqual([`Rule: ${rule} (3 sessions)`]);
  });

  it("even within one day, where it is worded as a rule", async () => {
    expect(await rulesFrom(thrice("Always sign your commits"), { day: "2026-10-01" })).toHaveLength(1);
  });

  it("where Codex sessions open with the very same words", async () => {
    expect(await rulesFrom(thrice("Always sign your commits"), { agent: "codex", task: null })).toHaveLength(1);
  });

  it("once, in the person's words, where they both ask for a check and complain of it", async () => {
    const said = [...thrice("run the linter before you push"), ...thrice("lint is failing"), "lint fails"];
    expect(await rulesFrom(said)).toEqual(["Rule: Run the linter before you push. (7 sessions)"]);
  });

  it("keeps the detail that the person adds to a task", async () => {
    const plain = thrice("Looks fine, open a ticket");
    const detailed = [
      "Hm, open a ticket on the Granary board",
      "Leave it, and open a ticket on the Granary board",
      "Skip, open a ticket on the Granary board",
    ];
    expect(await rulesFrom([...plain, ...detailed])).toEqual([
      "Rule: When you open a ticket, open it on the Granary board. (3 sessions)",
    ]);
  });

  it.each([
    ["Don't reformat vendored files.", ["don't reformat vendored files", "No, don't reformat vendored files!"]],
    ["Don't squash shared branches.", ["please don't squash shared branches", "ugh, the squash broke my checkout"]],
    [
      "When you change something, take a snapshot first.",
      ["let's change it. take a snapshot first, is that slow?", "ok, change it - take a snapshot first"],
    ],
  ])("in two sessions, where it corrects the agent: %s", async (rule, said) => {
    expect(await rulesFrom(said)).toEqual([`Rule: ${rule} (2 sessions)`]);
  });

  it("with only the quotations that say it", async () => {
    const project = makeProject();
    const said = thrice("sort the imports first");
    project.sessions([...said, "fix the circular imports first"]);
    expect((await project.run())[0].evidence.map(({ quote }) => quote)).toEqual(said);
  });

  it("ranks by sessions, and lets ten wait", async () => {
    const project = makeProject();
    const things = "barley oats millet sorghum quinoa spelt buckwheat maize teff amaranth emmer einkorn".split(" ");
    for (const thing of things) project.sessions(thrice(`Never grind ${thing}`));
    project.session("never grind einkorn");
    const waiting = await project.run();
    expect(waiting).toHaveLength(10);
    expect(waiting[0].title).toBe("Rule: Never grind einkorn. (4 sessions)");
    expect(await project.run()).toHaveLength(10);
    await project.acceptAll();
    expect(await project.run()).toHaveLength(2);
  });
});

describe("no rule comes of", () => {
  const ORDER = "Always wrap errors with their cause";
  it.each([
    [
      "a go-ahead",
      Array(6).fill(["yes please, carry on", "looks good, commit and push", "try again", "thanks, that works"]),
    ],
    [
      "a task that keeps coming",
      Array(6).fill([
        "can you review the changes in the branch?",
        "Nice, deploy to staging",
        "fix the merge conflicts",
      ]),
    ],
    [
      "an outward act with no detail",
      ["Oil it", "Trim it", "Sort it"].map((each) => `${each} and open a ticket for Ann`),
    ],
    [
      "a detail that the task mostly lacks",
      [
        ...["Oil it", "Trim it", "Sort it"].map((each) => `${each} and open an urgent ticket`),
        ...Array(4).fill("open a ticket"),
      ],
    ],
    ["a prohibition in one session", ["don't squash shared branches", "the squash went well"]],
    ["a command that stands alone", Array(6).fill("create a support ticket")],
    [
      "a remark in passing",
      thrice(["never mind", "keep going until done", "no funciona", "try again without the index"]),
    ],
    ["like tasks", ["Good, and add the wheat page", "Good, and add the barley page", "Good, and add the oats page"]],
    ["a question", thrice("do we always wrap errors with their cause?")],
    ["a statement", thrice("the hopper always jams before noon")],
    ["an order for the moment", thrice("don't touch the sieve for now")],
    ["two sessions, however often", [thrice(ORDER), [ORDER]]],
    ["opposite orders", ["use tabs instead of spaces", "use spaces instead of tabs", "use tabs instead of spaces"]],
    ["an order that was taken back", [...thrice("always squash the commits"), "never squash the commits"]],
    ["a quotation", thrice(`what do you make of it?\n> ${ORDER}`)],
    ["a quotation in a line", thrice(`The reviewer wrote "Nice work overall. ${ORDER}. Thanks a lot"`)],
    ["a message that was passed on", thrice(`Here is what the bot sent:\n\n${ORDER}.`)],
    ["a block of code", thrice(`See\n\`\`\`\n${ORDER}\n\`\`\``)],
    ["a private span", thrice(`Go on. <private>${ORDER}.</private>`)],
    ["a secret", thrice("Always log in with password=Tr0ub4dor&3xQ9 before you push")],
    [
      "a template",
      ["sieve", "chute", "wheel"].map(
        (part) =>
          `Audit the ${part}. Always report each finding on a line of its own, worst first. Never propose a rewrite of a whole module or of its tests. Always end the report with a verdict of one word, in capital letters.`,
      ),
    ],
    ["a slash command", Array(6).fill("/tidy-imports everywhere")],
  ])("%s", async (_, said) => {
    expect(await rulesFrom(said)).toEqual([]);
  });

  it("the assistant's words, copied", async () => {
    expect(await rulesFrom(thrice(ORDER), { reply: `One option: ${ORDER}.` })).toEqual([]);
  });

  it("failures that sessions were opened to mend", async () => {
    expect(await rulesFrom(thrice("the build is broken"), { task: null })).toEqual([]);
  });

  it("one session and its forks", async () => {
    const project = makeProject();
    const id = project.session(ORDER);
    for (const fork of ["a", "b"])
      copyFileSync(join(project.folder, `${id}.jsonl`), join(project.folder, `${fork.repeat(8)}${id.slice(8)}.jsonl`));
    expect(await project.titles()).toEqual([]);
  });

  it("the words of a private file", async () => {
    const files = { "CLAUDE.local.md": "---\nprivate: true\n---\nBill the Hartwell account for overtime.\n" };
    expect(await rulesFrom(thrice("Always ask before you bill the Hartwell account for overtime"), {}, files)).toEqual(
      [],
    );
  });
});

describe("a rule is not written again", () => {
  it.each([
    ["AGENTS.md", "Prefer small commits. Always run the formatter before committing.\n"],
    ["CLAUDE.md", "\uFEFF## Git\r\n\r\n* **Before committing**, run `npm run format`\r\n"],
    [".claude/rules/git.md", "- Never commit without running the formatter.\n"],
    [".claude/CLAUDE.md", "## Before every commit\n\n```sh\nnpm run fmt\n```\n"],
    ["lib/AGENTS.md", "1. Run the formatter before you\n   commit\n"],
  ])("where %s has it", async (path, text) => {
    expect(await rulesFrom(thrice("run the formatter before you commit"), {}, { [path]: text })).toEqual([]);
  });

  it("where a file has the order, without the condition that code gives it", async () => {
    expect(await rulesFrom(thrice("add some tests"), {}, { "AGENTS.md": "- Add tests.\n" })).toEqual([]);
  });

  it.each([".github/copilot-instructions.md", "GEMINI.md", "AGENTS.md"])(
    "but is, for the agent that was told it and does not load %s",
    async (path) => {
      const line = "- Never edit the lock file.\n";
      const project = makeProject({ [path]: line, "CLAUDE.md": "# Mill\n" });
      project.sessions(thrice("never edit the lock file"));
      await project.acceptAll();
      expect([project.read("CLAUDE.md"), project.read(path)]).toEqual([`# Mill\n\n${line}`, line]);
    },
  );

  it("where a list of things not to do has it", async () => {
    const files = { "AGENTS.md": "## Don't\n\n- Edit the lock file\n" };
    expect(await rulesFrom(thrice("never edit the lock file"), {}, files)).toEqual([]);
  });

  it("but is, with a flag, where a file says the opposite", async () => {
    const project = makeProject({ "AGENTS.md": "- Always squash the commits.\n" });
    project.sessions(thrice("never squash the commits"));
    expect((await project.run())[0].flags).toEqual(["It contradicts “Always squash the commits.” in AGENTS.md."]);
  });

  it("but is, beside the line, where a file has one like it", async () => {
    const project = makeProject({ "AGENTS.md": "- Look at the lock file after each install.\n" });
    project.sessions(thrice("never squash the lock file"));
    expect((await project.run())[0].reason).toContain("AGENTS.md has a line like it: “Look at the lock file");
  });

  it.each([false, true])("once it is rejected, however often it is said (notebook lost: %s)", async (isLost) => {
    const project = makeProject();
    project.sessions(thrice("never edit the lock file"));
    await project.open().reject([(await project.run())[0].id]);
    if (isLost) project.remove(".sleep-cycle/local/notebook");
    project.sessions(thrice(isLost ? "Never edit the lock file!" : "please don't ever edit the lock file by hand"));
    expect(await project.titles()).toEqual([]);
  });

  it("once it was accepted and then deleted", async () => {
    const project = makeProject();
    project.sessions(thrice("never edit the lock file"));
    await project.acceptAll();
    project.write("AGENTS.md", "# Mill\n");
    expect(await project.titles()).toEqual([]);
  });
});
