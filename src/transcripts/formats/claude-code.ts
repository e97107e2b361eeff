import { basename } from "node:path";
import { asList, asObject, asString, asTime, type Json, textBlocks } from "../input/json";
import { PROGRAM_PROMPT } from "./answers";
import { ClaudeAsides, commandLine } from "./claude-asides";
import { PromptQueue } from "./claude-queue";
import { fieldNames, type JsonFormat, type RecordReader, type SessionHeader, type Utterance } from "./format";
import { isProgramPrompt, spoken, spokenText } from "./injected";
import { SessionTree, type TreeNode } from "./tree";

/** Claude Code: a tree of records, one a line. */
export const claudeCode: JsonFormat = {
  name: "claude-code",
  fields: fieldNames(`uuid parentUuid logicalParentUuid leafUuid messageId sessionId cwd timestamp message id model
    content isSidechain isMeta teamName agentId isCompactSummary isApiErrorMessage isVisibleInTranscriptOnly origin kind
    operation reason attachment prompt commandMode supersedesUuids retractedMessageUuids entrypoint name
    tool_use_id is_error toolUseResult toolDenialKind answers.* annotations.*`),
  recognise,
  reader,
};

const MACHINE_ORIGIN = /task|notif|agent|peer|team|coordinator|channel|hook|cron|schedul|system|auto/;
/** The ways to start Claude Code with no person at it: `claude -p`, the SDKs, an MCP server and CI. */
const HEADLESS = /^(?:sdk-|mcp$|.*github-action)/;
const OBSERVER_FOLDER = /[\\/]observer-sessions(?:[\\/]|$)/;
/** Conductor drives Claude Code through the SDK, but a person types each prompt. */
const CONDUCTOR_FOLDER = /\/conductor\/workspaces\//;
const SIGN_OF_A_PERSON = /"entrypoint": ?"(?!sdk-)|"kind": ?"human"/;
const SCHEDULED = /cron|schedul/;
const SESSION_NOTE = /title|mode|prompt|agent-name/;

function isMessage(record: Json): boolean {
  return record.type === "user" || record.type === "assistant";
}

/** A `user` record may also be a tool's result, or what a command or a notification adds to a run that has begun. */
function isPrompt(record: Json): boolean {
  const hasText = record.type === "user" && textBlocks(asObject(record.message).content).length > 0;
  return hasText && !record.isCompactSummary && (!isMachineWritten(record) || SCHEDULED.test(originOf(record)));
}

function originOf(record: Json): string {
  return asString(asObject(record.origin).kind) ?? "";
}

function isOwnRecord(record: Json): boolean {
  const { type } = record;
  if (typeof type !== "string") return false;
  if (isMessage(record)) return "message" in record;
  if (type === "file-history-snapshot" || type === "queue-operation") return true;
  return "parentUuid" in record || "leafUuid" in record || ("sessionId" in record && SESSION_NOTE.test(type));
}

function recognise(head: readonly Json[], file: string): SessionHeader | undefined {
  if (!head.some(isOwnRecord)) return undefined;
  const first = (field: string): string | undefined => head.map((record) => asString(record[field])).find(Boolean);
  return {
    // A resumed session opens with records that carry the earlier session's id.
    id: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}(?=\.)/i.exec(basename(file))?.[0] ?? first("sessionId"),
    began: head.map((record) => asTime(record.timestamp)).find(Boolean),
    workingFolder: first("cwd"),
    ...whoseSession(head.filter(isMessage)),
  };
}

function whoseSession(messages: readonly Json[]): Pick<SessionHeader, "ignored" | "unless"> {
  const own = messages.filter((record) => record.isSidechain !== true);
  if (messages.length === 0) return { ignored: "bookkeeping" };
  if (own.length === 0) return { ignored: "program", unless: /"isSidechain": ?false/ };
  if (own.every(({ cwd }) => OBSERVER_FOLDER.test(asString(cwd) ?? ""))) return { ignored: "program" };
  const prompts = own.filter((record) => isPrompt(record) && (isFromProgram(record) || utterance(record)));
  if (prompts.length === 0 || !prompts.every(isFromProgram)) return {};
  return { ignored: "program", unless: HEADLESS.test(String(own[0]?.entrypoint)) ? SIGN_OF_A_PERSON : /"user"/ };
}

