/** The page that a model's topic means: one that the brain or the queue has, under this name or a like one. */

import { addTo, bestFirst, once, stemOf } from "../../base";
import { bodyOf, type Note } from "../../brain/notes/note";
import { type Claim, sourcesCitedBy } from "../../review/claims/claim";
import { PAGE_HEADING } from "../../review/claims/kinds";
import type { ClaimsOperation } from "../../review/proposal";
import { type Named, nameLikeness, termSet } from "../../search";
import { pendingOperations } from "../shared/pending";
import { canFile, into } from "./homes";
import { isSubjectPage } from "./subjects";
import { canTakeClaims, type Destination, destinationOf, type Planning, type Topic } from "./topics";

/** One name of a page that exists, or of one that is proposed. */
interface Page extends Named {
  readonly place: Note | Destination;
}

/** Whether a page is a home for claims about its subject: a knowledge note, or an ordinary page that may be added to. */
export function isHome(page: Note, context: Planning): boolean {
  return page.type === "knowledge" ? canTakeClaims(page) : isSubjectPage(page, context) && canFile(page, context);
}

/**
 * Gives a function that says where the claims on a topic go. It remembers its answers, so that two like names for a new
 * subject make one page. Private claims, and the entries of a memory store, go by their exact title.
 */
export function pageChooser(context: Planning): (topic: Topic, claims: readonly Claim[]) => Destination {
  const { brain, shared } = context;
  const pagesByTerm = once(() => {
    const byTerm = new Map<string, Page[]>();
    const pending = shared.onlyFrom(pendingOperations(context, "claims"), (each) => [
      each.path,
      ...sourcesCitedBy(each.claims),
    ]);
    const pages = [...shared.notes.flatMap(namesOf), ...pending.filter(isNewKnowledge).map(proposedPage)];
    for (const page of pages) for (const term of termSet(page.name)) addTo(byTerm, term, page);
    return byTerm;
  });

  return (named, claims) => {
    const topic = { ...named, sources: sourcesCitedBy(claims) };
    if (brain.layout.filing || topic.sources.some((source) => !shared.has({ source })))
      return destinationOf(topic, context);
    const exact = destinationOf(topic, context);
    if (exact.existing) return exact;

    const fresh = proposedPage({ ...exact, title: topic.title, claims });
    const isOpen = ({ place }: Page): boolean =>
      brain.layout.vaultOf?.(place.path) === brain.layout.vaultOf?.(exact.path) &&
      ("consumer" in place || (isHome(place, context) && !topic.sources.includes(place.path)));
    const alike = [...new Set([...termSet(topic.title)].flatMap((term) => pagesByTerm().get(term) ?? []))]
      .map((page) => ({ page, likeness: nameLikeness(fresh, page) }))
      .filter(({ page, likeness }) => likeness > 0 && isOpen(page));
    const place = bestFirst(alike, ({ likeness }) => likeness)[0]?.page.place;
    if (!place) {
      for (const term of termSet(exact.title)) addTo(pagesByTerm(), term, proposedPage({ ...exact, claims }));
      return exact;
    }
    if ("consumer" in place) return place;
    if (place.type !== "knowledge") return into(place, PAGE_HEADING);
    return destinationOf({ ...topic, title: place.path }, context);
  };
}

function namesOf(note: Note): Page[] {
  const names = new Set([note.title, stemOf(note.path), ...note.aliases]);
  return Array.from(names, (name) => ({ name, place: note, text: (): string => bodyOf(note) }));
}

function isNewKnowledge({ type, existing }: ClaimsOperation): boolean {
  return type === "knowledge" && !existing;
}

function proposedPage({ path, title, consumer, claims }: Destination & { readonly claims: readonly Claim[] }): Page {
  const text = (): string => claims.map((claim) => claim.text).join("\n");
  return { name: title, place: { path, title, consumer, existing: false }, text };
}
