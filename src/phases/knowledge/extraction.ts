/** A model reads sources and states claims; code verifies each, allows one repair, and lists what it drops. */
import { isOpen } from "../../brain/note";
import { clipped } from "../../brain/wording";
import { placeOf } from "../../review/identity";
import type { Claim } from "../../review/proposal";
import { type Passage, verifyClaim } from "../../review/verify";
import { brainTools } from "../brain-tools";
import type { PhaseContext, Setback } from "../phase";
import { isPrivate } from "../privacy";
import { element, steering } from "../prompt";
import { claimsAnswer, repairPrompt, type StatedClaim } from "./extraction-prompt";
import { canTakeClaims, type Destination, destinationOf, noteDraft, pendingDestinations, type Topic } from "./topics";

/** An episode or a transcript, or a piece of one. */
export interface Source {
  readonly id: string;
  readonly title: string;
  readonly date: string;
  /** As the model sees it. */
  readonly text: string;
  /** Where its quotations must be found. */
  readonly passages: readonly Passage[];
}

export interface Finding {
  readonly claim: Claim;
  readonly topic: Topic;
}

export interface Extraction {
  readonly purpose: string;
  readonly system: string;
  readonly sources: readonly Source[];
  /** Found earlier in this phase and not yet proposed, so that one subject keeps one title. */
  readonly earlier: readonly Finding[];
}

const RELATED_NOTES = 6;
const KNOWN_CLAIMS = 40;
const LISTED_NAMES = 30;

export async function extract(
  context: PhaseContext,
  { purpose, system, sources, earlier }: Extraction,
): Promise<Finding[] | Setback> {
  const { judge } = context;
  if (!judge) return [];
  const quoted = sources.map(({ id, title, date, text }) => element("source", { id, title, date }, text)).join("\n\n");
  const prompt = `${background(context, sources, earlier)}${quoted}${steering(context)}`;
  const inquiry = { purpose, system, prompt, schema: claimsAnswer, tools: brainTools(context) };
  const first = await judge.ask(inquiry);
  if (first.outcome !== "answered") return first;

  const { findings, faults } = await check(first.answer.claims, sources, context);
  const repairable = faults.filter(({ fault }) => !fault.includes("secret"));
  const second =
    repairable.length > 0
      ? await judge.ask({
          ...inquiry,
          purpose: `${purpose} (repair)`,
          prompt: `${prompt}\n\n${repairPrompt(repairable)}`,
        })
      : undefined;
  const repaired = second?.outcome === "answered" ? (await check(second.answer.claims, sources, context)).findings : [];
  const added = repaired
    .filter(({ claim }) => !findings.some((each) => each.claim.text === claim.text))
    .slice(0, repairable.length);
  for (const { claim, fault } of faults) {
    const isMended = added.some(
      (each) => each.claim.text === claim.text || each.claim.evidence.quote.includes(claim.quote.trim()),
    );
    if (!isMended && added.length < faults.length)
      context.leaveOut({ source: claim.source, text: claim.text, reason: fault });
  }
  return [...findings, ...added];
}

async function check(
  stated: readonly StatedClaim[],
  sources: readonly Source[],
  { brain }: PhaseContext,
): Promise<{ findings: Finding[]; faults: { claim: StatedClaim; fault: string }[] }> {
  const findings: Finding[] = [];
  const faults: { claim: StatedClaim; fault: string }[] = [];
  for (const claim of stated) {
    const passages = sources.filter((source) => source.id === claim.source).flatMap((source) => source.passages);
    const lack =
      passages.length === 0
        ? "it names a source that was not given"
        : !/\p{L}/u.test(claim.consumer)
          ? "it names no consumer"
          : !/[\p{L}\p{N}]/u.test(claim.topic) && "it names no topic";
    const verdict = lack ? { fault: lack } : await verifyClaim(passages, claim);
    if ("fault" in verdict) faults.push({ claim, fault: verdict.fault });
    else
      findings.push({
        claim: verdict.verified,
        topic: { title: claim.topic, consumer: brain.resolve(claim.consumer, "")?.path ?? claim.consumer },
      });
  }
  return { findings, faults };
}

