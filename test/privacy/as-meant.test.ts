// A rule or a mark holds however it is spelt, and whichever commit is checked out.
import { describe, expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { commitAll, committedBrain } from "../unattended/support";
import { agentSees, config, MARK, move } from "./support";

const DAY = "Farm/2026-10-05.md";
const CONFIG = ".sleep-cycle/config.json";
const BODY = "- Decision: the lease on the walnut barn ends after the harvest.\n";
const sees = async (brain) => /walnut/.test(await agentSees(brain, "lease barn harvest"));
const setRules = (brain, rules: object) => brain.write(CONFIG, config(rules)[CONFIG]);

describe("another branch", () => {
  test.each<[string, (brain) => unknown]>([
    ["a private rule", (brain) => setRules(brain, { private: ["Farm/"] })],
    ["an exclusion", (brain) => setRules(brain, { exclude: ["Farm/"] })],
    ["a mark", (brain) => brain.write(DAY, `${BODY}#Private\n`)],
    ["a mark and a new name", (brain) => [brain.write(DAY, MARK + BODY), move(brain, DAY, "barn.md")]],
  ])("that lacks %s does not lift it", async (_, change) => {
    const brain = committedBrain({ [DAY]: BODY });
    brain.git(["branch", "earlier"]);
    change(brain);
    commitAll(brain);
    brain.git(["checkout", "-q", "earlier"]);
    expect(await sees(brain)).toBe(false);
  });

  test("does not keep what the owner has removed on this one", async () => {
    const brain = committedBrain({ [DAY]: MARK + BODY, ...config({ private: ["Farm/"] }) });
    brain.git(["checkout", "-qb", "side"]);
    brain.write(DAY, `${MARK + BODY}A private lane.\n`);
    setRules(brain, { private: ["Farm/", "Mill/"] });
    commitAll(brain);
    brain.git(["checkout", "-q", "-"]);
    brain.write(DAY, BODY);
    setRules(brain, {});
    expect(await sees(brain)).toBe(true);
  });
});

describe("a stash", () => {
  test.each<[string, (brain) => unknown]>([
    ["a mark", (brain) => brain.write(DAY, MARK + BODY)],
    ["a private span", (brain) => brain.write(DAY, BODY.replace("walnut", "<private>walnut</private>"))],
    ["a comment", (brain) => brain.write(DAY, `%%\n${BODY}%%\n`)],
    ["a rule that git does not track", (brain) => setRules(brain, { private: ["Farm/"] })],
    ["an ignore rule", (brain) => brain.write(".gitignore", "Farm/\n")],
    ["an ignore rule in a folder", (brain) => brain.write("Farm/.gitignore", "/2026-*\n")],
    ["Obsidian's filter", (brain) => brain.write(".obsidian/app.json", '{"userIgnoreFilters":["Farm/"]}')],
  ])("that holds %s does not lift it, until it is dropped", async (_, change) => {
    const brain = committedBrain({ [DAY]: BODY, "mill.md": "Flour.\n" });
    const stash = (...args) => brain.git(["-c", "user.name=a", "-c", "user.email=a@b", "stash", ...args]);
    change(brain);
    stash("-u");
    brain.write("mill.md", "Bran.\n");
    stash();
    expect(await sees(brain)).toBe(false);
    stash("clear");
    expect(await sees(brain)).toBe(true);
  });
});

test.each<[string, boolean]>([
  ...["**#private**", "_#private_", "==#private==", "(#private)", "#farm,#private/deeds", "<b>#private</b>"].map(
    (tag): [string, boolean] => [`${tag}\n`, false],
  ),
  ["---\ntags:\n  - farm\n  - #private\n---\n", false],
  ["---\r\ntags:\r\n- #private\r\n---\r\n", false],
  ["[a](#private) [[#private]] https://example.org/#private `(#private)` (#privateer) \\#private\n", true],
])("a note that starts with %j is shared: %s", async (start, isShared) => {
  expect(await sees(makeBrain({ [DAY]: start + BODY }))).toBe(isShared);
});

test.each([
  ["./Farm/", "Farm"],
  [".\\Farm\\Old\\", "Farm/Old"],
  ["ROOT/Farm", "Farm"],
  ["[Farm]/", "[Farm]"],
  ["./[Farm] (old)/", "[Farm] (old)"],
  ["#Farm/", "#Farm"],
  ["!Farm/", "!Farm"],
])("the rule %s covers the folder %s", async (rule, folder) => {
  for (const key of ["private", "exclude"]) {
    const brain = makeBrain({ [`${folder}/barn.md`]: BODY, "Mill/barn.md": "The barn has a slate roof.\n" });
    setRules(brain, { [key]: [rule.replace("ROOT", brain.root)] });
    expect([await sees(brain), /slate/.test(await agentSees(brain, "barn"))]).toEqual([false, true]);
  }
});
