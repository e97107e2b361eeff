// No method of the facade takes raw operations, so these go in by the door that the methods and the phases share.
import { expect, test } from "vitest";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { request } from "../../src/engine/queue/enqueue";
import type { Operation } from "../../src/review/proposal";
import { makeBrain, note, TODAY } from "../support/brain";

const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const SENTENCE = "The kiln cools for two days.";
const path = "kiln.md";
const evidence = { source: path, origin: "note", quote: SENTENCE, start: 0 } as const;

const claiming = (claim: object, operation: object = {}): Operation => ({
  op: "claims",
  path: "knowledge/cooling.md",
  type: "knowledge",
  title: "Cooling",
  consumer: "firing",
  date: TODAY,
  existing: false,
  claims: [{ text: SENTENCE, evidence, ...claim }],
  ...operation,
});
const moving = (fields: object): Operation => ({
  op: "transfer",
  path,
  to: "archive.md",
  passages: [SENTENCE],
  gap: "\n",
  opening: "",
  ...fields,
});

const WRITERS: Record<string, (text: string) => Operation> = {
  "a new file": (text) => ({ op: "create", path: "new.md", text }),
  "a replacement": (text) => ({ op: "replace", path, find: SENTENCE, text }),
  "an addition": (text) => ({ op: "append", path, text }),
  "a key's value": (value) => ({ op: "set", path, key: "owner", value, was: [] }),
  "a list's item": (text) => ({ op: "list", path, key: "tags", add: ["clay", text], remove: [] }),
  "a stamp": (date) => ({ op: "stamp", path, date }),
  "a supersession's reason": (why) => ({ op: "supersede", path, text: SENTENCE, why }),
  "an index line's title": (title) => ({ op: "enter", path: "index.md", note: path, title }),
  "an archive's opening": (opening) => moving({ opening }),
  "a pointer": (pointer) => moving({ pointer }),
  "a claim": (text) => claiming({ text }),
  "a claim's label": (label) => claiming({ label }),
  "a synthesis's statement": (supports) => claiming({ supports }),
  "a rule's reason": (why) => claiming({ feedback: { why, how: "Wait." } }),
  "a rule's use": (how) => claiming({ feedback: { why: "It cracks.", how } }),
  "an outside source's name": (source) => claiming({ evidence: { ...evidence, origin: "external", source } }),
  "a note's title": (title) => claiming({}, { title }),
  "a consumer": (consumer) => claiming({}, { consumer }),
  "an entry's tag": (tag) => claiming({}, { entry: { tags: [tag] } }),
  "an entry's namespace": (namespace) => claiming({}, { entry: { namespace } }),
};

function propose(operation: Operation) {
  const { root } = makeBrain({ [path]: note({ type: "note" }, SENTENCE) });
  const draft = { kind: "link" as const, title: "A change", reason: "", targets: [path], operations: [operation] };
  return request(new OpenBrain({ root }), () => draft);
}

test.each(Object.entries(WRITERS))("a secret in %s keeps the proposal out of the queue", async (_, writing) => {
  await expect(propose(writing(SECRET))).rejects.toThrow("It would write a secret");
  await expect(propose(writing("harmless"))).resolves.toMatchObject({ title: "A change" });
});

test("a value that only its key shows to be a secret is refused too", async () => {
  const operation: Operation = { op: "set", path, key: "password", value: "c0rrect-h0rse-77", was: [] };
  await expect(propose(operation)).rejects.toThrow("It would write a secret");
});
