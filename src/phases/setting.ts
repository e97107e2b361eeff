import * as z from "zod";

/** A bound or threshold in `.sleep-cycle/config.json`. */
export function count(fallback: number, description: string): z.ZodDefault<z.ZodNumber> {
  return z.number().int().min(0).default(fallback).describe(description);
}

export function share(fallback: number, description: string): z.ZodDefault<z.ZodNumber> {
  return z.number().min(0).max(1).default(fallback).describe(description);
}

export function names(fallback: string[], description: string): z.ZodDefault<z.ZodArray<z.ZodString>> {
  return z.array(z.string()).default(fallback).describe(description);
}
