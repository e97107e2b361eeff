import type { JsonSchema, ModelRequest } from "./port";

const KEPT = new Set(["type", "enum", "const", "required", "title", "description", "$ref"]);

/** For a provider that takes only closed schemas. A request comes with full JSON Schema, for the answer and each tool. */
export function withClosedSchemas(request: ModelRequest): ModelRequest {
  const tools = request.tools.map((tool) => ({ ...tool, input: closedSchema(tool.input) }));
  return { ...request, tools, schema: closedSchema(request.schema) };
}

/**
 * The subset of JSON Schema that Anthropic's structured output accepts: closed objects, `anyOf` and no bounds.
 * Bounds become description text, and zod still checks them on the reply.
 */
export function closedSchema(schema: JsonSchema): JsonSchema {
  const result: Record<string, unknown> = {};
  const bounds: string[] = [];
  for (const [key, value] of Object.entries(schema)) {
    if (KEPT.has(key)) result[key] = value;
    else if (key === "items" && typeof value === "object") result.items = closedSchema(value as JsonSchema);
    else if (key === "anyOf" || key === "oneOf") result.anyOf = (value as JsonSchema[]).map(closedSchema);
    else if (key === "allOf") result.allOf = (value as JsonSchema[]).map(closedSchema);
    else if (key === "properties" || key === "$defs") {
      const members = Object.entries(value as Record<string, JsonSchema>);
      result[key] = Object.fromEntries(members.map(([name, member]) => [name, closedSchema(member)]));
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
