// A person's chats with an assistant about their own life, as transcripts and as notes.

import { describe, expect, test } from "vitest";
import { makeBrain } from "../support/brain";
import { claim, reader, sent, session, sourcesIn, textsIn, withTranscripts } from "./reader";

const ASKED = "What should I plant on a north balcony? Note: I adopted a cat called Miso last week.";
const PLANTS = ["Ferns", "Hostas", "Begonias", "Fuchsias", "Heuchera", "Astilbe"];
const OPENING = "A north balcony suits plants that like shade.";
const CLOSING = "You could also grow mint in a pot.";
const detailOf = (plant) => `Keep the soil of ${plant.toLowerCase()} damp`;
const ADVICE = [
  OPENING,
  PLANTS.map(
    (plant, at) =>
      `${at + 1}. **${plant}**: ${detailOf(plant)}, ${"and shelter the pot from cold winds, ".repeat(4)}too.`,
  ).join("\n"),
  CLOSING,
].join("\n\n");
const REPLY = "I will get fuchsias, then.";
const TURNS = [ASKED, ADVICE, REPLY, "Good choice."];
const written = (user, assistant) => TURNS.map((text, at) => `${at % 2 ? assistant : user}${text}`).join("\n\n");
const DAY = "daily/2026-03-04.md";

const CAT = "The user adopted a cat called Miso during 2026-02-23 to 2026-03-01.";
const stating = () =>
  reader((request) =>
    sourcesIn(request).flatMap(({ id }) => [
      claim(id, "I adopted a cat called Miso last week.", { text: "The user adopted a cat called Miso last week." }),
      claim(id, CLOSING, { text: "The user grows mint in a pot." }),
    ]),
  );

describe.each<[string, () => ReturnType<typeof makeBrain>]>([
  ["a session", () => withTranscripts(session("balcony", "2026-03-04", TURNS)).brain],
  ...["Date: 2026/03/04 (Wed) 10:15", "Session date: March 4, 2026"].map(
    (header): [string, () => ReturnType<typeof makeBrain>] => [
      `a transcript under “${header}”`,
      () => withTranscripts({ "balcony.md": `${header}\n\n${written("User: ", "Assistant: ")}` }).brain,
    ],
  ),
  ["a note", () => makeBrain({ [DAY]: written("User: ", "Assistant: ") })],
  [
    "a note with CRLF",
    () => makeBrain({ [DAY]: `\uFEFF${written("user: ", "assistant: ")}`.replaceAll("\n", "\r\n") }),
  ],
  ["a note with bold names", () => makeBrain({ [DAY]: `# Chat\n\n${written("**Me:** ", "**ChatGPT:** ")}` })],
  ["a note with headings", () => makeBrain({ [DAY]: written("## You\n\n", "## Claude\n\n") })],
])("in %s", (_, made) => {
  test("an aside is kept, and the assistant's advice is not the person's fact", async () => {
    const brain = made();
    const { leftOut } = await brain.engine.run({ only: ["mine", "consolidate"], model: stating() });
    expect(await textsIn(brain)).toEqual([CAT]);
    expect(leftOut.map(({ reason }) => reason)).toContainEqual(expect.stringContaining("only the user's own words"));
  });

  test("a long answer is sent as its gist, with what the person took up", async () => {
    const model = reader(() => []);
    await made().engine.run({ only: ["mine", "consolidate"], model });
    for (const kept of [ASKED, REPLY, OPENING, CLOSING, ...PLANTS]) expect(sent(model)).toContain(kept);
    expect(PLANTS.filter((plant) => sent(model).includes(detailOf(plant)))).toEqual(["Fuchsias"]);
  });
});

test.each([
  ["after the last answer", `User: ${REPLY}\n\nAssistant: Fine.\n\n${ADVICE}`],
  [
    "between two chats",
    `## Morning\n\nUser: Hi.\n\nAssistant: Hello.\n\n## Noon\n\n${ADVICE}\n\nUser: Hi.\n\nAssistant: Hi.`,
  ],
  ["under fields that look like speakers", `User: admin\n\nModel: X100\n\n${ADVICE}\n\nUser: guest`],
  ["where only people talk", written("Ines: ", "Claude: ")],
])("what the owner wrote %s is sent whole", async (_, body) => {
  const model = reader(() => []);
  await makeBrain({ [DAY]: body }).engine.run({ only: ["consolidate"], model });
  for (const plant of PLANTS) expect(sent(model)).toContain(detailOf(plant));
});
