import { withoutCode } from "./code";
import { dayInPath, parseDay } from "./dates";
import type { Decoded } from "./decode";
import { firstText, listOf, textOf } from "./fields";
import type { Layout } from "./layouts/layout";
import { linksIn, referenceIn, tagsIn } from "./links";
import { stemOf } from "./names";
import type { Fields, Note, Reference } from "./note";
import { statusNamed } from "./vocabulary";

/** The keys whose values name other notes, with or without brackets. */
const ROLES = new Map<string, Reference["role"]>([
  ["parent", "parent"],
  ["parent_task_id", "parent"],
  ["children", "child"],
  ["depends_on", "dependency"],
  ["soft_depends_on", "dependency"],
  ["dependencies", "dependency"],
  ["blocks", "dependency"],
  ["soft_blocks", "dependency"],
  ["goals", "goal"],
  ["contributes_to", "contribution"],
  ["project", "implied"],
  ["supersedes", "implied"],
  ["superseded_by", "implied"],
  ["sources", "implied"],
  ["consumer", "implied"],
]);

/** Never throws: what cannot be read becomes one of the note's problems. */
export function parseNote(path: string, { text, editable, problem }: Decoded, layout: Layout): Note {
  const header = layout.readHeader(text);
  const { fields, bodyStart } = header;
  const body = text.slice(bodyStart);
  const prose = withoutCode(body);
  const stem = stemOf(path);
  const problems = [problem, header.problem].filter((each) => each !== undefined);
  const conflicted =
    text.includes("<<<<<<< ") && /^<{7} /m.test(text.slice(0, bodyStart) + prose) && /^>{7} /m.test(text);
  if (conflicted) problems.push("It holds merge-conflict markers");

  const listed = [fields.tags, fields.tag, fields.labels].flatMap(listOf);
  const tags = [...new Set([...listed.flatMap(splitTags), ...tagsIn(prose)])];
  const described = layout.describe({ path, stem, fields, body, tags });
  const isKnowledge = described.type === "knowledge" || described.type === "synthesis";
  const links = linksIn(prose, bodyStart, layout.labelFirst);

  const day = (...keys: readonly string[]): string | undefined => {
    const written = firstText(fields, ...keys);
    const parsed = written && parseDay(written);
    if (parsed !== "ambiguous") return parsed;
    problems.push(`The date "${written}" is ambiguous: write it as YYYY-MM-DD`);
    return undefined;
  };
  const named = dayInPath(path);
  const date = day("date") ?? named;
  const created = day("created", "created_date", "created_at") ?? date;
  const id = firstText(fields, "id");
  const modified = day("modified", "updated", "updated_date", "updated_at", "last_modified", "lastmod");
  return {
    path,
    text,
    bodyStart,
    frontmatter: header.state,
    fields,
    title: described.title ?? firstText(fields, "title") ?? /^\s*# +(.+)/.exec(body)?.[1]?.trim() ?? stem,
    id,
    identifiers: [id, firstText(fields, "permalink"), ...(described.identifiers ?? [])].filter(
      (each) => each !== undefined,
    ),
    aliases: [...[fields.aliases, fields.alias].flatMap(listOf).map(unbracketed), ...(described.aliases ?? [])],
    type: described.type,
    status: described.status ?? statusNamed(firstText(fields, "status")) ?? "open",
    tags,
    references: [
      ...fieldReferences(fields, layout.labelFirst),
      ...(isKnowledge ? withQuotedImplied(links, text) : links),
      ...(described.implied ?? []).map((target): Reference => ({ role: "implied", target, isPath: false })),
    ],
    created,
    modified: modified ?? (described.unchangedSinceCreated ? created : undefined) ?? named,
    date: day("completed", "completed_date", "completed_at") ?? date,
    due: day("due", "due_date", "deadline"),
    problems,
    editable: editable && !conflicted,
  };
}

function fieldReferences(fields: Fields, labelFirst: boolean): Reference[] {
  const references: Reference[] = [];
  for (const key in fields) {
    const value = fields[key];
    const role = ROLES.get(key);
    if (role) {
      const single = role === "parent" ? textOf(value) : undefined;
      for (const each of single ? [single] : listOf(value)) references.push(referenceIn(each, role, key, labelFirst));
    } else if (key !== "title" && key !== "alias" && (typeof value !== "string" || value.includes("[["))) {
      for (const each of listOf(value)) {
        if (!each.includes("[[")) continue;
        for (const { target, isPath } of linksIn(withoutCode(each), 0, labelFirst)) {
          references.push({ role: "field", key, target, isPath });
        }
      }
    }
  }
  return references;
}

/** A link inside a quotation is its source's, and is judged there. */
function withQuotedImplied(links: readonly Reference[], text: string): Reference[] {
  const quoted = Array.from(
    text.matchAll(/^(?:> >|\t[- ] >).*/gm),
    ({ index, 0: line }) => [index, index + line.length] as const,
  );
  let next = 0;
  return links.map((link) => {
    const at = link.start ?? 0;
    while ((quoted[next]?.[1] ?? Number.POSITIVE_INFINITY) <= at) next++;
    return (quoted[next]?.[0] ?? Number.POSITIVE_INFINITY) <= at ? { ...link, role: "implied" } : link;
  });
}

function splitTags(listed: string): string[] {
  return listed.startsWith("#") ? listed.split(/\s*#/).filter(Boolean).map(unbracketed) : [unbracketed(listed)];
}

function unbracketed(name: string): string {
  return name.startsWith("[[") ? name.slice(2).replace(/\]\]$/, "") : name;
}
