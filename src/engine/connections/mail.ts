/** Searches mail and calendar through the user's MCP servers. Imported only when one is configured. */

import { basename } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { attempt, clipped, messageOf, parseDay } from "../../base";
import { redact } from "../../model/secrets/redact";
import type { Correspondence, Enquiry, MailItem } from "../../phases/shared/outside";
import type { Connections, McpServer } from "../types/connections";

const TOOL_PAGES = 20;

/** A server that fails or hangs is asked nothing more, and every server is stopped before this returns. */
export async function searchServers(
  connections: Connections,
  enquiries: readonly Enquiry[],
  signal: AbortSignal,
): Promise<Correspondence> {
  const items: MailItem[][] = enquiries.map(() => []);
  const unreachable: string[] = [];
  await Promise.all(
    (connections.mcpServers ?? []).map(async (server, at) => {
      try {
        const found = await searchServer(server, connections, enquiries, signal);
        for (const [place, each] of found.entries()) items[place]?.push(...each);
      } catch (error) {
        const cause = clipped(await redact(messageOf(error)), 200);
        unreachable.push(`MCP server ${at + 1} (${basename(server.command)}) could not be used: ${cause}`);
      }
    }),
  );
  signal.throwIfAborted();
  return { items, unreachable: unreachable.sort() };
}

async function searchServer(
  { command, args = [], env }: McpServer,
  { mailTool = "messages_search", calendarTool = "calendar_list_events", mcpSeconds = 20 }: Connections,
  enquiries: readonly Enquiry[],
  signal: AbortSignal,
): Promise<MailItem[][]> {
  const client = new Client({ name: "sleep-cycle", version: "1" });
  const transport = new StdioClientTransport({ command, args: [...args], env, stderr: "ignore" });
  // The SDK never takes its listener off a signal, so each request gets one of its own.
  const limits = (): { timeout: number; signal: AbortSignal } => ({
    timeout: mcpSeconds * 1000,
    signal: AbortSignal.any([signal]),
  });
  try {
    await client.connect(transport, limits());
    const tools: Tool[] = [];
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < TOOL_PAGES); page++) {
      const listed = await client.listTools({ cursor }, limits());
      tools.push(...listed.tools.filter(({ name }) => name === mailTool || name === calendarTool));
      cursor = listed.nextCursor;
    }
    if (tools.length === 0) throw new Error(`it offers neither ${mailTool} nor ${calendarTool}`);

    const answers = new Map<string, MailItem[]>();
    const found: MailItem[][] = [];
    for (const enquiry of enquiries) {
      const items: MailItem[] = [];
      for (const { name, inputSchema } of tools) {
        const call = { name, arguments: argumentsFor(inputSchema, { ...enquiry, words: await redact(enquiry.words) }) };
        const key = JSON.stringify(call);
        if (!answers.has(key)) {
          const result = await client.callTool(call, undefined, limits());
          const given = itemsIn(result, name === mailTool ? "mail" : "calendar");
          if (result.isError) throw new Error(`${name} failed. ${given[0]?.text ?? ""}`);
          answers.set(key, given);
        }
        items.push(...(answers.get(key) ?? []));
      }
      found.push(items);
    }
    return found;
  } finally {
    await transport.close();
  }
}

// Mail and calendar servers share no schema, so arguments are fitted to each tool and results are read loosely.

const ITEMS_READ = 500;
const ITEM_LENGTH = 20_000;
const QUERY = /^(q|query|search|search(query|text|terms?|string)|text|keywords?|terms?)$/;
const FROM = /^(start|after|since|timemin|(start|from|after|min)(date|time|datetime)|date(from|start)|receivedafter)$/;
const TO = /^(end|before|until|timemax|(end|to|before|max)(date|time|datetime)|date(to|end)|receivedbefore)$/;
const DATE_KEY = /date|time|start|sent|received|when/i;
const TEXT_KEY = /^(subject|title|summary|name|snippet|preview|body|text|content|description|notes|status)/i;

