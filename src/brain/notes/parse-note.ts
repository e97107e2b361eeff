import { type Decoded, dayInPath, dayOfStamp, stemOf } from "../../base";
import {
  type Fields,
  hasWikilink,
  hiddenRanges,
  isWikilink,
  linksIn,
  listOf,
  type Range,
  type Reference,
  referenceIn,
  referenceTo,
  tagsIn,
  textOf,
  titleOf,
  unbracketed,
  withoutCode,
  withoutHidden,
} from "../../markdown";
import type { Layout, NoteFacts } from "./layout";
import { CONFLICT_PROBLEM, cautiousFields, conflictAt, withoutConflicts } from "./merge-conflicts";
import { daysNamedBy } from "./named-days";
import type { Note, NoteType, Status } from "./note";
import { dayMeantBy, statedDays, unreadDayAt } from "./stated-days";
import { statedWork } from "./stated-work";
import { isTemplate } from "./templates";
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

const TAG_KEYS = ["tags", "tag", "labels"];
const NONE: readonly string[] = [];

/** Never throws: what cannot be read becomes one of the note's problems. It runs on every note, so it allocates little. */
export function parseNote(path: string, { text: written, editable, problem }: Decoded, layout: Layout): Note {
  const header = layout.readHeader(written);
  const { bodyStart } = header;
  const hidden = hiddenRanges(written, bodyStart);
  const text = withoutHidden(written, hidden);
  const stated = (hidden[0]?.[0] ?? bodyStart) < bodyStart ? layout.readHeader(text).fields : header.fields;
  const conflict = conflictAt(text, layout);
  const conflicted = conflict !== undefined;
  // Links are read from both sides, so that no change breaks one that the person may keep.
  const settled = conflicted ? withoutConflicts(text) : text;
  const fields = conflicted ? cautiousFields(stated, layout.readHeader(settled).fields) : stated;
  const body = text.slice(bodyStart);
  const writtenProse = withoutCode(hidden.length === 0 ? body : written.slice(bodyStart));
  const prose = hidden.length === 0 ? writtenProse : withoutCode(body);

  const stem = stemOf(path);
  const problems = present(problem, header.problem);
  if (!text.includes("\n") && /\r./.test(text)) problems.push("Its lines end in a bare CR, so it reads as one line");
  if (conflicted) problems.push(CONFLICT_PROBLEM);

  const tags = tagsOf(fields, prose);
  const facts = { path, stem, fields, body, tags };
  const described = layout.describe(facts);
  const top = text.slice(0, bodyStart);
  const isForm = layout.declaresTemplate(path) || isTemplate(facts, described.type, top, prose);
  const work = isForm ? undefined : statedWork(facts, prose, described, layout);
  const type = isForm ? "template" : (work?.type ?? described.type);
  const isKnowledge = type === "knowledge" || type === "synthesis";
  const links =
    hidden.length === 0
      ? linksIn(prose, bodyStart, layout.labelFirst)
      : impliedWithin(hidden, linksIn(writtenProse, bodyStart, layout.labelFirst));
  const inFields = fieldReferences(fields, hasWikilink(top), layout.labelFirst);
  const inBody = isKnowledge ? withQuotedImplied(links, text) : links;
  const references = inFields.concat(inBody);
  for (const target of described.implied ?? NONE) references.push(referenceTo(target, "implied"));
  if (work) references.push(...work.containers);
  const aliases =
    fields.aliases || fields.alias ? [...listOf(fields.aliases), ...listOf(fields.alias)].map(unbracketed) : NONE;

  const keyed = statedDays(fields, layout, problems);
  const isRecord = type === "daily" || type === "meeting";
  const days = isRecord ? (described.days ?? daysNamedBy(path)) : undefined;
  const named = days ? days.day : dayInPath(path);
  const date = days?.isPeriod ? undefined : (keyed.date ?? named ?? dayOfStamp(stem) ?? (days && keyed.created));
  const created = keyed.created ?? date;
  const modified = keyed.modified ?? (described.unchangedSinceCreated ? created : undefined);
  const id = textOf(fields.id);
  const identifiers = present(id, textOf(fields.permalink));
  return {
    path,
    text: settled,
    written,
    bodyStart,
    frontmatter: header.state,
    fields,
    title: described.title ?? textOf(fields.title) ?? titleOf(body) ?? stem,
    id,
    identifiers: described.identifiers ? identifiers.concat(described.identifiers) : identifiers,
    aliases: described.aliases || work ? aliases.concat(described.aliases ?? NONE, work?.aliases ?? NONE) : aliases,
    type,
    status: work?.status ?? described.status ?? statusNamed(textOf(fields.status)) ?? statusOfShelf(facts, type),
    tags,
    references,
    created,
    modified: modified ?? named,
    date: keyed.completed ?? date,
    lastDay: date ? undefined : days?.last,
    due: keyed.due,
    outside: work?.outside,
    problems: problems.length > 0 ? problems : NONE,
    damagedAt: problems.length > 0 ? (conflict ?? header.problemAt ?? unreadDayAt(top, fields, layout)) : undefined,
    editable: editable && !conflicted,
  };
}

