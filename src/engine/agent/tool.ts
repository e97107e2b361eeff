/** How a method is offered to agents as a tool, and the fields that the tools' inputs are made of. */
import * as z from "zod";
import { DEFAULT_PAGE, LARGEST_PAGE } from "./shared-brain";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape, Args extends unknown[] = unknown[]> {
  readonly name: string;
  readonly description: string;
  /** It queues a proposal or records something. Any other tool only reads. */
  readonly changesState?: boolean;
  readonly input?: Shape;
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
