/** With no model: a dated digest for a topic that several dailies link to and that has no page. */
import { parseDay } from "../../base/dates";
import { addTo } from "../../base/grouping";
import { slug } from "../../base/names";
import { quotableBody } from "../../brain/sources";
import { outlineOf } from "../../markdown/blocks";
import { comparable, widen } from "../../markdown/quotation";
import type { Claim } from "../../review/claims/claim";
import type { PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { isStatement } from "./marks";
import { destinationOf, noteDraft, pendingDestinations } from "./topics";
import { verbatimClaim, writable } from "./verbatim";

interface Mention {
  readonly episode: Episode;
  readonly target: string;
  readonly start: number;
  readonly end: number;
}

/** Gives how many it proposed. The best topics are those on which the most days have something to say. */
export async function proposeDigests(episodes: readonly Episode[], context: PhaseContext): Promise<number> {
  const { settings, known } = context;
  const days = (claims: readonly Claim[]): number => new Set(claims.map((claim) => claim.evidence.source)).size;
  const topics = [...mentionsByTopic(episodes, context).values()]
    .filter((mentions) => new Set(mentions.map((mention) => mention.episode)).size >= settings.digestDailies)
    .map((mentions) => ({
      title: mentions[0]?.target ?? "",
      claims: claimsFrom(mentions, context.brain.layout.labelFirst),
    }))
    .filter(({ claims }) => days(claims) >= Math.min(2, settings.digestDailies))
    .sort((a, b) => days(b.claims) - days(a.claims) || b.claims.length - a.claims.length);

  let proposed = 0;
  for (const { title, claims } of topics.slice(0, settings.digests)) {
    const fresh = await writable(
      claims.filter((claim) => !known.isQuoted(claim.evidence)),
      context,
    );
    const destination = destinationOf({ title, consumer: title, wanted: true }, context);
    const isPending = pendingDestinations(context).some((each) => each.path === destination.path);
    if (days(fresh) < (isPending ? 1 : Math.min(2, settings.digestDailies))) continue;
    const how = "taken word for word from dailies that link to this unwritten page";
    if ((await context.propose(noteDraft(context, destination, fresh, { how, stamp: false }))).status === "queued")
      proposed++;
  }
  return proposed;
}

function mentionsByTopic(episodes: readonly Episode[], { brain }: PhaseContext): Map<string, Mention[]> {
  const topics = new Map<string, Mention[]>();
  for (const episode of episodes.filter(({ note }) => note.type === "daily")) {
    for (const edge of brain.edgesFrom(episode.note.path)) {
      const { role, target, isPath, start = 0, end = 0 } = edge.reference;
      if (edge.to !== undefined || role !== "link" || isPath || brain.surroundings.leadsSomewhere(edge)) continue;
      // Yesterday, this week and this month are navigation, not topics.
      if (parseDay(target) || /\d{4}-?(W\d|Q\d|\d\d)/.test(target)) continue;
      const { bodyStart } = episode.note;
      addTo(topics, slug(target), { episode, target, start: start - bodyStart, end: end - bodyStart });
    }
  }
  return topics;
}

/** Each sentence or item that mentions the topic, or stands under a heading that does. Repeated words count once. */
function claimsFrom(mentions: readonly Mention[], labelFirst: boolean): Claim[] {
  const claims = new Map<string, Claim>();
  for (const { episode, start, end } of mentions) {
    const body = quotableBody(episode.note);
    const blocks = outlineOf(body);
    const block = blocks.find((each) => each.start <= start && start < each.end);
    const items =
      block?.kind === "heading"
        ? blocks.filter((each) => each.parent === block && each.kind !== "heading" && each.kind !== "code")
        : [];
    const ranges = items.map((item) => [item.start, item.treeEnd] as const);
    if (block && block.kind !== "heading")
      ranges.push(block.kind === "item" ? [block.start, block.treeEnd] : widen(body, [start, end]));
    for (const [from, to] of ranges) {
      const claim = verbatimClaim(episode, from, to, episode.date, labelFirst);
      if (isStatement(claim.evidence.quote) && !/^\[[xX]\]/.test(claim.evidence.quote))
        claims.set(comparable(claim.text), claim);
    }
  }
  return [...claims.values()];
}
