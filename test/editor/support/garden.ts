// A brain whose queue the tests fill themselves, so that they do not depend on what the phases find.
import { openEngine } from "../../../src/engine";
import { BRAIN } from "../host/brain";
import { scratchFolder } from "./editor";
import { writeFiles } from "./files";

export const DAY = "daily/20200401-daily.md";
export const OTHER_DAY = "daily/20200402-daily.md";
export const SESSION = "96a03f98-5720-45bc-a83d-ef8bc196d051";
export const SAID = "We keep the pump running through the winter.";
export const CROPS = ["Beans", "Carrots", "Garlic", "Kale", "Leeks", "Onions", "Peas", "Radishes", "Squash"];
export const FROST = "The last frost here comes in the second week of May.";
export const HOSTILE =
  "Slugs avoid [copper](command:sleepCycle.undo) tape ![x](https://example.invalid/x.png) $(zap) <b>always</b>.";

export const fact = (crop: string) => `${crop} grow best in the bed by the south wall.`;

export function transcriptFiles(folder = "") {
  const record = (type: string, content: string, uuid: string, parentUuid: string | null) =>
    JSON.stringify({
      type,
      uuid,
      parentUuid,
      sessionId: SESSION,
      timestamp: "2020-04-03T12:00:00Z",
      message: { role: type, content },
    });
  const lines = [
    record("user", "What about the pond in January?", "a", null),
    record("assistant", "Should the pump stop?", "b", "a"),
    record("user", `Never. ${SAID}`, "c", "b"),
  ];
  return { [`${folder}${SESSION}.jsonl`]: `${lines.join("\n")}\n` };
}

export function garden(files: Record<string, string> = {}, transcriptFolders: string[] = []) {
  const daily = (title: string, lines: string[]) => `---\ntitle: ${title}\ntype: daily\n---\n\n${lines.join("\n\n")}\n`;
  const root = writeFiles(scratchFolder(), {
    ...BRAIN,
    [DAY]: daily("1 April", CROPS.map(fact)),
    [OTHER_DAY]: daily("2 April", ["A quiet day with nothing sown.", FROST, HOSTILE]),
    ...files,
  });
  const engine = () => openEngine({ root, transcriptFolders });
  const propose = (title: string, ...claims: [source: string, quote: string][]) =>
    engine().propose({
      title,
      consumer: "garden",
      claims: claims.map(([source, quote]) => ({ source, quote, text: quote })),
    });
  return { root, engine, propose };
}
