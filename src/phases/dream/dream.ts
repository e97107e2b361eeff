import { compareDays } from "../../base/dates";
import { counted } from "../../base/wording";
import type { Shared } from "../../brain/shared-view";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { element, joined, type PromptText, safeLine, shown, steering } from "../shared/prompt";
import { regulate } from "./affect";
import { areLinked, proposeLinks, proposePatterns } from "./connections";
import { gatherLoops, handoffsOf, type Loop, Loops, proposeClearing, saysItIsFinished } from "./loops";
import { type DreamJob, dreamInquiry } from "./prompt";
import { noteDrift, proposeLessons } from "./rules";
import type { DreamSource } from "./shown";
import { markNotes, newNotes, noteExhibits } from "./shown-notes";
import { TURNS, talkOf } from "./shown-turns";

const DREAM_CHARACTERS = 400;

/** Its only writes of its own are to the notebook and the journal. All else is a proposal, and waits for a person. */
export const dream: Phase = {
  name: "dream",
  section: "Integrated",
  lightest: "full",
  focus: /dream|pattern|friction/,
  scopes: ["session"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const affect = await regulate(context);
    const loops = new Loops(context);
    const pending = context.queue.pending.size;
    const handoffs = handoffsOf(context);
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
      openLoops: loops.open.map(({ text, source, date }) => `Open since ${date}: ${text} (${source})`),
    };
    const lines = Object.values(journal).flat();
    for (const line of lines) context.remark(line);
    if (reflected) return { ...reflected, journal };

    const wanting = "A model would link related notes, name patterns, and turn corrections into feedback rules.";
    const hasWorked = lines.length > 0 || context.queue.pending.size > pending;
    if (!hasWorked)
      return { status: "skipped", reason: context.judge ? "Nothing is new since the last dream." : wanting };
    if (!context.judge) context.remark(wanting);
    const reason = `Counted ${counted(affect.corrections, "new correction")}, and carried ${counted(loops.open.length, "open loop")}.`;
    return { status: "done", reason, journal };
  },
};

/** The one request, and what comes of its answer. Nothing where nothing is new. */
async function reflect(loops: Loops, context: PhaseContext): Promise<PhaseResult | undefined> {
  const { brain, settings, readings } = context;
  const talk = await talkOf(context);
  if (talk.failure) return talk.failure;
  const fresh = newNotes(context);
  if (fresh.length + talk.exhibits.length === 0) return undefined;
  const spoken = talk.exhibits.map(({ text }) => text).join("\n");
  const showing = [...(await noteExhibits(fresh, spoken, context)), ...talk.exhibits];
  if (showing.length === 0) return undefined;
  const asked = loops.askable(showing.map(({ text }) => text).join("\n"));
  const judgement = await context.judge?.ask({
    purpose: "dream",
    tier: "strong",
    ...dreamInquiry(topicsFor(showing, asked.size, context)),
    prompt: promptFor(showing, asked, context),
  });
  if (judgement?.outcome !== "answered")
    return resultOf(`${counted(showing.length, "source")} to reflect on.`, judgement && [judgement]);

  const { answer } = judgement;
  const exhibits = new Map(showing.map((exhibit) => [exhibit.id, exhibit]));
  await loops.heed(answer, asked, exhibits);
  const lessons = await proposeLessons(answer, exhibits, context);
  const drift = await noteDrift(answer, exhibits, context);
  const patterns = await proposePatterns(answer, exhibits, context);
  const links = await proposeLinks(answer, exhibits, context);
  const cleared: string[] = [];
  for (const { kind, name, id } of showing) {
    const note = kind === "handoff" && answer.finished?.includes(id) && brain.notes.get(name);
    const proposal = note && (await proposeClearing(note, loops, context));
    if (proposal) cleared.push(proposal);
  }
  const dreams = (answer.dreams ?? []).filter((each) => /\p{L}/u.test(each)).slice(0, settings.dreams);
  const told = await Promise.all(dreams.map((each) => safeLine(each, DREAM_CHARACTERS)));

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
      integrated: [...patterns.lines, ...told.map((each) => `Dream (speculative, never a source): ${each}`)],
      regulated: drift.lines,
    },
  };
}

function topicsFor(showing: readonly DreamSource[], loops: number, { settings }: PhaseContext): DreamJob[] {
  const count = (kind: DreamSource["kind"]): number => showing.filter((exhibit) => exhibit.kind === kind).length;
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
  return (Object.keys(wanted) as DreamJob[]).filter((topic) => wanted[topic]);
}

function promptFor(
  showing: readonly DreamSource[],
  asked: ReadonlyMap<string, Shared<Loop>>,
  context: PhaseContext,
): PromptText {
  const notes = showing.filter(({ kind }) => kind === "note");
  const sources = showing
    .toSorted((a, b) => Number(b.kind === "note") - Number(a.kind === "note") || compareDays(a.date, b.date))
    .map((exhibit) => {
      const { id, kind, title, date, text } = exhibit;
      if (kind !== "note") return element(kind, { id, title: title || undefined, date }, text);
      const linked = notes.filter((other) => other.id !== id && areLinked(exhibit, other, context.brain));
      return element(
        kind,
        { id, title: title || undefined, linked: linked.map((other) => other.id).join(" ") || undefined },
        text,
      );
    });
  const open = Array.from(asked, ([id, loop]) => shown(loop, `${id} (${loop.date}): ${loop.text}`));
  return joined([joined([...sources, open.length > 0 && element("open", {}, open)], "\n"), steering(context)]);
}
