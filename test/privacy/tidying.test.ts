// Tidying never makes public what was private, hidden or out of git.
import { expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { commit } from "../support/life";
import { tidy } from "../tidy/support";
import { agentSees } from "./support";

const conflict = (ours: string, theirs: string) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> laptop\n`;
const BODY = "The walnut barn is to be sold.\n";

test.each([
  ["private: false", "private: true"],
  ["private: yes", "private: no"],
  ["visibility: public", "visibility: private"],
])("of %s and %s, the stricter stays", async (ours, theirs) => {
  const brain = makeBrain({ "barn.md": `---\n${conflict(ours, theirs)}---\n${BODY}` });
  await tidy(brain);
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
  expect(await agentSees(brain, "barn")).not.toMatch(/walnut/);
});

test("a conflict is left alone where one side shows what the other hides", async () => {
  const brain = makeBrain({ "barn.md": `# Barn\n\n${conflict(BODY.trim(), `%% ${BODY.trim()} %%`)}` });
  expect(await tidy(brain)).toEqual([]);
});

test.each([
  ["gate password: Tulp3n!zwiebel", false],
  ["The gate sticks in winter.", true],
])("a folded line %j from an untracked copy is committed: %s", async (line, isCommitted) => {
  const page = `${BODY}\nshed password: Kn0wn!already\n`;
  const brain = makeBrain({ "barn.md": page }, { automation: { commit: true } });
  commit(brain);
  brain.write("barn (conflicted copy 2026-05-02).md", `${page}\n${line}\n`);
  await tidy(brain);
  await brain.engine.accept("all");
  expect(brain.read("barn.md")).toContain(line);
  expect(brain.git(["log", "-p"]).includes(line)).toBe(isCommitted);
});

test("a page that is withheld for one filed line is named, and shared again once the line has moved", async () => {
  const filed = `- About the lease:\n  - ${BODY.trim()} — Source: [[2026-05-02]]\n`;
  const page = "# Farm\n\n- The meadow floods in spring.\n";
  const day = `#private\n\n- About the lease:\n  - ${BODY}`;
  const notices: string[] = [];
  const brain = makeBrain(
    { "daily/2026-05-02.md": day, "farm.md": page + filed },
    { onNotice: (each) => notices.push(each) },
  );
  await tidy(brain);
  expect(notices).toEqual([expect.stringMatching(/for a line whose source is not shared: farm.md/)]);
  expect(await brain.engine.accept("all")).toMatchObject([{ status: "accepted" }]);
  expect(brain.read("farm.md")).toBe(page);
  expect(brain.read("knowledge/private-lines-of-farm.md")).toContain(filed);
  const seen = await agentSees(brain, "farm barn");
  expect(seen).toMatch(/floods/);
  expect(seen).not.toMatch(/walnut|lease/);
});
