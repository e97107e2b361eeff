import * as z from "zod";
import type { JsonSchema } from "./port";

const KEPT = new Set(["type", "enum", "const", "required", "title", "description", "$ref"]);

/**
 * The subset of JSON Schema that structured output accepts: closed objects, `anyOf` and no bounds.
 * Bounds become description text, and zod still checks them on the reply.
 */
export function toJsonSchema(schema: z.ZodType): JsonSchema {
  return narrow(z.toJSONSchema(schema, { io: "input" }));
}

function narrow(schema: JsonSchema): JsonSchema {
  const result: Record<string, unknown> = {};
  const bounds: string[] = [];
  for (const [key, value] of Object.entries(schema)) {
    if (KEPT.has(key)) result[key] = value;
    else if (key === "items" && typeof value === "object") result.items = narrow(value as JsonSchema);
    else if (key === "anyOf" || key === "oneOf") result.anyOf = (value as JsonSchema[]).map(narrow);
    else if (key === "allOf") result.allOf = (value as JsonSchema[]).map(narrow);
    else if (key === "properties" || key === "$defs") {
      const members = Object.entries(value as Record<string, JsonSchema>);
      result[key] = Object.fromEntries(members.map(([name, member]) => [name, narrow(member)]));
    } else if (key === "propertyNames" || key === "prefixItems") {
      throw new Error("Structured output takes no records or tuples. Use an array of objects.");
    } else if (!saysNothing(key, value)) bounds.push(`${key}: ${JSON.stringify(value)}`);
  }
  if ([schema.type].flat().includes("object")) result.additionalProperties = false;
  if (bounds.length > 0) result.description = `${schema.description ?? ""} (${bounds.join(", ")})`.trim();
  return result;
}

function saysNothing(key: string, value: unknown): boolean {
  const isIntegerLimit = typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER;
  return key === "$schema" || key === "additionalProperties" || isIntegerLimit;
}
