/** How a method is offered to agents as a tool, and the fields that the tools' inputs are made of. */
import * as z from "zod";
import { PHASES } from "../../phases";
import type { Briefing } from "../types/agent";
import { DEFAULT_PAGE, LARGEST_PAGE } from "./shared-brain";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape, Args extends unknown[] = unknown[]> {
  readonly name: string;
  readonly description: string;
  /** It queues a proposal or records something. Any other tool only reads. A repeated call adds nothing, unless this is "each time". */
  readonly changesState?: boolean | "each time";
  readonly input?: Shape;
  /** The fields of `input` that can be described more exactly for one kind of brain. */
  inputIn?(brain: Briefing): z.ZodRawShape | undefined;
  /** Turns input that has passed the schema into the method's arguments. */
  args(input: z.output<z.ZodObject<Shape>>): [...Args];
}

type ArgsOf<Row> = Row extends { call: (host: never, ...args: infer Args) => unknown } ? Args : never;

export function tool<Row, Shape extends z.ZodRawShape>(
  method: Row,
  offered: Tool<Shape, ArgsOf<Row>>,
): Row & { tool: Tool } {
  return { ...method, tool: offered };
}

export const name = z.string().min(1).max(1000);
export const reason = z.string().min(1).max(2000).describe("One or two sentences for the person who reviews it.");
export const paging = {
  offset: z.number().int().min(0).optional().describe("`nextOffset` from the page before."),
  limit: z.number().int().min(1).max(LARGEST_PAGE).optional().describe(`Default ${DEFAULT_PAGE}.`),
};
const passage = {
  source: name.describe("A note's path or a transcript's name, as `read` gives it."),
  quote: z.string().max(4000).describe("Copied exactly from the source: one unbroken passage."),
};
export const claim = z.object({
  text: z.string().max(1000).describe("One fact in one sentence that stands alone."),
  ...passage,
  also: z
    .array(z.object(passage))
    .optional()
    .describe("Other passages that it rests on, such as the fault that a fix cured."),
  inferred: z.boolean().optional().describe("True only if the quotation implies the claim without stating it."),
});

export function memoryKind(kinds: Readonly<Record<string, string>>): z.ZodType {
  const meanings = Object.entries(kinds).map(([kind, meaning]) => `${kind}: ${meaning}.`);
  return z
    .enum(Object.keys(kinds))
    .optional()
    .describe(`Always say what kind of memory it is. ${meanings.join(" ")}`);
}

export const request = z.string().max(100).describe("The `request` that you were given.");
export const answer = z.union([z.looseObject({}), z.string()]).describe("JSON that fits the request's `schema`.");
export const cycleScope = {
  mode: z.enum(["nap", "full", "deep"]).optional().describe("How much to do. Default full."),
  only: z
    .array(z.enum(PHASES.map((phase) => phase.name)))
    .min(1)
    .optional()
    .describe("Only these phases."),
  focus: name.optional().describe("What the person wants the cycle to attend to."),
  since: z.iso.date().optional().describe("Only sources from this day on."),
  session: name.optional().describe("Only this transcript, by its id."),
  notes: z.array(name).min(1).max(LARGEST_PAGE).optional().describe("Only these notes, whatever their age."),
  catchUp: z
    .number()
    .int()
    .positive()
    .optional()
    .describe("Lifts the bounds on sources, and stops at this many tokens."),
};
