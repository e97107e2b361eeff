import { asList, asObject, asString, asTime, isObject, type Json } from "../input/json";
import { answered, type Place } from "./answers";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { spoken, spokenText } from "./injected";

const fields = fieldNames(`kind k v i sessionId creationDate requests requestId timestamp message response value content
  modelState isSystemInitiated inlineReference name path uri confirmation questions.* data.* autoReply`);

/** VS Code's Copilot Chat: one object with all the requests, or a log of mutations to that object. */
export const copilot: JsonFormat = { name: "copilot", fields, recognise, reader };

const Mutation = { snapshot: 0, set: 1, push: 2, delete: 3 } as const;
const RESPONSE_PENDING = 0;
const QUESTIONS = "questionCarousel";
/** Kinds of response item that stand inside a run of prose, and do not end it. */
const INLINE: ReadonlySet<unknown> = new Set([undefined, "markdownContent", "inlineReference"]);

function recognise(head: readonly Json[]): SessionHeader | undefined {
  const session = asObject(head[0]?.kind === Mutation.snapshot ? head[0].v : head[0]);
  const first = asObject(asList(session.requests)[0]);
  const named = "sessionId" in session || "responderUsername" in session;
  if (!Array.isArray(session.requests) || !(named || "message" in first)) return undefined;
  return { id: asString(session.sessionId), began: asTime(session.creationDate ?? first.timestamp) };
}

function reader(): RecordReader {
  let session: Json = {};

  function add(record: Json): void {
    if ("requests" in record) session = record;
    else if (record.kind === Mutation.snapshot) session = asObject(record.v);
    else mutate(session, record);
    const requests = asList(session.requests);
    const touched = asList(record.k)[1];
    for (const request of typeof touched === "number" ? [requests[touched]] : requests.slice(-1)) forgetTools(request);
  }

  function finish(): Utterance[] {
    const requests = asList(session.requests).map(asObject);
    return requests.flatMap((request, index) => {
      const time = asTime(request.timestamp);
      const anchor = time ?? asString(request.requestId);
      // A confirmation is the label of a button that was pressed.
      const prompt =
        request.isSystemInitiated || request.confirmation
          ? ""
          : asString(asObject(request.message).text ?? request.message);
      const reply = proseRuns(asList(request.response));
      // Text that is still arriving would change its key.
      if (index === requests.length - 1 && asObject(request.modelState).value === RESPONSE_PENDING) reply.pop();
      const said: Utterance[] = [{ ...spoken("user", [prompt ?? ""]), time, anchor }];
      const last = reply.findLastIndex(Boolean);
      for (const [at, run] of reply.entries())
        said.push({ speaker: "assistant", text: spokenText("assistant", [run]), time, anchor, isStep: at < last });
      const answers = asList(request.response).flatMap((item) => answersIn(asObject(item), { id: anchor, time }));
      return [...said, ...answers].filter(({ text }) => text);
    });
  }

  return { add, finish };
}

/** An answer is typed text, or the options that were picked with any text beside them. */
function answersIn({ kind, questions, data, autoReply }: Json, place: Place): Utterance[] {
  if (kind !== QUESTIONS || autoReply) return [];
  return asList(questions).flatMap((question) => {
    const { id, title, message } = asObject(question);
    const answer = asObject(data)[String(id)];
    const { selectedValue, selectedValues, freeformValue } = asObject(answer);
    const asked = asString(message) ?? asObject(message).value ?? title;
    return answered(asked, [answer, selectedValue, selectedValues, freeformValue].flat(), place);
  });
}

/** Only known fields and existing places are followed, so a path can reach neither a prototype nor a vast index. */
function mutate(session: Json, { kind, k, v, i }: Json): void {
  const path = asList(k);
  const kept = typeof i === "number" ? i : undefined;
  let holder: unknown = session;
  for (const [depth, step] of path.entries()) {
    const known = Array.isArray(holder)
      ? typeof step === "number" && step >= 0 && step <= holder.length
      : isObject(holder) && typeof step === "string" && fields.has(step);
    if (!known) return;
    const place = holder as Json;
    const key = String(step);
    if (depth < path.length - 1) holder = place[key];
    else if (kind === Mutation.set) place[key] = v;
    else if (kind === Mutation.delete) place[key] = undefined;
    else if (kind === Mutation.push) place[key] = asList(place[key]).slice(0, kept).concat(asList(v));
  }
}

/** Empties thinking and tool items to save memory. They stay in the list, because later mutations refer to indexes. */
function forgetTools(request: unknown): void {
  const items = asList(asObject(request).response);
  for (const [index, item] of items.entries()) {
    const { kind } = asObject(item);
    if (!INLINE.has(kind) && kind !== QUESTIONS) items[index] = { kind };
  }
}

function proseRuns(items: readonly unknown[]): string[] {
  const runs = [""];
  for (const item of items) {
    const part = asObject(item);
    if (!INLINE.has(part.kind)) runs.push("");
    else if (part.kind === "inlineReference") runs[runs.length - 1] += referenceName(part);
    else
      runs[runs.length - 1] += asString(item) ?? asString(part.value) ?? asString(asObject(part.content).value) ?? "";
  }
  // An edit is an item of its own between two fences, which leaves them empty.
  return runs
    .map((run) => (run.split("```").length === 2 ? run.replace(/^\s*```\n|```\w*\s*$/, "") : run))
    .map((run) => (/^[\s`]*$/.test(run) ? "" : run));
}

function referenceName(part: Json): string {
  const target = asObject(part.inlineReference);
  const path = asString(target.path ?? asObject(target.uri).path);
  return asString(part.name) ?? asString(target.name) ?? path?.split("/").at(-1) ?? "";
}