/** The projects, the knowledge notes nearest to the sources, and what those and the queue already say. */
function background(context: PhaseContext, sources: readonly Source[], earlier: readonly Finding[]): string {
  const { brain } = context;
  const isShared = (path: string): boolean => {
    const note = brain.notes.get(path);
    return !note || !isPrivate(note, context);
  };
  const projects = [...brain.notes.values()].filter(
    (note) => note.type === "project" && isOpen(note) && isShared(note.path),
  );
  const keep = (path: string): boolean => canTakeClaims(brain.notes.get(path)) && isShared(path);
  const nearest = sources.flatMap(({ title, text }) =>
    context.index("knowledge").similar({ key: "", title, body: text }, RELATED_NOTES, keep),
  );
  const related = [...new Set(nearest.sort((a, b) => b.score - a.score).map(({ key }) => key))]
    .slice(0, RELATED_NOTES)
    .flatMap((path) => brain.notes.get(path) ?? []);
  const pending = pendingDestinations(context).filter(
    ({ path, claims }) => isShared(path) && claims.every((claim) => isShared(claim.evidence.source)),
  );

  const topics = [...related, ...earlier.map(({ topic }) => topic), ...pending].map(({ title }) => title);
  const known = [
    ...related.flatMap((note) =>
      brain.layout.observations
        .read(note.text)
        .flatMap((each) => (each.superseded ? [] : [each.quote && each.text.length < 20 ? each.quote : each.text])),
    ),
    ...[...earlier.map(({ claim }) => claim), ...pending.flatMap(({ claims }) => claims)].map((claim) => claim.text),
  ];
  const list = (name: string, items: readonly string[], most: number): string =>
    items.length === 0
      ? ""
      : `${element(
          name,
          {},
          [...new Set(items)]
            .slice(0, most)
            .map((item) => `- ${clipped(item.replace(/\s+/g, " "), 200)}`)
            .join("\n"),
        )}\n\n`;
  return (
    list(
      "projects",
      projects.map(({ title }) => title),
      LISTED_NAMES,
    ) +
    list("topics", topics, LISTED_NAMES) +
    list("known", known, KNOWN_CLAIMS)
  );
}

/** One proposal for each topic. Gives, by source, the ids of the proposals that quote it. */
export async function proposeFindings(
  findings: readonly Finding[],
  context: PhaseContext,
): Promise<Map<string, string[]>> {
  const groups = new Map<string, { destination: Destination; claims: Claim[] }>();
  const firsts = new Map<string, Destination>();
  const taken = new Set<string>();
  for (const { claim, topic } of findings) {
    const said = `${placeOf(claim.evidence)}${claim.text}`;
    if (taken.has(said)) continue;
    taken.add(said);
    if (context.queue.knows(claim.evidence)) {
      context.leaveOut({
        source: claim.evidence.source,
        text: claim.text,
        reason: "it is known, pending or rejected already",
      });
      continue;
    }
    // Claims that share a quotation stay together, since the quotation is their proposal's identity.
    const keys = [placeOf(claim.evidence), topic.title.toLowerCase()];
    const destination = keys.map((key) => firsts.get(key)).find(Boolean) ?? destinationOf(topic, context);
    for (const key of keys) if (!firsts.has(key)) firsts.set(key, destination);
    const group = groups.get(destination.path) ?? { destination, claims: [] };
    group.claims.push(claim);
    groups.set(destination.path, group);
  }

  const bySource = new Map<string, string[]>();
  for (const { destination, claims } of groups.values()) {
    const { id } = await context.propose(
      noteDraft(context, destination, claims, { how: "each quotation verified", stamp: true }),
    );
    for (const source of new Set(claims.map((claim) => claim.evidence.source)))
      bySource.set(source, [...(bySource.get(source) ?? []), id]);
  }
  return bySource;
}
