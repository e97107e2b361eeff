// Every exclusion that the owner has made elsewhere holds here too.
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { brainAt, makeBrain } from "../support/brain";
import { agentSees, config, wouldSend } from "./support";

const HIDDEN = "Decision: the quince press is sold to a neighbour.";
const OPEN = "Decision: the cider press is oiled before each season.";
const DAYS = { "farm/Cellar/2026-10-05.md": `- ${HIDDEN}\n`, "farm/2026-10-06.md": `- ${OPEN}\n` };

async function expectOnlyOpen(brain) {
  const seen = [await wouldSend(brain), await agentSees(brain, "press quince")];
  await brain.engine.run({ only: ["consolidate"] });
  seen.push(JSON.stringify(await brain.engine.queue()));
  for (const each of seen) {
    expect(each).toMatch(/cider/);
    expect(each).not.toMatch(/quince/i);
  }
}

test.each<[string, Record<string, string>]>([
  ["a .gitignore above", { ".gitignore": "/farm/Cellar\n" }],
  ["info/exclude", { ".git/info/exclude": "Cellar/\n" }],
  ["the user's ignore file", { "xdg/git/ignore": "*-05.md\n" }],
  ["the private setting of a brain above", config({ private: ["/farm/Cellar/"] })],
  ["the exclude setting of a brain above", config({ exclude: ["farm/Cellar/"] })],
  ["a vault above", { ".obsidian/app.json": '{"userIgnoreFilters":["farm/cellar/"]}' }],
  ["Obsidian's patterns", { "farm/.obsidian/app.json": '{"userIgnoreFilters":["/\\\\d-05\\\\.md$/"]}' }],
  [
    "Logseq's :hidden",
    { "farm/logseq/config.edn": '{;; :hidden ["/2026"]\n :hidden ["/x" ; old\n "/Cellar"] :a ["2"]}' },
  ],
  [
    "a private Dendron vault",
    { "farm/dendron.yml": "workspace:\n  vaults:\n    - fsPath: Cellar\n      visibility: private\n    - fsPath: .\n" },
  ],
])("%s", async (_, files) => {
  const top = makeBrain(DAYS);
  top.git(["init", "-q"]);
  for (const [path, text] of Object.entries(files)) top.write(path, text);
  vi.stubEnv("XDG_CONFIG_HOME", join(top.root, "xdg"));
  onTestFinished(() => void vi.unstubAllEnvs());
  await expectOnlyOpen(brainAt(join(top.root, "farm")));
});

test("a brain that its project ignores as a whole is still read", async () => {
  const top = makeBrain({ ...DAYS, ".gitignore": "farm/\n" });
  top.git(["init", "-q"]);
  expect(await wouldSend(brainAt(join(top.root, "farm")))).toMatch(/cider/);
});

test.each([
  ["memory/2026-10-05.md", false],
  ["memory/*-05.md", false],
  ["memory/", true],
  ["memory/*.md", true],
  ["memory/2026-*.md", true],
  ["*", true],
])("in OpenClaw's workspace, with the git rule %s, the log is read: %s", async (rule, isRead) => {
  const brain = makeBrain({
    "SOUL.md": "Be kind.\n",
    "MEMORY.md": "# Memory\n",
    "memory/2026-10-05.md": `- ${HIDDEN}\n`,
    "memory/2026-10-06.md": `- ${OPEN}\n`,
    "memory/wages.md": "The picker is paid in perry.\n",
    ".gitignore": `${rule}\nMEMORY.md\n${isRead ? "" : "wages.md"}\n`,
  });
  const found = JSON.stringify(await brain.engine.recall("press perry"));
  expect([/cider/.test(found), /quince/.test(found), /perry/.test(found)]).toEqual([true, isRead, isRead]);
});

test("each Dendron vault keeps the knowledge that is made from it", async () => {
  const brain = makeBrain({
    "dendron.yml": "workspace:\n  vaults:\n    - fsPath: work\n    - fsPath: home\n",
    "work/daily.journal.2026.10.05.md": `- ${OPEN}\n`,
    "home/daily.journal.2026.10.06.md": `- ${HIDDEN}\n`,
  });
  await brain.engine.run({ only: ["consolidate"] });
  const written = (await brain.engine.accept("all")).map(({ files: [path] }) => [
    path.split("/")[0],
    /quince/.test(brain.read(path)),
  ]);
  expect(Object.fromEntries(written)).toEqual({ work: false, home: true });
});

test.each([
  "---\ntags: [farm, Private]\n---\n",
  "#private/money\n\n",
  "private:: true\n\n",
  "---\ntitle: Monday\n---\n[private:: true]\n\n",
  "+++\nprivate = true\n+++\n",
  '+++\ntags = ["private"]\n+++\n',
  "---\nprivate :\u00a0 True\n---\n",
  "---\nprivate:true\n---\n",
  "---\nmetadata:\n  private: yes\n---\n",
  "- private:: true\n",
])("a note that opens with %j is private", async (mark) => {
  await expectOnlyOpen(makeBrain({ "2026-10-05.md": `${mark}- ${HIDDEN}\n`, "2026-10-06.md": `- ${OPEN}\n` }));
});

test.each([
  `- %% ${HIDDEN} %% ${OPEN}`,
  `# Monday <!-- quince -->\n\n- ${OPEN} <!-- [[Quince]] #quince -->`,
  `- ${OPEN}\n\n%%\n\n- ${HIDDEN}`,
  `<PRIVATE>a <private>b</private>\n\n- ${HIDDEN}\n</private>\n\n- ${OPEN}`,
  `- Sales\n  private:: true\n\t- ${HIDDEN}\n- ${OPEN}`,
  `---\ntitle: Monday %% quince %%\n---\n- ${OPEN}`,
  `Write \`<!--\` or \`<private>\` to hide a line.\n\n- ${OPEN}\n\n[//]: # (quince)`,
])("what is hidden in %j is neither sent, found nor promoted", async (text) => {
  const brain = makeBrain({ "2026-10-05.md": `${text}\n` });
  expect(JSON.parse(await agentSees(brain, "quince"))[0].total).toBe(0);
  await expectOnlyOpen(brain);
});

test("a merge keeps a comment, and keeps it hidden", async () => {
  const comment = `<!--\n\n${OPEN}\n\n${HIDDEN}\n\n-->`;
  const brain = makeBrain({
    "knowledge/press.md": `# Press\n\n${OPEN}\n`,
    "knowledge/press copy.md": `# Press copy\n\n${OPEN}\n\n${comment}\n`,
  });
  await brain.engine.run({ only: ["prune"] });
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
  expect(brain.read("knowledge/press.md")).toContain(comment);
});
