/** With no model: notes from what the writer marked, grouped by what each item is about. */

import { monthName, parseDay } from "../../base/dates";
import { stemOf } from "../../base/names";
import { clipped, counted } from "../../base/wording";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { quotableBody } from "../../brain/sources";
import { ancestorsOf } from "../../brain/tree";
import type { Block } from "../../markdown/blocks";
import { firstText } from "../../markdown/fields";
import { withoutLinks } from "../../markdown/links";
import { comparable } from "../../markdown/quotation";
import type { Claim } from "../../review/claims/claim";
import type { PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { headingLabel, type Mark, marksIn } from "./marks";
import { canTakeClaims, destinationOf, noteDraft, type Topic } from "./topics";
import { verbatimClaim, writable } from "./verbatim";

/** The same words in this many episodes come from a template. */
const TEMPLATE_REPEATS = 3;
/** Headings that any day or meeting may have. */
const GENERIC_HEADING =
  /^(notes?|log|today|journal|morning|afternoon|evening|work|misc|summary|agenda|discussion|minutes|daily.*|.*\d{4}.*|\w+day\b.*)$/i;

/** Gives how many it proposed. */
export async function proposeMarkedNotes(episodes: readonly Episode[], context: PhaseContext): Promise<number> {
  const { brain, known, settings, scope } = context;
  const repeats = new Map<string, { episode: Episode; mark: Mark; claim: Claim }[]>();
  for (const episode of episodes) {
    for (const mark of marksIn(quotableBody(episode.note), episode.note.title)) {
      const claim = verbatimClaim(episode, mark.start, mark.end, mark.label, brain.layout.labelFirst);
      const words = comparable(claim.text);
      repeats.set(words, [...(repeats.get(words) ?? []).slice(1 - TEMPLATE_REPEATS), { episode, mark, claim }]);
    }
  }

  const groups = new Map<string, { topic: Topic; claims: Claim[] }>();
  for (const found of repeats.values()) {
    const oldest = found.at(-1);
    if (!oldest || (found.length >= TEMPLATE_REPEATS && !oldest.mark.explicit)) continue;
    if (found.some(({ claim }) => known.isQuoted(claim.evidence))) continue;
    const topic = topicOf(oldest.episode, oldest.mark, brain);
    const group = groups.get(topic.title) ?? { topic, claims: [] };
    group.claims.push(oldest.claim);
    groups.set(topic.title, group);
  }

  let proposed = 0;
  for (const [index, group] of [...groups.values()].entries()) {
    if (proposed >= settings.markedNotes && scope.catchUp === undefined) {
      context.next(`Consolidate what is marked on ${counted(groups.size - index, "more topic")}.`);
      break;
    }
    const claims = await writable(group.claims, context);
    if (claims.length === 0) continue;
    const draft = noteDraft(context, destinationOf(group.topic, context), claims, {
      how: "marked by the writer and taken word for word",
      stamp: false,
    });
    if ((await context.propose(draft)).status === "queued") proposed++;
  }
  return proposed;
}

/** The page that the item or its headings link to; else the source's project, subject or month. */
function topicOf({ note, date }: Episode, mark: Mark, brain: Snapshot): Topic {
  const about = (name: string, consumer = name): Topic => ({
    title: `${clipped(withoutLinks(name), 65)}: decisions and lessons`,
    consumer,
  });
  const above: Block[] = [];
  for (let block = mark.block.parent; block; block = block.parent) above.push(block);
  const links = [mark, ...above].flatMap(({ start, end }) =>
    brain.edgesFrom(note.path).filter(({ reference }) => {
      const at = (reference.start ?? -1) - note.bodyStart;
      return reference.role === "link" && at >= start && at < end;
    }),
  );
  const pages = links
    .flatMap(({ to }) => brain.notes.get(to ?? "") ?? [])
    .filter((page) => page.type !== "daily" && page.type !== "meeting");
  const page =
    pages.find((each) => !isWork(each)) ?? (pages[0] && projectOf(pages[0], brain)) ?? projectOf(note, brain);
  if (canTakeClaims(page)) return { title: page.path, consumer: (projectOf(note, brain) ?? page).title };
  if (page) return about(page.title, page.path);

  const wanted = links.find(
    ({ to, reference }) => to === undefined && !reference.isPath && !parseDay(reference.target),
  );
  const named = wanted?.reference.target ?? firstText(note.fields, "project");
  if (named) return about(named);
  if (note.type !== "daily")
    return about(parseDay(note.title) ? stemOf(note.path).replaceAll(".", " ") : note.title, note.path);
  const headings = above
    .filter((block) => block.kind === "heading")
    .map((block) => bodyOf(note).slice(block.start, block.end));
  const heading = headings.find((text) => !headingLabel(text) && !GENERIC_HEADING.test(text) && text !== note.title);
  // Filed entries are named for their subject alone, so a log's heading may name one that exists.
  if (heading && brain.layout.filing) return { title: heading, consumer: heading };
  const month = `${monthName(date)} ${date.slice(0, 4)}`;
  return heading ? about(heading) : about(month, `Looking back on ${month}`);
}

/** A note's project, else the top of its tree. */
function projectOf(note: Note, brain: Snapshot): Note | undefined {
  const named = brain.edgesFrom(note.path).find((edge) => edge.reference.key === "project")?.to;
  const ancestors = ancestorsOf(brain, note.path).filter((each) => each.type !== "goal");
  return brain.notes.get(named ?? "") ?? ancestors.find((each) => each.type === "project") ?? ancestors.at(-1);
}
