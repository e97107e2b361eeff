import { emptyAnswer, rivalsIn } from "../support/answers";
import { note } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

export const VAULT = { settings: { qa: false, layout: "academicops" } };

/** Answers by the name of the list that a request asks for, and finds nothing for any other request. */
export function answering(answers) {
  return scriptedModel((request) => {
    const empty = emptyAnswer(request);
    const list = Object.keys(answers).find((name) => name in empty);
    return { answer: list ? { ...empty, ...answers[list](request) } : empty };
  });
}

export function pairIds(request) {
  const ofNotes = [...request.prompt.matchAll(/<pair id="(\w+)"/g)].map((match) => match[1]);
  return [...ofNotes, ...rivalsIn(request).map(({ pair }) => pair)];
}

export function knowledge(name, title, body, fields = {}) {
  return { [`knowledge/${name}.md`]: note({ title, type: "knowledge", ...fields }, `# ${title}\n\n${body}`) };
}

export function observation(text, date) {
  return `> [!observation] ${text}\n> Source: [[${date.replaceAll("-", "")}-daily]] (${date})\n> > ${text}`;
}

export async function pending(brain, kind) {
  return (await brain.engine.queue()).filter((item) => item.kind === kind);
}

export async function acceptAll(brain) {
  const outcomes = await brain.engine.accept("all");
  const failed = outcomes.filter(({ status, id }) => status !== "accepted" && !id.startsWith("question"));
  if (failed.length > 0) throw new Error(JSON.stringify(failed));
}
