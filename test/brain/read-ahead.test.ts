import { expect, test } from "vitest";
import { readNoteFile } from "../../src/base/text";
import { readEach } from "../../src/brain/read-ahead";
import { scratchFolder } from "../support/brain";

test("thousands of files read as each does alone, whatever their size and encoding", () => {
  const contents = [
    (at) => `# Note ${at}\n`,
    (at) => `\uFEFFcafé 語 😀 ${at}\r\n`,
    (at) => Buffer.from(`caf\xe9 ${at}`, "latin1"),
    (at) => Buffer.from(`\uFEFFwide ${at}`, "utf16le"),
    () => "",
  ];
  const sized = { 20: 32 * 1024 - 1, 21: 32 * 1024, 22: 32 * 1024 + 1, 23: 300_000 };
  const paths = Array.from({ length: 3000 }, (_, at) => `n ${at} é.md`);
  const files = paths.map((path, at) => [path, sized[at] ? "x".repeat(sized[at]) : contents[at % 5](at)]);
  const root = scratchFolder(Object.fromEntries(files.toSpliced(30, 1)));
  const read = [];
  readEach(root, paths, (path, file) => {
    // Lets the second thread get ahead. The result must be the same whether or not it does.
    if (read.length === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    read.push([path, file]);
  });
  expect(read).toEqual(paths.map((path) => [path, readNoteFile(`${root}/${path}`)]));
  expect(read[30][1]).toBeUndefined();
  expect(read[22][1].text).toHaveLength(sized[22]);
});
