// Models that read sources, honestly or not, and the transcripts that they read.

import { emptyAnswer } from "../support/answers";
import { makeBrain, scratchFolder } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";

export const isReading = (request) => /pick out/.test(request.system) && request.prompt.includes("<source id=");
export const isRepair = (request) => request.prompt.includes("failed the checks");

export const sourcesIn = ({ prompt }) =>
  Array.from(prompt.matchAll(/<source id="([^"]+)"[^>]*>\n(.*?)\n<\/source>/gs), ([, id, text]) => ({ id, text }));

export const claim = (source, quote, more = {}) => ({
  source,
  quote,
  text: quote,
  topic: "Kiln firing",
  consumer: "Firing the kiln",
  inferred: false,
  ...more,
});

/** One claim for each line that begins "The kiln". */
export const kilnClaims = (request) =>
  sourcesIn(request).flatMap(({ id, text }) => (text.match(/^The kiln.*/gm) ?? []).map((line) => claim(id, line)));

/** A script that gives `claims` to readings, and finds nothing when asked anything else. */
export const script =
  (claims = kilnClaims) =>
  (request) => ({ answer: isReading(request) ? { claims: claims(request) } : emptyAnswer(request) });

export const reader = (claims = kilnClaims) => scriptedModel(script(claims));

/** A Claude Code session. Turns alternate from the user; `ids` names the session whose records it copies. */
export function session(id, day, turns, ids = id) {
  const records = turns.map((content, index) => ({
    type: index % 2 ? "assistant" : "user",
    uuid: `${ids}-${index}`,
    parentUuid: index ? `${ids}-${index - 1}` : null,
    sessionId: id,
    cwd: "/srv/pottery",
    timestamp: new Date(`${day}T09:${String(index).padStart(2, "0")}:00`).toISOString(),
    message: { role: index % 2 ? "assistant" : "user", id: `${ids}-m${index}`, content },
  }));
  return { [`${id}.jsonl`]: records.map((record) => `${JSON.stringify(record)}\n`).join("") };
}

export function withTranscripts(transcripts, files = {}, settings = {}) {
  const folder = scratchFolder(transcripts);
  const brain = makeBrain(files, { transcriptFolders: [folder], projectFolders: ["/srv/pottery"], settings });
  return { brain, folder };
}

export const claimsIn = async (brain) =>
  (await brain.engine.queue()).filter(({ kind }) => kind === "note").flatMap(({ claims }) => claims);
export const textsIn = async (brain) => (await claimsIn(brain)).map(({ text }) => text).sort();
export const sent = (model) => JSON.stringify(model.requests);
export const filler = (characters) => "We talked about glazes for a while.\n".repeat(characters / 36);
