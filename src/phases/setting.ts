import * as z from "zod";

/** One key of `.sleep-cycle/config.json`. Its schema is made only for a value to check: making all slows every start. */
export interface Setting<Value> {
  readonly fallback: Value;
  readonly description: string;
  schema(): z.ZodType<Value>;
}

/** A bound or threshold. */
export function count(fallback: number, description: string, least = 0): Setting<number> {
  return { fallback, description, schema: (): z.ZodNumber => z.number().int().min(least) };
}

export function share(fallback: number, description: string): Setting<number> {
  return { fallback, description, schema: (): z.ZodNumber => z.number().min(0).max(1) };
}

export function names(fallback: string[], description: string): Setting<string[]> {
  return { fallback, description, schema: (): z.ZodType<string[]> => z.array(z.string()) };
}

export function setting<Value>(
  fallback: NoInfer<Value>,
  description: string,
  schema: () => z.ZodType<Value>,
): Setting<Value> {
  return { fallback, description, schema };
}
