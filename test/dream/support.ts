import { emptyAnswer } from "../support/answers";
import { scriptedModel } from "../support/scripted-model";

export const ONLY = ["dream"];
export const at = (time: string) => ({ now: () => new Date(time) });

/** A model that finds only what `found` gives. `id` names the source in the request that holds some words. */
export const dreamer = (found = (_id, _request) => ({})) =>
  scriptedModel((request) => {
    const sources = [...request.prompt.matchAll(/<(\w+) id="([nc]\d+)".*?<\/\1>/gs)];
    const id = (words: string) => sources.find(([whole]) => whole.includes(words))?.[2] ?? "absent";
    return { answer: { ...emptyAnswer(request), ...(isDream(request) ? found(id, request) : {}) } };
  });

export const isDream = ({ system }) => system.startsWith("You reflect on");
export const journalOf = (brain, report) => brain.read(`.sleep-cycle/local/journal/${report.id}.md`);
export const sectionOf = (journal: string, heading: string) =>
  journal.split(/^## /m).find((part) => part.startsWith(heading)) ?? "";
export const stateOf = (brain, folder: RegExp) =>
  JSON.stringify(Object.entries(brain.snapshot({ state: true })).filter(([path]) => folder.test(path)));
export const SHARED = /^\.sleep-cycle\/(?!local)/;
