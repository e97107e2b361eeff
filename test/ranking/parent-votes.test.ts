import { describe, expect, it } from "vitest";
import { rankParents } from "../../src/search/parent-votes";
import { TextIndex } from "../../src/search/text-index";

const titles = {
  kitchen: "Renovate downstairs",
  tiles: "Order kitchen tiles",
  grout: "Grout kitchen tiles",
  seal: "Seal kitchen tiles",
  trip: "Norway holiday",
  ferry: "Order ferry tickets",
};
const index = new TextIndex(Object.entries(titles).map(([key, title]) => ({ key, title, body: "" })));
const parents: Record<string, string> = { tiles: "kitchen", grout: "kitchen", seal: "kitchen", ferry: "trip" };
const isEpic = (key: string) => key === "kitchen" || key === "trip";
const rank = (title: string, links = parents, mayBeParent = isEpic, key = "new") =>
  rankParents(index, { key, title, body: "" }, (child) => links[child], mayBeParent);

describe("rankParents", () => {
  it("chooses the parent of the most similar tasks, and names the voters", () => {
    const [first, second] = rank("Order spare kitchen tiles");
    expect(first).toMatchObject({ key: "kitchen", voters: ["tiles", "grout", "seal"], clear: true });
    expect(second).toMatchObject({ key: "trip", voters: ["ferry"], clear: false });
    expect((first?.score ?? 0) + (second?.score ?? 0)).toBeCloseTo(1);
  });

  it("counts a parent's own similarity, but one voter is not clear", () => {
    expect(rank("Pack for Norway")).toMatchObject([{ key: "trip", score: 1, voters: ["trip"], clear: false }]);
  });

  it("is not clear on faint votes, however unanimous", () => {
    expect(rank("Read a novel about kitchen ghosts haunting Lisbon")).toMatchObject([
      { key: "kitchen", score: 1, clear: false },
    ]);
  });

  it("gives a low share where the similar tasks have no parent", () => {
    expect(rank("Grout kitchen tiles", { seal: "kitchen" })[0]?.score).toBeLessThan(0.3);
  });

  it("offers only allowed parents", () => {
    expect(rank("Order kitchen tiles", parents, (key) => key === "trip").map(({ key }) => key)).toEqual(["trip"]);
  });

  it("never offers the task or its descendants, and survives a cycle of parents", () => {
    const links = { grout: "tiles", seal: "grout", ferry: "trip", trip: "ferry" };
    expect(rank(titles.tiles, links, () => true, "tiles").map(({ key }) => key)).toEqual(["ferry", "trip"]);
  });
});
