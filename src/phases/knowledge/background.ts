/** What a model is told of the brain before it reads a source, so that it augments or skips what is known. */

import { clipped } from "../../base/wording";
import { isOpen } from "../../brain/notes/note";
import { isPrivatePath } from "../../brain/shared-view";
import { redact } from "../../model/secrets/redact";
import { termSet, terms } from "../../search/terms";
import type { PhaseContext } from "../shared/phase";
import { element } from "../shared/prompt";
import { subjectsInStore } from "../stores/subjects";
import { canTakeClaims, pendingDestinations } from "./topics";

const RELATED_NOTES = 6;
const KNOWN_CLAIMS = 40;
const LISTED_NAMES = 30;

/** The claims under one title. */
interface Subject {
  readonly title: string;
  readonly claims: readonly string[];
}

/** The projects, the topics nearest to the sources, and what the brain, the queue and `found` say on them. */
export async function background(
  context: PhaseContext,
  sources: readonly { readonly title: string; readonly text: string }[],
  found: readonly Subject[],
): Promise<string> {
  const { brain } = context;
  const isShared = (path: string): boolean => !isPrivatePath(path, context);
  const projects = [...brain.notes.values()].filter(
    (note) => note.type === "project" && isOpen(note) && isShared(note.path),
  );
  const keep = (path: string): boolean => canTakeClaims(brain.notes.get(path)) && isShared(path);
  const nearest = sources.flatMap(({ title, text }) =>
    context.index("knowledge").similar({ key: "", title, body: text }, RELATED_NOTES, keep),
  );
  const related = [...new Set(nearest.sort((a, b) => b.score - a.score).map(({ key }) => key))]
    .slice(0, RELATED_NOTES)
    .flatMap((path) => brain.notes.get(path) ?? [])
    .map(({ title, text }) => ({
      title,
      claims: brain.layout.observations
        .read(text)
        .flatMap((each) => (each.superseded ? [] : [each.quote && each.text.length < 20 ? each.quote : each.text])),
    }));
  const stored = brain.layout.store ? subjectsInStore(context) : [];
  const pending = pendingDestinations(context)
    .filter(({ type, path }) => type === "knowledge" && isShared(path))
    .filter(({ claims }) => claims.every((claim) => isShared(claim.evidence.source)))
    .map(({ title, claims }) => ({ title, claims: claims.map(({ text }) => text) }));

  const words = new Set(sources.flatMap(({ title, text }) => terms(`${title}\n${text}`)));
  const nearestFirst = <Item>(items: readonly Item[], textOf: (item: Item) => string): Item[] =>
    items
      .map((item) => ({ item, own: [...termSet(textOf(item))] }))
      .map(({ item, own }) => ({
        item,
        score: own.filter((word) => words.has(word)).length / Math.sqrt(own.length + 1),
      }))
      .sort((a, b) => b.score - a.score)
      .map(({ item }) => item);
  const unwritten = nearestFirst([...found, ...pending], ({ title, claims }) => [title, ...claims].join("\n"));
  const nearestStored = nearestFirst(stored, ({ title, claims }) => [title, ...claims].join("\n"));
  const subjects = brain.layout.store ? [...unwritten, ...nearestStored] : [...related, ...unwritten];
  const titles = (items: readonly { readonly title: string }[]): string[] => items.map(({ title }) => title);
  const known = subjects.flatMap(({ claims }) => claims);
  return (
    (await list("projects", nearestFirst(titles(projects), String), LISTED_NAMES)) +
    (await list("topics", titles(subjects).filter(Boolean), LISTED_NAMES)) +
    (await list("known", nearestFirst(known, String), KNOWN_CLAIMS))
  );
}

async function list(name: string, items: readonly string[], most: number): Promise<string> {
  if (items.length === 0) return "";
  // Redacted before it is clipped, since half a secret matches no rule.
  const safe = await Promise.all([...new Set(items)].slice(0, most).map(redact));
  return `${element(name, {}, safe.map((item) => `- ${clipped(item.replace(/\s+/g, " "), 200)}`).join("\n"))}\n\n`;
}
