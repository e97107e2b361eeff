/**
 * The `dream` phase looks across recent notes and sessions for what no single one shows. In one request, a model names
 * links, patterns, lessons from corrections, and unfinished threads. With no model, the phase still tracks the open
 * loops and the affect. What it proposes waits for a person, and the rest goes in the notebook and the journal.
 */

import { compareDays, counted, DATE_UNKNOWN, dayOrUnknown } from "../../base";
import type { Shared } from "../../brain/shared-view";
import { askInHalves } from "../shared/halves";
import { countQueued } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "../shared/phase";
import { element, joined, type PromptText, safeLine, shown, steering } from "../shared/prompt";
import { setNoteAside, setTurnsAside } from "../shared/set-aside";
import { regulate } from "./affect";
import { areLinked, proposeLinks, proposePatterns } from "./connections";
import { gatherLoops, isHandoff, type Loop, Loops, proposeClearing, saysItIsFinished } from "./loops";
import { DREAM_JOBS, type DreamAnswer, type DreamJob, type DreamSource, dreamInquiry } from "./request";
import { noteDrift, proposeLessons } from "./rules";
import { markNotes, newNotes, notesToShow } from "./shown-notes";
import { conversationsToShow, TURNS } from "./shown-turns";

const DREAM_CHARACTERS = 400;
/** With a smaller share of their budgets, excerpts would say nothing. */
const LEAST_BUDGET = 0.25;

export const dream: Phase = {
  name: "dream",
  section: "Integrated",
  lightest: "full",
  focus: /dream|pattern|friction/,
  scopes: ["session"],
  needs: "upkeep",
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

/** Asks the model, and acts on its answer. It gives nothing where nothing is new. */
async function reflect(loops: Loops, context: PhaseContext): Promise<PhaseResult | undefined> {
  const { brain, settings, readings } = context;
  const sized = await withBudgetsThatFit(context);
  const talk = await conversationsToShow(sized);
  if (talk.failure) return talk.failure;
  const fresh = newNotes(context);
  if (fresh.length + talk.sources.length === 0) return undefined;
  const spoken = talk.sources.map(({ text }) => text).join("\n");
  const showing = [...(await notesToShow(fresh, spoken, sized)), ...talk.sources];
  if (showing.length === 0) return undefined;
  const asked = loops.askable(showing.map(({ text }) => text).join("\n"));
  const { answer, setbacks } = await askAbout(showing, asked, context);
  if (setbacks.length > 0) return resultOf(`${counted(showing.length, "source")} to reflect on.`, setbacks);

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

/** About how many characters of prose make a token, by the cautious estimate that requests are measured with. */
const CHARACTERS_PER_TOKEN = 2.5;

/** Where the model's context is small, every source is shown more briefly, so that they still meet in one request. */
async function withBudgetsThatFit(context: PhaseContext): Promise<PhaseContext> {
  const { settings, scope, judge } = context;
  const room = await judge?.room({ ...dreamInquiry(DREAM_JOBS), prompt: steering(context) });
  const wanted = (settings.dreamNoteCharacters + settings.dreamTurnCharacters) * (scope.mode === "deep" ? 2 : 1);
  const share = Math.max(LEAST_BUDGET, ((room ?? wanted) * CHARACTERS_PER_TOKEN) / wanted);
  if (share >= 1) return context;
  const dreamNoteCharacters = Math.ceil(settings.dreamNoteCharacters * share);
  const dreamTurnCharacters = Math.ceil(settings.dreamTurnCharacters * share);
  return { ...context, settings: { ...settings, dreamNoteCharacters, dreamTurnCharacters } };
}

/** One request, as a rule. Where the sources have to be shown in halves, the answers are joined. */
async function askAbout(
  showing: readonly DreamSource[],
  loops: ReadonlyMap<string, Shared<Loop>>,
  context: PhaseContext,
): Promise<{ answer: DreamAnswer; setbacks: Setback[] }> {
  const answers: DreamAnswer[] = [];
  const setbacks = await askInHalves(showing, {
    async ask(sources, canShrink): Promise<Setback | undefined> {
      // A source that is tried alone must not be blamed for an open loop, or crowded out by one.
      const asked = sources.length === 1 && showing.length > 1 ? new Map() : loops;
      const inquiry = dreamInquiry(jobsFor(sources, asked.size, context));
      const prompt = promptFor(sources, asked, context);
      const judgement = await context.judge?.ask({ purpose: "dream", tier: "strong", ...inquiry, prompt, canShrink });
      if (judgement?.outcome !== "answered") return judgement;
      answers.push(judgement.answer);
      return undefined;
    },
    refused({ name, piece }): void {
      const note = context.brain.notes.get(name);
      if (piece) setTurnsAside(piece.transcript, piece.parts, context);
      else if (note) setNoteAside(note, context);
    },
  });
  const lists = DREAM_JOBS.map((job) => [job, answers.flatMap((answer): unknown[] => answer[job] ?? [])]);
  return { answer: Object.fromEntries(lists), setbacks };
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
