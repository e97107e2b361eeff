/** With no model: a dated digest for a topic that has no page, and about which several dailies state something. */

import { addTo, firstAfter, groupBy, memoized, slug } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { quotableBody } from "../../brain/sources";
import {
  type Block,
  checkBoxOf,
  comparable,
  hasOpenBox,
  isSubstantial,
  linksIn,
  outlineOf,
  type Range,
  sentencesOf,
  withoutWholeLinks,
} from "../../markdown";
import type { Claim } from "../../review/claims/claim";
import { pendingOperations } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { announces, type Framing, framingsOf } from "./lead-ins";
import { isStatement } from "./marks";
import { isSubjectName } from "./subjects";
import { destinationOf, noteDraft, READING_PHASES } from "./topics";
import { verbatimClaim, writable } from "./verbatim";

/** What tells of the writer's day, and not of the topic. */
const DIARY = /\b(?:I|[Mm]y|me|[Ww]e|[Tt]oday|[Yy]esterday|[Tt]omorrow|[Tt]onight)\b|[:;]-?[)D(](?!\w)|!(?!\S)/;

interface Mention {
  readonly episode: Episode;
  readonly target: string;
  readonly start: number;
}

/** Proposes digests for the topics on which the most days have something to say. */
export async function proposeDigests(episodes: readonly Episode[], context: PhaseContext): Promise<void> {
  const { settings, known } = context;
  if (context.brain.layout.showsLinkingBlocks) return;
  const days = (claims: readonly Claim[]): number => new Set(claims.map((claim) => claim.evidence.source)).size;
  const readingOf = memoized(read);
  const topics = [...mentionsByTopic(episodes, context).values()]
    .filter((mentions) => new Set(mentions.map((mention) => mention.episode)).size >= settings.digestDailies)
    .flatMap((mentions) => {
      const title = mentions[0]?.target ?? "";
      const claims = isSubjectName(title, context) ? claimsFrom(mentions, readingOf, context.brain) : [];
      // A name that mostly comes up in passing, or in a diary, would get a page of scraps.
      const isStudied =
        days(claims) * 3 >= new Set(mentions.map(({ episode }) => episode)).size * 2 &&
        days(claims.filter(({ evidence }) => isAbout(title, evidence.quote))) * 3 >= days(claims);
      return isStudied ? { title, claims } : [];
    })
    .filter(({ claims }) => days(claims) >= settings.digestDailies)
    .sort((a, b) => days(b.claims) - days(a.claims) || b.claims.length - a.claims.length);

  for (const { title, claims } of topics.slice(0, settings.digests)) {
    const unquoted = claims.filter((claim) => !known.isQuoted(claim.evidence));
    const fresh = await writable(unquoted, context);
    const destination = destinationOf({ title, consumer: title, wanted: true }, context);
    const isPending = pendingOperations(context, "claims").some((each) => each.path === destination.path);
    if (days(fresh) < (isPending ? 1 : Math.min(2, settings.digestDailies))) continue;
    const how = "taken word for word from dailies that link to this unwritten page";
    await context.propose({ ...noteDraft(context, destination, fresh, { how, stamp: false }), joins: READING_PHASES });
  }
}

/** Whether a passage stands under the page's link as a heading, or opens with that link and says something of it alone. */
function isAbout(title: string, quote: string): boolean {
  if (!slug(quote).includes(slug(title))) return true;
  const [own = "", ...nested] = quote.split("\n");
  const [link, ...others] = linksIn(own, 0, false);
  const opens = slug(link?.target ?? "") === slug(title) && /^(?:\p{L}{1,3} )?\W*$/u.test(own.slice(0, link?.start));
  return opens && others.length === 0 && (nested.length > 1 || isSubstantial(withoutWholeLinks(own, " ")));
}

function mentionsByTopic(episodes: readonly Episode[], { brain }: PhaseContext): Map<string, Mention[]> {
  const topics = new Map<string, Mention[]>();
  for (const episode of episodes.filter(({ note }) => note.type === "daily")) {
    for (const edge of brain.edgesFrom(episode.note.path)) {
      const { role, target, isPath, start = 0 } = edge.reference;
      if (edge.to !== undefined || role !== "link" || isPath || brain.surroundings.leadsSomewhere(edge)) continue;
      const { bodyStart } = episode.note;
      addTo(topics, slug(target), { episode, target, start: start - bodyStart });
    }
  }
  return topics;
}

/** Each sentence or item that mentions the topic, or stands under a heading that does. Repeated words count once. */
function claimsFrom(mentions: readonly Mention[], readingOf: (episode: Episode) => Reading, brain: Snapshot): Claim[] {
  const claims = new Map<string, Claim>();
  const seen = new Set<Range>();
  for (const { episode, start } of mentions) {
    const { units, under, framings } = readingOf(episode);
    const unit = units[firstAfter(units, ({ range }) => range[0], start) - 1];
    if (!unit || start >= unit.range[1] || seen.has(unit.range)) continue;
    seen.add(unit.range);
    const isHeading = unit.block.kind === "heading";
    for (const block of isHeading ? (under.get(unit.block) ?? []) : [unit.block]) {
      const framing = framings.get(block);
      if (!framing || framing.isUnsettled || block.kind === "heading" || block.kind === "code") continue;
      const [from, to] = isHeading || block.kind === "item" ? [block.start, block.treeEnd] : unit.range;
      const leadIns = framing.leadIns.map(({ text }) => text).filter(announces);
      const label = episode.date ?? episode.note.title;
      const claim = verbatimClaim(episode, { start: from, end: to, label, leadIns }, brain);
      const { quote } = claim.evidence;
      if (DIARY.test(claim.text) || hasOpenBox(quote) || !isSubstantial(withoutWholeLinks(quote, " "))) continue;
      if (isStatement(quote) && checkBoxOf(quote) !== "ticked" && !(block.kind === "paragraph" && announces(quote)))
        claims.set(comparable(claim.text), claim);
    }
  }
  return [...claims.values()];
}

/** An episode's structure, worked out once for all the links in it. */
interface Reading {
  /** In order: each sentence of a paragraph, and every other block whole. */
  readonly units: readonly { readonly block: Block; readonly range: Range }[];
  readonly under: ReadonlyMap<Block | undefined, readonly Block[]>;
  readonly framings: ReadonlyMap<Block, Framing>;
}

function read({ note }: Episode): Reading {
  const body = quotableBody(note);
  const blocks = outlineOf(body);
  const units = blocks.flatMap((block) => {
    const whole: Range = [block.start, block.end];
    return (block.kind === "paragraph" ? sentencesOf(body, whole) : [whole]).map((range) => ({ block, range }));
  });
  return { units, under: groupBy(blocks, ({ parent }) => parent), framings: framingsOf(body, blocks) };
}
