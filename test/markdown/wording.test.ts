import { expect, test } from "vitest";
import { bodyWording, findQuotation, wording } from "../../src/markdown";

test.each([
  ["* a *light* and __bold__ word\n  + below", "- a _light_ and **bold** word\n  - below"],
  ["> one line\n> and the next", "> one line and the next"],
  ["Tides\n=====\n\n***\n1) ebb\n1) flow", "# Tides\n\n---\n\n1. ebb\n2. flow"],
  ["a|b\n-|:-:\n1|2", "| a   |  b  |\n| --- | :-: |\n| 1   |  2  |"],
  ["2 * 3 in snake_case", "2 \\* 3 in snake_case"],
  ["see [it](../a/b.md)", "see [it](../../c/b.md)"],
  ["~~~js\nlet a = {b:'c'}\n~~~\n* [X] done", '```js\nlet a = { b: "c" };\n```\n\n- [x] done'],
])("%j says the same when it is formatted", (before, after) => {
  expect(bodyWording(after)).toBe(bodyWording(before));
});

test.each([
  ["-5 degrees", "5 degrees"],
  ["2*3 metres", "23 metres"],
  ["a > b", "a b"],
  ["now here", "nowhere"],
  ["~~sail~~", "sail"],
  ["- [ ] sail", "- [x] sail"],
])("%j does not say %j", (one, other) => {
  expect(wording(one)).not.toBe(wording(other));
});

test("a reformatted quotation is found in the source's own spelling", () => {
  const text = "Ahoy.\n\n> **Never** sail\n> _alone_\n";
  expect(text.slice(...findQuotation(text, "__Never__ sail *alone*"))).toBe("**Never** sail\n> _alone_");
});
