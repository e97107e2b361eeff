import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TextIndex } from "../../src/search/text-index";
import { Vocabulary } from "../../src/search/vocabulary";

const doc = (key: string, title: string, body = "", more = {}) => ({ key, title, body, ...more });
const keys = (ranked: { key: string }[]) => ranked.map(({ key }) => key);
const DAY = 86_400_000;

const gutter = doc("gutter", "Fix the leaking gutter", "Rain drips onto the porch from a cracked joint.");
const house = [
  gutter,
  doc("leak", "Gutter leaks", "A cracked joint drips rain."),
  doc("porch", "Paint the porch", "Buy primer and two brushes."),
  doc("tax", "File taxes", "Collect receipts.", { tags: ["money"] }),
];

const TEMPLATE = "## Checklist\n- [ ] Warn the landlord beforehand\n- [ ] Photograph everything, archive invoices\n";
const templated = ["Boiler", "Window", "Carpet", "Fence", "Chimney"].map((title) => doc(title, title, TEMPLATE));

describe("similar", () => {
  const index = new TextIndex(house);

  it("ranks by shared terms, without the document itself or unrelated ones", () => {
    expect(keys(index.similar(gutter, 5))).toEqual(["leak", "porch"]);
  });

  it("gives the same with a vocabulary that another index and earlier queries have filled", () => {
    const vocabulary = new Vocabulary();
    new TextIndex(templated, vocabulary).search("hail porch", 5);
    const sharing = new TextIndex(house, vocabulary);
    const outsider = doc("new", "Gutter hail", "Warn the landlord of sleet on the porch.");
    for (const query of [gutter, outsider, outsider])
      expect(sharing.similar(query, 5)).toEqual(index.similar(query, 5));
    expect(sharing.search("landlord porch", 5)).toEqual(index.search("landlord porch", 5));
    expect(keys(sharing.similar(outsider, 5))).toContain("gutter");
  });

  it("filters before it limits", () => {
    expect(keys(index.similar(gutter, 1, (key) => key !== "leak"))).toEqual(["porch"]);
    expect(index.similar(gutter, 0)).toEqual([]);
  });

  it("scores an outside copy 1, and less when it has words the index never saw", () => {
    expect(index.similar({ ...gutter, key: "new" }, 1)).toEqual([{ key: "gutter", score: expect.closeTo(1, 5) }]);
    const longer = doc("new", gutter.title, `${gutter.body} Zebras juggle quinces near volcanoes.`);
    expect(index.similar(longer, 1)[0]?.score).toBeLessThan(0.9);
  });

  it("uses the text it is given, not the indexed text of that key", () => {
    expect(keys(index.similar(doc("gutter", "Tax receipts"), 5))).toEqual(["tax"]);
  });

  it("prefers the closer in time of two equal matches, and scores equal texts 1 years apart", () => {
    const timed = new TextIndex([
      doc("a", "Oil chain", "", { time: 0 }),
      doc("b", "Oil chain", "", { time: 900 * DAY }),
    ]);
    expect(keys(timed.similar(doc("q", "Oil hinge", "", { time: 899 * DAY }), 2))).toEqual(["b", "a"]);
    expect(keys(timed.similar(doc("q", "Oil hinge", "", { time: Number.NaN }), 2))).toEqual(["a", "b"]);
    expect(timed.similar(doc("a", "Oil chain", "", { time: 0 }), 1)[0]?.score).toBeCloseTo(1);
  });

  it("does not count a template, whatever its line endings", () => {
    const withTemplate = new TextIndex([...house, ...templated]);
    expect(withTemplate.similar(doc("Boiler", "Boiler", TEMPLATE), 5)).toEqual([]);
    expect(withTemplate.similar(doc("new", "Fence", TEMPLATE.replaceAll("\n", "\r\n")), 5)).toEqual([
      { key: "Fence", score: expect.closeTo(1, 5) },
    ]);
  });

  it("does not take many copies of one note for a template", () => {
    const copies = new TextIndex([..."abcdefgh"].map((key) => ({ ...gutter, key })));
    expect(keys(copies.similar(doc("new", "Other", gutter.body), 2))).toEqual(["a", "b"]);
  });

  it("tells different Chinese facts with shared Latin words from near-identical titles", () => {
    const fact = doc("a", "Redis Docker 容器每天凌晨自动备份数据");
    const title = doc("c", "修复登录页面的验证码错误");
    const chinese = new TextIndex([
      fact,
      doc("b", "Redis Docker 镜像升级以后内存占用太高"),
      title,
      doc("d", "修复登录页面验证码错误"),
    ]);
    expect(chinese.similar(fact, 1)[0]?.score).toBeLessThan(0.2);
    expect(chinese.similar(title, 1)[0]?.key).toBe("d");
    expect(chinese.similar(title, 1)[0]?.score).toBeGreaterThan(0.7);
  });

  it("finds a near copy among thousands that share its common words, looking at few of them", () => {
    const many = Array.from({ length: 3000 }, (_, n) => doc(`n${n}`, `Order part ${n}`, `Supplier quote ${n + 5000}`));
    const seen = new Set<string>();
    const found = new TextIndex(many).similar(doc("new", "Order part 2718", "Supplier quote"), 1, (key) =>
      seen.add(key).has(key),
    );
    expect(keys(found)).toEqual(["n2718"]);
    expect(seen.size).toBeLessThan(500);
  });

  it("is symmetric, within 0 to 1, and the same in any order of documents", () => {
    const text = fc
      .array(fc.constantFrom("oak", "elm", "ash", "the", "森林", "3.1", "\n"), { maxLength: 6 })
      .map((words) => words.join(" "));
    fc.assert(
      fc.property(fc.array(fc.tuple(text, text), { maxLength: 12 }), (texts) => {
        const documents = texts.map(([title, body], n) => doc(`k${n}`, title, body));
        const forward = new TextIndex(documents);
        const backward = new TextIndex(documents.toReversed());
        const results = new Map(documents.map((document) => [document.key, forward.similar(document, 20)]));
        for (const document of documents) {
          expect(backward.similar(document, 20)).toEqual(results.get(document.key));
          for (const { key, score } of results.get(document.key) ?? []) {
            expect(score > 0 && score <= 1).toBe(true);
            expect(results.get(key)).toContainEqual({ key: document.key, score: expect.closeTo(score, 5) });
          }
        }
      }),
      { seed: 1 },
    );
  });
});