/** A task that gives no status has that of a folder such as `completed/` or `archive/`. */
function statusOfShelf({ path, fields }: NoteFacts, type: NoteType): Status {
  if (type !== "task" || fields.status) return "open";
  const shelves = path.split("/").slice(0, -1);
  const own = shelves.slice(shelves.findIndex((name) => /^(?:tasks|todos?)$/i.test(name)) + 1);
  const statuses = own.map((name) => (/^[\W\d_]*archives?$/i.test(name) ? "done" : statusNamed(name)));
  return statuses.findLast((each) => each === "done" || each === "cancelled") ?? "open";
}

/** Those of two values that are there. */
function present(first: string | undefined, second: string | undefined): string[] {
  if (first === undefined) return second === undefined ? [] : [second];
  return second === undefined ? [first] : [first, second];
}

function tagsOf(fields: Fields, prose: string): readonly string[] {
  const stated = fields.tag || fields.labels ? TAG_KEYS.flatMap((key) => listOf(fields[key])) : listOf(fields.tags);
  const tags = stated.some(isMarked) ? stated.flatMap(unmarked) : stated;
  const inProse = tagsIn(prose);
  return distinct(inProse.length > 0 ? tags.concat(inProse) : tags);
}

function isMarked(tag: string): boolean {
  return tag.startsWith("#") || isWikilink(tag);
}

function unmarked(tag: string): string[] {
  return (tag.startsWith("#") ? tag.split(/\s*#/).filter(Boolean) : [tag]).map(unbracketed);
}

/** Most notes have a few tags and repeat none, which takes no set to see. */
function distinct(tags: readonly string[]): readonly string[] {
  if (tags.length === 0) return NONE;
  return tags.length < 8 && tags.every((tag, at) => tags.indexOf(tag) === at) ? tags : [...new Set(tags)];
}

function fieldReferences(fields: Fields, hasLinks: boolean, labelFirst: boolean): Reference[] {
  const references: Reference[] = [];
  for (const key in fields) {
    const value = fields[key];
    const role = ROLES.get(key);
    if (role) {
      const single = role === "parent" ? textOf(value) : undefined;
      for (const each of single ? [single] : listOf(value)) references.push(referenceIn(each, role, key, labelFirst));
    } else if (hasLinks && key !== "title" && key !== "alias") {
      for (const each of listOf(value)) {
        if (!each.includes("[[")) continue;
        for (const { target, isPath } of linksIn(withoutCode(each), 0, labelFirst)) {
          references.push(referenceTo(target, dayMeantBy(key) ? "implied" : "field", isPath, key));
        }
      }
    }
  }
  return references;
}

/** A link inside a claim's quotation belongs to the quoted note. If it is broken, that note is reported, not this one. */
function withQuotedImplied(links: Reference[], text: string): Reference[] {
  if (!text.includes(" >")) return links;
  const quoted = Array.from(
    text.matchAll(/^(?:> >|\t[- ] >).*/gm),
    ({ index, 0: line }) => [index, index + line.length] as const,
  );
  return impliedWithin(quoted, links);
}

/** A link in one of these ranges still ties two notes, so that no change breaks it, but it is never shown or reported. */
function impliedWithin(ranges: readonly Range[], links: Reference[]): Reference[] {
  let next = 0;
  return links.map((link) => {
    const at = link.start ?? 0;
    while ((ranges[next]?.[1] ?? Number.POSITIVE_INFINITY) <= at) next++;
    return (ranges[next]?.[0] ?? Number.POSITIVE_INFINITY) <= at
      ? referenceTo(link.target, "implied", link.isPath, undefined, at, link.end)
      : link;
  });
}
