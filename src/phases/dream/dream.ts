/**
 * The `dream` phase looks across recent notes and sessions for what no single one shows. In one request, a model names
 * links, patterns, lessons from corrections, and unfinished threads. With no model, the phase still tracks the open
 * loops and the affect. What it proposes waits for a person, and the rest goes in the notebook and the journal.
 */

import { compareDays, counted, DATE_UNKNOWN, dayOrUnknown } from "../../base";
import type { Shared } from "../../brain/shared-view";
import { countQueued } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { element, joined, type PromptText, safeLine, shown, steering } from "../shared/prompt";
import { regulate } from "./affect";
import { areLinked, proposeLinks, proposePatterns } from "./connections";
import { gatherLoops, isHandoff, type Loop, Loops, proposeClearing, saysItIsFinished } from "./loops";
import { type DreamJob, type DreamSource, dreamInquiry } from "./request";
import { noteDrift, proposeLessons } from "./rules";
import { markNotes, newNotes, notesToShow } from "./shown-notes";
import { conversationsToShow, TURNS } from "./shown-turns";

const DREAM_CHARACTERS = 400;

export const dream: Phase = {
  name: "dream",
  section: "Integrated",
  lightest: "full",
  focus: /dream|pattern|friction/,
  scopes: ["session"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const affect = await regulate(context);
    const loops = new Loops(context);
    const queued = countQueued(context);
    const handoffs = context.scope.session ? [] : context.shared.notes.filter(isHandoff);
    for (const note of handoffs) await gatherLoops(note, loops, context);
    const reflected = context.judge ? await reflect(loops, context) : undefined;
    for (const note of handoffs.filter(saysItIsFinished)) await proposeClearing(note, loops, context);

    const journal = {
      integrated: reflected?.journal?.integrated ?? [],
      regulated: [
        ...affect.lines,
        ...(reflected?.journal?.regulated ?? []),
        ...loops.closedNow.map(({ text }) => `Closed: ${text}`),
      ],
      openLoops: loops.open.map(
        ({ text, source, date, undated }) =>
          `Open${undated ? `, ${DATE_UNKNOWN}` : ` since ${date}`}: ${text} (${source})`,
      ),
    };
    const lines = Object.values(journal).flat();
    for (const line of lines) context.remark(line);
    if (reflected) return { ...reflected, journal };

    const withModel = "A model would link related notes, name patterns, and turn corrections into feedback rules.";
    if (lines.length === 0 && queued() === 0)
      return { status: "skipped", reason: context.judge ? "Nothing is new since the last dream." : withModel };
    if (!context.judge) context.remark(withModel);
    const reason = `Counted ${counted(affect.corrections, "new correction")}, and carried ${counted(loops.open.length, "open loop")}.`;
    return { status: "done", reason, journal };
  },
};

/** Makes the one request, and acts on its answer. It gives nothing where nothing is new. */
async function reflect(loops: Loops, context: PhaseContext): Promise<PhaseResult | undefined> {
  const { brain, settings, readings } = context;
  const talk = await conversationsToShow(context);
  if (talk.failure) return talk.failure;
  const fresh = newNotes(context);
  if (fresh.length + talk.sources.length === 0) return undefined;
  const spoken = talk.sources.map(({ text }) => text).join("\n");
  const showing = [...(await notesToShow(fresh, spoken, context)), ...talk.sources];
  if (showing.length === 0) return undefined;
  const asked = loops.askable(showing.map(({ text }) => text).join("\n"));
  const judgement = await context.judge?.ask({
    purpose: "dream",
    tier: "strong",
    ...dreamInquiry(jobsFor(showing, asked.size, context)),
    prompt: promptFor(showing, asked, context),
  });
  if (judgement?.outcome !== "answered")
    return resultOf(`${counted(showing.length, "source")} to reflect on.`, judgement && [judgement]);

  const { answer } = judgement;
  const dreamed = { ...context, answer, sources: new Map(showing.map((source) => [source.id, source])) };
  await loops.update(asked, dreamed);
  const lessons = await proposeLessons(dreamed);
  const drift = await noteDrift(dreamed);
  const patterns = await proposePatterns(dreamed);
  const links = await proposeLinks(dreamed);
  const cleared: string[] = [];
  for (const { kind, name, id } of showing) {
    const note = kind === "handoff" && answer.finished?.includes(id) && brain.notes.get(name);
    const proposal = note && (await proposeClearing(note, loops, context));
    if (proposal) cleared.push(proposal);
  }
  const dreams = (answer.dreams ?? []).filter((each) => /\p{L}/u.test(each)).slice(0, settings.dreams);
  const speculations = await Promise.all(dreams.map((each) => safeLine(each, DREAM_CHARACTERS)));

  markNotes(fresh, [...patterns.ids, ...links, ...cleared], context);
  if (talk.keys.length > 0) readings.record("dream", TURNS, talk.keys.join(" "), [...lessons, ...drift.ids]);
  if (talk.left > 0) context.next(`Dream on ${counted(talk.left, "more transcript")}.`);
  const made = Object.entries({ link: links, pattern: patterns.ids, "feedback rule": [...lessons, ...drift.ids] })
    .filter(([, ids]) => ids.length > 0)
    .map(([noun, ids]) => counted(ids.length, noun));
  return {
    status: "done",
    reason: `Reflected on ${counted(showing.length, "source")}${made.length > 0 ? `, and proposed ${made.join(", ")}` : ""}.`,
    journal: {
      integrated: [...patterns.lines, ...speculations.map((each) => `Dream (speculative, never a source): ${each}`)],
      regulated: drift.lines,
    },
  };
}

/** The parts of the request that these sources give anything to work on. */
function jobsFor(showing: readonly DreamSource[], loops: number, { settings }: PhaseContext): DreamJob[] {
  const count = (kind: DreamSource["kind"]): number => showing.filter((source) => source.kind === kind).length;
  const wanted: Record<DreamJob, boolean> = {
    links: count("note") > 1 && settings.dreamLinks > 0,
    patterns: count("episode") > 0 || count("conversation") > 1,
    dreams: settings.dreams > 0,
    loops: true,
    closed: loops > 0,
    lessons: count("conversation") > 0,
    drifts: count("conversation") > 0,
    finished: count("handoff") > 0,
  };
  return (Object.keys(wanted) as DreamJob[]).filter((job) => wanted[job]);
}

function promptFor(
  showing: readonly DreamSource[],
  asked: ReadonlyMap<string, Shared<Loop>>,
  context: PhaseContext,
): PromptText {
  const notes = showing.filter(({ kind }) => kind === "note");
  const sources = showing
    .toSorted((a, b) => Number(b.kind === "note") - Number(a.kind === "note") || compareDays(a.date, b.date))
    .map((source) => {
      const { id, kind, title, date, text } = source;
      if (kind !== "note") return element(kind, { id, title: title || undefined, date: dayOrUnknown(date) }, text);
      const linked = notes.filter((other) => other.id !== id && areLinked(source, other, context.brain));
      const ids = linked.map((other) => other.id).join(" ");
      return element(kind, { id, title: title || undefined, linked: ids || undefined }, text);
    });
  const open = Array.from(asked, ([id, loop]) =>
    shown(loop, `${id} (${loop.undated ? DATE_UNKNOWN : loop.date}): ${loop.text}`),
  );
  return joined([joined([...sources, open.length > 0 && element("open", {}, open)], "\n"), steering(context)]);
}
