import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { terms } from "../../src/search/terms";
import { NumberList } from "../../src/search/typed-arrays";
import { Vocabulary } from "../../src/search/vocabulary";

describe("terms", () => {
  it.each([
    ["The kettles are leaking", "kettle leaks"],
    ["Café Zürich", "cafe zurich"],
    ["résumé".normalize("NFD"), "résumé"],
    ["Straße Łódź", "STRASSE lodz"],
    ["ＡＢＣ ﬁle ｶﾞｽ", "abc file ガス"],
    ["ΟΔΟΣ Ёлка", "οδός елка"],
    ["Mara’s bike doesn't brake", "Mara bike brake"],
    ["max_retry_count", "maxRetryCount"],
    ["garden.shed.roof", "garden shed roof"],
    ["v3.1.", "3.1"],
    ["C++17", "C++ 17"],
    ["APIs", "API"],
    ["soft\u00adware", "software"],
    ["**oven**—tray 🎉 (rack)", "oven tray rack"],
  ])("reads %s as %s", (written, plain) => {
    expect(terms(written)).toEqual(terms(plain));
    expect(terms(written)).not.toEqual([]);
  });

  it.each([
    ["Learn C", "Learn C++"],
    ["Learn C#", "Learn C"],
    ["学习C++语言", "学习C语言"],
    ["Backport to 3.1", "Backport to 3.2"],
    ["Backport to 3.1", "Backport to 1.3"],
    ["かき", "かぎ"],
    ["काम", "कम"],
  ])("tells %s from %s", (one, other) => {
    expect(terms(one).sort()).not.toEqual(terms(other).sort());
  });

  it("gives an identifier's parts and the whole", () => {
    expect(terms("loadXMLChart")).toEqual(["load", "xml", "chart", "loadxmlchart"]);
  });

  it("pairs the characters of scripts without spaces, never across punctuation", () => {
    expect(terms("更新Redis配置，猫。𠮷野家")).toEqual(["更新", "redi", "配置", "猫", "𠮷野", "野家"]);
    expect(terms("コーヒー")).toEqual(["コー", "ーヒ", "ヒー"]);
    expect(terms("แมว")).toEqual(["แม", "มว"]);
  });

  it("skips encoded data", () => {
    expect(terms(`logo ${"aB3".repeat(100_000)} end`)).toEqual(["logo", "end"]);
  });

  it("reads a word under a pile of marks", () => {
    expect(terms(`oak${"\u0301\u0323".repeat(500_000)}`)).toEqual(["oak"]);
  });

  it("gives the same non-empty terms for any text in either Unicode form", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), (text) => {
        expect(terms(text.normalize("NFD"))).toEqual(terms(text.normalize("NFC")));
        expect(terms(text)).not.toContain("");
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

it("numbers the very terms of a text, though the vocabulary reads it in chunks", () => {
  const unit = fc.constantFrom(..."abZ19_.'+#-[]/,: \né’漢");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
      const found = new NumberList();
      new Vocabulary().read(text, found);
      const distinct = [...new Set(terms(text))];
      expect([...found.items.subarray(0, found.length)]).toEqual(terms(text).map((term) => distinct.indexOf(term)));
    }),
    { numRuns: 2000 },
  );
});
