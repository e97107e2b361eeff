/**
 * What `consolidate` can do with no model, using only the writer's own words: notes from the items that the writer
 * marked, and dated digests for topics that several dailies link to and that have no page.
 */

import {
  addTo,
  clipped,
  counted,
  firstAfter,
  groupBy,
  memoized,
  monthName,
  oneLine,
  parseDay,
  slug,
  stemOf,
} from "../../base";
import type { Snapshot } from "../../brain/brain";
import type { Edge } from "../../brain/graph";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { quotableBody } from "../../brain/sources";
import { certainAncestorsOf, isGuess } from "../../brain/tree";
import {
  type Block,
  beforeBlockId,
  checkBoxOf,
  comparable,
  firstText,
  outlineOf,
  type Range,
  searchIn,
  sentencesOf,
  withoutBold,
  withoutLinks,
  withoutQuoteMarks,
} from "../../markdown";
import { redact } from "../../model/secrets/redact";
import type { Claim, Evidence } from "../../review/claims/claim";
import { countQueued, pendingOperations } from "../shared/pending";
import { limit, type PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { announces, type Framing, framingsOf } from "./lead-ins";
import { headingLabel, isStatement, type Mark, marksIn } from "./marks";
import { canTakeClaims, destinationOf, noteDraft, type Topic } from "./topics";

const LONGEST_ITEM = 2000;
/** How many of the links in one block are looked at for its topic. */
const MOST_LINKS = 50;

/** The same words in this many episodes come from a template. */
const TEMPLATE_REPEATS = 3;
/** Headings that any day or meeting may have. */
const GENERIC_HEADING =
  /^(notes?|log|today|journal|morning|afternoon|evening|work|misc|summary|agenda|discussion|minutes|daily.*|.*\d{4}.*|\w+day\b.*)$/i;

/** Proposes the marked items, in one note for each topic. */
export async function proposeMarkedNotes(episodes: readonly Episode[], context: PhaseContext): Promise<void> {
  const { brain, known, settings } = context;
  const repeats = new Map<string, { episode: Episode; mark: Mark; claim: Claim }[]>();
  for (const episode of episodes) {
    for (const mark of marksIn(quotableBody(episode.note), episode.note.title)) {
      const claim = verbatimClaim(episode, mark, brain);
      const words = comparable(claim.text);
      repeats.set(words, [...(repeats.get(words) ?? []).slice(1 - TEMPLATE_REPEATS), { episode, mark, claim }]);
    }
  }

  const topicsOf = memoized((episode: Episode) => topicsIn(episode, context));
  const groups = new Map<string, { topic: Topic; claims: Claim[] }>();
  for (const found of repeats.values()) {
    const oldest = found.at(-1);
    if (!oldest || (found.length >= TEMPLATE_REPEATS && !oldest.mark.explicit)) continue;
    if (found.some(({ claim }) => known.isQuoted(claim.evidence))) continue;
    const { path } = oldest.episode.note;
    const topic = { ...topicsOf(oldest.episode)(oldest.mark), sources: [path] };
    const key = `${brain.layout.vaultOf?.(path)} ${topic.title}`;
    const group = groups.get(key) ?? { topic, claims: [] };
    group.claims.push(oldest.claim);
    groups.set(key, group);
  }

  const queued = countQueued(context);
  for (const [index, group] of [...groups.values()].entries()) {
    if (queued() >= limit(context, settings.markedNotes)) {
      context.next(`Consolidate what is marked on ${counted(groups.size - index, "more topic")}.`);
      break;
    }
    const claims = await writable(group.claims, context);
    if (claims.length === 0) continue;
    const how = "marked by the writer and taken word for word";
    await context.propose(noteDraft(context, destinationOf(group.topic, context), claims, { how, stamp: false }));
  }
}

/** Gives what each of an episode's items is about. */
function topicsIn(episode: Episode, context: PhaseContext): (mark: Mark) => Topic {
  const { brain } = context;
  const { note } = episode;
  const edges = brain.edgesFrom(note.path).filter(({ reference }) => reference.role === "link");
  const startOf = ({ reference }: Edge): number => (reference.start ?? -1) - note.bodyStart;
  const linksWithin = ({ start, end }: Pick<Block, "start" | "end">): Edge[] => {
    const first = firstAfter(edges, startOf, start - 1);
    return edges.slice(first, Math.min(first + MOST_LINKS, firstAfter(edges, startOf, end - 1)));
  };
  const project = projectOf(note, context);
  return (mark: Mark): Topic => {
    const above: Block[] = [];
    for (let block = mark.block.parent; block; block = block.parent) above.push(block);
    return topicOf(episode, { above, links: [mark, ...above].flatMap(linksWithin), project }, context);
  };
}

/** What is around an item: the blocks above it, the links in it and in them, and its episode's project. */
interface Setting {
  readonly above: readonly Block[];
  readonly links: readonly Edge[];
  readonly project: Note | undefined;
}

/** What an item is about: the page that it or its headings link to, else its source's project, subject or month. */
function topicOf({ note, date }: Episode, { above, links, project }: Setting, context: PhaseContext): Topic {
  const { brain, shared } = context;
  const about = (name: string, consumer = name): Topic => ({
    title: `${clipped(withoutLinks(name), 65)}: decisions and lessons`,
    consumer,
  });
  const pages = links
    .filter((edge) => !isGuess(edge, brain))
    .flatMap(({ to }) => shared.note(to ?? "") ?? [])
    .filter((page) => page.type !== "daily" && page.type !== "meeting");
  const page = pages.find((each) => !isWork(each)) ?? (pages[0] && projectOf(pages[0], context)) ?? project;
  if (canTakeClaims(page))
    return {
      title: brain.layout.vaultOf?.(page.path) === brain.layout.vaultOf?.(note.path) ? page.path : page.title,
      consumer: (project ?? page).title,
    };
  if (page) return about(page.title, page.path);

  const wanted = links.find(
    ({ to, reference }) => to === undefined && !reference.isPath && !brain.layout.readDay(reference.target),
  );
  const named = wanted?.reference.target ?? firstText(note.fields, "project");
  if (named) return about(named);
  if (note.type !== "daily")
    return about(parseDay(note.title) ? stemOf(note.path).replaceAll(".", " ") : note.title, note.path);
  const headings = above.flatMap(({ kind, start, end }) => (kind === "heading" ? bodyOf(note).slice(start, end) : []));
  const heading = headings.find((text) => !headingLabel(text) && !GENERIC_HEADING.test(text) && text !== note.title);
  // Where the layout files entries by kind, they are named for their subject alone, so the heading may name one.
  if (heading && brain.layout.filing) return { title: heading, consumer: heading };
  const period = date ? `${monthName(date)} ${date.slice(0, 4)}` : note.title;
  return heading ? about(heading) : about(period, `Looking back on ${period}`);
}

/** A note's project, else the top of its tree. A private one would lend its title to shared knowledge. */
function projectOf(note: Note, { brain, shared }: PhaseContext): Note | undefined {
  const named = brain.edgesFrom(note.path).find((edge) => edge.reference.key === "project")?.to;
  const ancestors = shared.only(certainAncestorsOf(brain, note.path)).filter((each) => each.type !== "goal");
  return shared.note(named ?? "") ?? ancestors.find((each) => each.type === "project") ?? ancestors.at(-1);
}

interface Mention {
  readonly episode: Episode;
  readonly target: string;
  readonly start: number;
}

/** Proposes digests for the topics on which the most days have something to say. */
export async function proposeDigests(episodes: readonly Episode[], context: PhaseContext): Promise<void> {
  const { settings, known } = context;
  const days = (claims: readonly Claim[]): number => new Set(claims.map((claim) => claim.evidence.source)).size;
  const readingOf = memoized(read);
  const topics = [...mentionsByTopic(episodes, context).values()]
    .filter((mentions) => new Set(mentions.map((mention) => mention.episode)).size >= settings.digestDailies)
    .map((mentions) => ({ title: mentions[0]?.target ?? "", claims: claimsFrom(mentions, readingOf, context.brain) }))
    .filter(({ claims }) => days(claims) >= Math.min(2, settings.digestDailies))
    .sort((a, b) => days(b.claims) - days(a.claims) || b.claims.length - a.claims.length);

  for (const { title, claims } of topics.slice(0, settings.digests)) {
    const unquoted = claims.filter((claim) => !known.isQuoted(claim.evidence));
    const fresh = await writable(unquoted, context);
    const destination = destinationOf({ title, consumer: title, wanted: true }, context);
    const isPending = pendingOperations(context, "claims").some((each) => each.path === destination.path);
    if (days(fresh) < (isPending ? 1 : Math.min(2, settings.digestDailies))) continue;
    const how = "taken word for word from dailies that link to this unwritten page";
    await context.propose(noteDraft(context, destination, fresh, { how, stamp: false }));
  }
}

function mentionsByTopic(episodes: readonly Episode[], { brain }: PhaseContext): Map<string, Mention[]> {
  const topics = new Map<string, Mention[]>();
  for (const episode of episodes.filter(({ note }) => note.type === "daily")) {
    for (const edge of brain.edgesFrom(episode.note.path)) {
      const { role, target, isPath, start = 0 } = edge.reference;
      if (edge.to !== undefined || role !== "link" || isPath || brain.surroundings.leadsSomewhere(edge)) continue;
      // Yesterday, this week and this month are navigation, not topics.
      if (brain.layout.readDay(target) || /\d{4}-?(W\d|Q\d|\d\d)/.test(target)) continue;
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

/**
 * A span of an episode as a claim in the writer's own words. It stops before a block's unique id.
 * A note shows a label and the quotation. Where there are lead-ins, it shows them and the item in place of the label.
 */
function verbatimClaim(
  { note, date }: Episode,
  { start, end, label, leadIns = [] }: Span,
  { layout }: Snapshot,
): Claim {
  const quote = beforeBlockId(bodyOf(note).slice(start, end)).trimEnd();
  const plain = (words: string): string =>
    oneLine(withoutBold(withoutQuoteMarks(withoutLinks(words, layout.labelFirst))));
  const opening = leadIns.map(plain).map((each) => (announces(each) ? each : `${each}:`));
  const evidence: Evidence = { source: note.path, origin: "note", quote, start, date };
  return { text: [...opening, plain(quote)].join(" "), ...(opening.length === 0 && { label }), evidence };
}

type Span = Pick<Mark, "start" | "end" | "label" | "leadIns">;

/** The claims that may be written; the report lists the others. */
async function writable(claims: readonly Claim[], context: PhaseContext): Promise<Claim[]> {
  const kept: Claim[] = [];
  for (const claim of claims) {
    const { source, quote } = claim.evidence;
    const note = context.brain.notes.get(source);
    const reason =
      Math.max(quote.length, claim.text.length) > LONGEST_ITEM
        ? "it is too long to be one claim"
        : note && (await quotesSecret(claim, note)) && "it holds a secret";
    if (reason) context.leaveOut({ source, text: claim.label ?? "", reason });
    else kept.push(claim);
  }
  return kept;
}

/** For each note, a test of whether a passage is still in it once its secrets are taken out. */
const inRedacted = memoized(async (note: Note) => searchIn(await redact(note.text)));

/** The whole note is checked too, since a quotation may be one line of a longer secret. */
async function quotesSecret({ text, evidence: { quote } }: Claim, note: Note): Promise<boolean> {
  return (await redact(quote)) !== quote || (await redact(text)) !== text || !(await inRedacted(note))(quote);
}