const propertySchema = z.object({ type: z.unknown(), format: z.unknown(), description: z.unknown() }).partial();
const resultSchema = z.object({
  structuredContent: z.unknown().optional(),
  content: z.array(z.object({ text: z.string().optional() })).optional(),
});

/** Throws where the tool requires something that an enquiry cannot give. */
export function argumentsFor(
  { properties = {}, required = [] }: { properties?: Record<string, object>; required?: string[] },
  { words, from, to }: Enquiry,
): Record<string, unknown> {
  const fitted: Record<string, unknown> = Object.keys(properties).length === 0 ? { query: words } : {};
  for (const [key, property] of Object.entries(properties)) {
    const name = key.toLowerCase().replace(/[_-]/g, "");
    const { type, format, description } = propertySchema.safeParse(property).data ?? {};
    const timed = format !== "date" && /time|RFC ?3339/i.test(`${name} ${format} ${description}`);
    // In a mail tool, `from` and `to` are people.
    const isDate = /date|time/i.test(`${format} ${description}`);
    if (QUERY.test(name)) fitted[key] = type === "array" ? words.split(" ") : words;
    else if (FROM.test(name) || (name === "from" && isDate)) fitted[key] = timed ? `${from}T00:00:00Z` : from;
    else if (TO.test(name) || (name === "to" && isDate)) fitted[key] = timed ? `${to}T23:59:59Z` : to;
    else if (!required.includes(key)) continue;
    else if (/^(limit|count|top|max(results)?|pagesize)$/.test(name)) fitted[key] = 25;
    else if (name === "calendarid") fitted[key] = "primary";
    else throw new Error(`its tool requires "${key}", which is neither a query nor a date`);
  }
  return fitted;
}

/** The messages or events in a tool's result, whether that is JSON or prose. */
export function itemsIn(result: unknown, origin: MailItem["origin"]): MailItem[] {
  const { structuredContent, content = [] } = resultSchema.safeParse(result).data ?? {};
  const values = structuredContent ? [structuredContent] : content.map(({ text = "" }) => text);
  return values
    .flatMap(itemsOf)
    .slice(0, ITEMS_READ)
    .map(({ text, date }) => ({ origin, text: text.slice(0, ITEM_LENGTH), date }))
    .filter(
      ({ text }) =>
        text.trim() !== "" &&
        !/^(no|0|found \d+) (\w+ )?(results?|messages?|e?mails?|events?)\b[^\n]*$/i.test(text.trim()),
    );
}

function itemsOf(value: unknown): Omit<MailItem, "origin">[] {
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  if (typeof value === "string") {
    const parsed = /^\s*[[{]/.test(value) ? attempt((): unknown => JSON.parse(value)) : undefined;
    if (parsed) return itemsOf(parsed);
    return value.split(/\n\s*\n|\n(?=[-*] |\d+\. |\d{4}-\d\d-\d\d)/).map((text) => ({ text, date: dayIn(text) }));
  }
  if (!value || typeof value !== "object") return [];
  const fields = Object.entries(value);
  const texts = fields.flatMap(([key, each]) => (TEXT_KEY.test(key) && typeof each === "string" ? [each] : []));
  const date = fields.flatMap(([key, each]) => (DATE_KEY.test(key) && dayIn(JSON.stringify(each) ?? "")) || [])[0];
  const isWrapper =
    !date &&
    (texts.length === 0 ||
      fields.some(([key, each]) => /s$|^data$/.test(key) && Array.isArray(each) && typeof each[0] === "object"));
  if (!isWrapper) return [{ text: texts.join("\n"), date }];
  // An echo of the query is not something that was found.
  return fields.flatMap(([key, each]) => (QUERY.test(key) ? [] : itemsOf(each)));
}

function dayIn(text: string): string | undefined {
  const written = /\d{4}-\d\d-\d\d|\d\d? [A-Z][a-z]{2,8} \d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4}|^"?\d{13}"?$/.exec(
    text,
  )?.[0];
  const day = written && parseDay(written.replaceAll('"', ""));
  return day === "ambiguous" ? undefined : day;
}