/** Each record says how Claude Code was started, so a headless session that the person resumes is theirs from then on. */
function isFromProgram(record: Json): boolean {
  const kind = originOf(record);
  const isHeadless = HEADLESS.test(asString(record.entrypoint) ?? "") && !CONDUCTOR_FOLDER.test(String(record.cwd));
  if (kind !== "human" && (isHeadless || SCHEDULED.test(kind))) return true;
  const texts = textBlocks(asObject(record.message).content);
  return texts.some((text) =>
    isProgramPrompt(text.startsWith("<command-") ? commandLine(text) : spokenText("user", [text])),
  );
}

function reader(): RecordReader {
  const tree = new SessionTree();
  const queue = new PromptQueue(tree);
  const asides = new ClaudeAsides();
  let sessionId: unknown;
  let linked = false;
  let prompts = 0;
  /** What the assistant has said since the last record from the other side. */
  let unfinished: TreeNode[] = [];

  function add(record: Json): void {
    if (record.isSidechain === true || tree.find(record.uuid)) return;
    if (record.type === "queue-operation") {
      queue.apply(record);
      return;
    }
    if (!isMessage(record) && !record.uuid && record.type !== "attachment") return;
    for (const id of [...asList(record.supersedesUuids), ...asList(record.retractedMessageUuids)]) {
      const node = tree.find(id);
      if (node) node.said = undefined;
    }
    let said = utterance(record);
    if (said?.speaker === "user" && !queue.deliver(said.text, record.type === "attachment")) said = undefined;
    if (said?.speaker === "assistant") queue.replied();

    // Editing the only prompt starts a second root. Later on, a new root is a compaction or a lost link.
    const newRoot = record.parentUuid === null && said?.speaker === "user";
    const rewound = newRoot && prompts === 1 && linked && record.sessionId === sessionId;
    if (said?.speaker === "user" && !rewound) prompts++;
    const parent = rewound ? null : (record.parentUuid ?? asString(record.logicalParentUuid));
    const node = tree.add(record.uuid, parent, said);
    if (record.type === "user") unfinished = [];
    else if (said?.speaker === "assistant") unfinished.push(node);
    if (asList(asObject(record.message).content).some((block) => asObject(block).type === "tool_use"))
      for (const step of unfinished.splice(0)) step.said &&= { ...step.said, isStep: true };
    if (said || (isMessage(record) && !record.isMeta && !record.teamName)) tree.leaf = node;
    if (isPrompt(record) && isFromProgram(record)) {
      if (said) node.said = { ...said, byProgram: true };
      else tree.addAside(PROGRAM_PROMPT);
    } else if (!isMachineWritten(record) && !record.teamName)
      for (const aside of asides.of(record)) tree.addAside(aside);
    linked ||= typeof record.parentUuid === "string";
    sessionId = record.sessionId;
  }

  function finish(): Utterance[] {
    queue.close();
    // Parallel tool calls and hooks fork the tree too. Only a prompt, or a second answer to one, leaves a branch behind.
    return tree.utterances((node) => !node.parent || [node, node.parent].some(({ said }) => said?.speaker === "user"));
  }

  return { add, finish };
}

function utterance(record: Json): Utterance | undefined {
  const message = asObject(record.message);
  const attachment = asObject(record.attachment);
  if (record.teamName || record.isCompactSummary || record.isVisibleInTranscriptOnly) return undefined;
  if (isMachineWritten(record) || isMachineWritten(attachment)) return undefined;
  const time = asTime(attachment.timestamp) ?? asTime(record.timestamp);

  if (record.type === "assistant") {
    if (message.model === "<synthetic>" || record.isApiErrorMessage) return undefined;
    const text = spokenText("assistant", textBlocks(message.content));
    // A fork renews every uuid, and the time of its last record, but not the API's message id.
    return text ? { speaker: "assistant", text, time, anchor: asString(message.id) ?? time } : undefined;
  }
  const queued = attachment.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
  if (record.type !== "user" && !queued) return undefined;
  const said = spoken("user", textBlocks(queued ? attachment.prompt : message.content).map(typedCommand));
  return said.text ? { ...said, time, anchor: time } : undefined;
}

function isMachineWritten(record: Json): boolean {
  return record.isMeta === true || MACHINE_ORIGIN.test(originOf(record));
}

/** The arguments of a skill or custom command are the person's request. Built-in commands open with their name. */
function typedCommand(text: string): string {
  if (!text.startsWith("<command-message>")) return text;
  return /<command-args>\s*(?!<\/command-args>)\S/.test(text) ? commandLine(text) : "";
}
