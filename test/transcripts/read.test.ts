import { rmSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { discoverTranscripts } from "../../src/transcripts/discover";
import { readRecords } from "../../src/transcripts/input/records";
import { readConversation } from "../../src/transcripts/read";
import { renderConversation } from "../../src/transcripts/source";
import { folderOf, inEveryFormat, keys, read, said } from "./fixtures";

const exchanges = [
  ["Go", "窑 at 900 °C 🔥"],
  ["Go", "Done"],
] as const;
const SAID = exchanges.flatMap(([prompt, reply]) => [`user: ${prompt}`, `assistant: ${reply}`]);
const seeded = { seed: 20260302, numRuns: 40 };

describe.each(Object.entries(inEveryFormat(exchanges)))("%s", (format, text) => {
  test("is known by its content, and yields no tool output", async () => {
    expect((await read(text, "misnamed.log")).transcript.format).toBe(format);
    expect(await said(text)).toEqual(SAID);
  });

  test("reads the same with a BOM, CRLF or UTF-16", async () => {
    const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const wide = () => Buffer.from(windows, "utf16le");
    for (const variant of [windows, wide(), wide().swap16(), wide().subarray(2)]) {
      expect(await said(variant)).toEqual(SAID);
      expect(await keys(variant as string)).toEqual(await keys(text));
    }
  });

  test("reads a long file whose characters are split between pieces, in UTF-8 and UTF-16", async () => {
    for (const padding of ["", "a", "aa"]) {
      const words = `${padding}${"a".repeat(65_000)}${"語".repeat(30_000)}`;
      const long = (inEveryFormat([[words, "Done"]]) as Record<string, string>)[format] ?? "";
      for (const variant of [long, Buffer.from(long, "utf16le"), Buffer.from(`\ufeff${long}`, "utf16le").swap16()])
        expect((await said(variant))[0] === `user: ${words}`).toBe(true);
    }
  });

  test.skipIf(format === "markdown")("keeps its accents when one byte is damaged", async () => {
    const log = (inEveryFormat([["Café ~", "Done"]]) as Record<string, string>)[format] ?? "";
    const damaged = Buffer.from(log).map((byte) => (byte === "~".charCodeAt(0) ? 0xff : byte));
    expect(await said(damaged)).toEqual(["user: Café \ufffd", "assistant: Done"]);
  });

  test("drops terminal colour codes and NULs", async () => {
    const pasted = inEveryFormat([["\u001b[32mGo\u001b[0m\0", "Done"]]) as Record<string, string>;
    expect(await said(pasted[format] ?? "")).toEqual(["user: Go", "assistant: Done"]);
  });

  test("keeps its keys as it grows", async () => {
    const grown = inEveryFormat([...exchanges, ...exchanges]) as Record<string, string>;
    const all = await keys(grown[format] ?? "");
    expect(all.slice(0, 4)).toEqual(await keys(text));
    expect(new Set(all).size).toBe(8);
  });

  test.skipIf(format === "markdown")("counts damaged lines and reads the rest", async () => {
    const damaged = `half a line"}\n${text.replace("\n", '\n{"type":"user","message":"cut\n\n[1]\n\0\0')}{"type":`;
    expect([await said(damaged), (await read(damaged)).damagedLines]).toEqual([SAID, 4]);
  });

  test("survives any corruption, and renders each turn verbatim at its offset", async () => {
    const noise = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(...'"\\{}[],:\n', "null", "[]"));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(text.length), fc.nat(20), noise), { maxLength: 4 }), async (edits) => {
        const broken = edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text);
        for (const transcript of (await discoverTranscripts([folderOf({ "a.jsonl": broken })])).transcripts) {
          const conversation = await readConversation(transcript);
          const rendered = renderConversation(transcript, conversation);
          for (const [index, turn] of conversation.turns.entries()) {
            expect(rendered.text.startsWith(turn.text, rendered.turnOffsets[index])).toBe(true);
            if (format !== "markdown") expect(turn.text).not.toContain("BANANA");
          }
        }
      }),
      seeded,
    );
  });
});

test("pruned records equal parsed ones, however the text is cut into chunks", async () => {
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.json(), fc.integer(), fc.array(tie("value"), { maxLength: 3 }), tie("record")),
    record: fc.dictionary(fc.constantFrom("a", "b", "drop", 'd"}'), tie("value")),
  }));
  await fc.assert(
    fc.asyncProperty(record, fc.integer({ min: 1, max: 9 }), async (value, size) => {
      const text = JSON.stringify(value);
      const seen: unknown[] = [];
      const chunks = text.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      expect(await readRecords(chunks, new Set(["a", "b"]), (found) => seen.push(found))).toBe(0);
      expect(seen).toEqual([JSON.parse(text, (key, item) => (key.startsWith("d") ? 0 : item))]);
    }),
    { ...seeded, numRuns: 300 },
  );
});

test("stops when cancelled, and names a file that has gone", async () => {
  const { transcript } = await read(inEveryFormat(exchanges).codex);
  const controller = new AbortController();
  const reading = readConversation(transcript, controller.signal);
  controller.abort();
  await expect(reading).rejects.toMatchObject({ name: "AbortError" });
  rmSync(transcript.file);
  await expect(readConversation(transcript)).rejects.toThrow(`${transcript.file}: it does not exist`);
});