describe("search", () => {
  it("puts the whole title first, then part of a title, then the body", () => {
    const index = new TextIndex([
      doc("body", "Garden", "compost ".repeat(300)),
      doc("part", "Build a compost bin", "Compost needs air. Turn the compost."),
      doc("whole", "Composting", "Layers of leaves."),
    ]);
    expect(keys(index.search("compost", 5))).toEqual(["whole", "part", "body"]);
    expect(keys(index.search("compost", 1, (key) => key !== "whole"))).toEqual(["part"]);
  });

  it("finds tags, Chinese words and template text", () => {
    const index = new TextIndex([
      ...house,
      ...templated,
      doc("zh", "周末计划", "给阳台的植物浇水"),
      doc("rent", "Rent", "Pay the landlord."),
    ]);
    expect(keys(index.search("money", 5))).toEqual(["tax"]);
    expect(keys(index.search("植物", 5))).toEqual(["zh"]);
    expect(keys(index.search("landlord", 3))).toEqual(["rent", "Boiler", "Carpet"]);
  });

  it("finds nothing for an empty or unknown query, or in an empty index", () => {
    for (const query of ["", "the", "zebra"]) expect(new TextIndex(house).search(query, 5)).toEqual([]);
    expect(new TextIndex([]).search("gutter", 5)).toEqual([]);
    expect(new TextIndex([]).similar(gutter, 5)).toEqual([]);
  });
});
