/**
 * The phases in this folder keep knowledge small and consistent. `prune`, here, merges what overlaps, asks about stale
 * memories, and archives what is over a budget. `reconcile` finds statements that disagree. Nothing is removed for its
 * age.
 */

import { clipped, counted, folderOf, hashOf, oneLine, slug } from "../../base";
import { markdownLink } from "../../brain/layouts/plain";
import { type Entry, entriesOf } from "../../brain/notes/entries";
import { indexFiles } from "../../brain/notes/layout";
import { overrun } from "../../brain/notes/memory";
import { isEpisode, type Note, writtenBody } from "../../brain/notes/note";
import { commitName } from "../../brain/sources";
import { firstText, isHeading, withoutCode } from "../../markdown";
import type { Evidence } from "../../review/claims/claim";
import type { Choice, Draft, SupersedeOperation } from "../../review/proposal";
import { type Statement, statementsOf } from "../knowledge/statements";
import { asTitle, canTakeClaims } from "../knowledge/topics";
import { choice, noChange, summaryCheck } from "../shared/changes";
import { currentAmong, tellsOfOpenWork } from "../shared/finished-marks";
import { filesNamedIn, PAST } from "../shared/named-files";
import { filesOfBlocks, isStanding, notesWhere, standingKnowledge } from "../shared/notes";
import { busyIn, countQueued, leaving } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { holdsRules } from "../shared/rules";
import { archiveJournal, keepBudget, mergeBlocks } from "./blocks";
import { isOrdinary } from "./ordinary-overlaps";
import { Overlaps } from "./overlaps";

/** A shorter section would save little more than its pointer takes. */
const LEAST_SECTION = 300;
/** A section is large, whatever the others are, if so many like it would fill the budget. */
const LARGE_SECTIONS = 10;
const LEAST_PEOPLE = 3;
/** The heading of a section for what is going on now. */
const NAMES_PRESENT = /\b(?:active|current|open|now|today|priorit(?:y|ies)|focus)\b/i;

export const prune: Phase = {
  name: "prune",
  section: "Pruned",
  lightest: "short nap",
  focus: /prun|overlap|knowledge/,
  needs: "knowledge",
  async run(cycle: PhaseContext): Promise<PhaseResult> {
    // A deep cycle makes two passes, and the second would repeat much of what the first said.
    const context = { ...cycle, remark: onceEach(cycle.remark), next: onceEach(cycle.next) };
    const knowledge = notesWhere(context.brain, isStanding);
    const { brain, judge } = context;
    const hasOrdinary = judge && notesWhere(brain, (note) => isOrdinary(note, brain, context)).length > 1;
    const overlaps = knowledge.length > 1 || hasOrdinary ? new Overlaps(context) : undefined;
    const jobs = jobsWithoutModel(knowledge, context);
    if (!overlaps && jobs.length === 0)
      return { status: "skipped", reason: "There are no two knowledge notes to compare." };
    const queued = countQueued(context);
    const passes = context.scope.mode === "deep" ? 2 : 1;
    for (let pass = 0; pass < passes; pass++) {
      await overlaps?.pass();
      for (const job of jobs) await job();
    }
    if (overlaps && !context.judge) context.remark("A model would also find notes that overlap without being copies.");
    const summary = queued() === 0 ? "Nothing new to propose" : `Proposed ${counted(queued(), "change")}`;
    return resultOf(`${summary}${passes > 1 ? " in two passes" : ""}.`, overlaps?.setbacks);
  },
};

/** The jobs for files of blocks or sections, and for memories, as far as this brain has any. */
function jobsWithoutModel(knowledge: readonly Note[], context: PhaseContext): (() => Promise<void>)[] {
  const { brain } = context;
  const inForm = (form: Entry["form"]): Note[] =>
    knowledge.filter(({ path }) => brain.layout.divisionOf(path)?.form === form);
  return [
    ...inForm("block").map((note) => () => mergeBlocks(note, context)),
    brain.layout.isFastMoving && (() => askAboutStale(context)),
    ...inForm("block").map((note) => () => keepBudget(note, context)),
    filesOfBlocks(brain, isEpisode).length > 0 && (() => archiveJournal(context)),
    ...inForm("section").map((note) => () => moveSections(note, context)),
  ].filter((job) => job !== false);
}

function onceEach(say: (text: string) => void): (text: string) => void {
  const said = new Set<string>();
  return (text: string): void => {
    if (!said.has(text)) say(text);
    said.add(text);
  };
}

/** Keeps a free-form startup file small: its largest sections move to topic files, and leave a link. Rules and live work stay. */
async function moveSections(note: Note, context: PhaseContext): Promise<void> {
  const { brain, settings, queue } = context;
  const { path } = note;
  const { startup } = brain.layout;
  const fault = startup && overrun(note.text, startup);
  if (fault) context.remark(`Warning: ${path} ${fault}.`);
  const budget = Math.min(settings.startupCharacters, startup?.characters ?? Number.POSITIVE_INFINITY);
  let excess = note.text.length - [...leaving(path, context)].join("").length - budget;
  if (excess <= 0) return;
  if (!context.shared.has(note)) {
    context.remark(`${path} is private, so none of it moves to a file that is not.`);
    return;
  }

  const isBusy = busyIn(path, context);
  const all = entriesOf(note, brain.layout).map(({ title, text }) => ({
    title: asTitle(title),
    body: text.replace(/^\s*\n/, ""),
    // Headings such as "Pier — budget" and "Pier — crew" are on one subject.
    subject: slug(title.split(/ [—–-] |: | \(/)[0] ?? title),
  }));
  const open = all.filter(({ title, body }) => NAMES_PRESENT.test(title) || tellsOfOpenWork(`${title}\n${body}`));
  const headings = ({ title, body }: (typeof all)[number]): string =>
    [title, ...body.split("\n").filter(isHeading)].join("\n");
  const live = new Set([...open, ...currentAmong(all, headings, context.today)].map(({ subject }) => subject));
  // To make up for what has to stay with many small moves would scatter the file.
  const usual = all.reduce((sum, { body }) => sum + body.length, 0) / all.length;
  const least = Math.max(LEAST_SECTION, Math.min(usual, budget / LARGE_SECTIONS));
  const sections = all
    .filter(({ body }) => body.length >= least && !isBusy(body))
    .filter((section) => !holdsRules(section) && !listsPeople(section.body) && !live.has(section.subject))
    .sort((a, b) => b.body.length - a.body.length);
  for (const { title, body } of sections) {
    if (excess <= 0) break;
    const named = notesWhere(brain, canTakeClaims).find((each) => each !== note && slug(each.title) === slug(title));
    const to = named?.path ?? brain.layout.knowledgePath({ title, topic: title, wanted: false });
    if (queue.holds(to)) continue;
    const pointer = `See ${markdownLink({ ...note, path: to, title }, path)}.`;
    const passage = body.startsWith(pointer) ? body.slice(pointer.length).replace(/^\s*\n/, "") : body;
    const { status } = await context.propose({
      kind: "archive",
      about: slug(title),
      title: `Move the detail on “${title}” to ${to}`,
      reason: `${path} is loaded into every session, and is over ${budget} characters. The heading stays, with a link.`,
      targets: [path],
      operations: [
        { op: "transfer", path, to, passages: [passage], gap: "\n\n", opening: `# ${title}\n`, pointer, rebase: true },
      ],
    });
    if (status !== "refused") excess -= passage.length - pointer.length;
  }
  if (excess > 0)
    context.remark(
      `${path} stays over ${budget} characters. Only a large section with no rule and no live work can move.`,
    );
}

/** An agent knows who is speaking by their handles and addresses, and would not think of looking them up. */
function listsPeople(body: string): boolean {
  return body.split("\n").filter((line) => /@\w+(?![\w/])/.test(withoutCode(line))).length >= LEAST_PEOPLE;
}

// Asks about memories that may no longer hold, because a date in them has passed or a file that they name is gone.

const LIMIT =
  /\b(?:until|till|through|expires?(?: on)?|ends(?: on)?|deadline(?: is|:)?|(?:is|are) due(?: on| by)?)\s+(?:\w+day,? )?(\d{4}-\d\d-\d\d)/gi;
/** A span with both its days stays true after the second: it says when something was, and sets no limit. */
const SPAN = /\d{4}-\d\d-\d\d\W{1,3}(?:through|until|till) \d{4}-\d\d-\d\d/gi;

/** A fact, its reason and its use take about so many sentences. */
const MOST_OF_ONE_FACT = 4;

interface Sign {
  readonly why: string;
  readonly evidence: readonly Evidence[];
}

/** Asks one question for each such statement. Age alone is never a reason. */
export async function askAboutStale(context: PhaseContext): Promise<void> {
  const { brain, settings } = context;
  const asked = countQueued(context);
  for (const note of standingKnowledge(context)) {
    const statements = statementsOf(note, context);
    for (const statement of statements) {
      const sign = signOf(statement.says, context);
      if (!sign) continue;
      const summary = firstText(note.fields, "description") ?? "";
      const isGist = statements.length <= MOST_OF_ONE_FACT || signOf(summary, context)?.why === sign.why;
      // A date deep in a long memory is seen only by an agent that opens it, which can tell that the day has passed.
      if (isLookedUp(note, context) && !isGist && sign.evidence.length === 0) continue;
      if (asked() >= settings.staleMemories) {
        context.next("Ask about more stale memories.");
        return;
      }
      if ((await context.propose(questionOf(statement, sign, isGist, context))).status !== "queued") continue;
      // One answer may remove the file that a second question is about.
      if (brain.layout.index) break;
    }
  }
}

/** Whether a note is a memory beside the startup file, which the agent opens only when it needs it. */
function isLookedUp({ path }: Note, { brain: { layout } }: PhaseContext): boolean {
  return layout.startup !== undefined && path.startsWith(folderOf(layout.startup.path)) && !layout.divisionOf(path);
}

function signOf(says: string, { today, outside }: PhaseContext): Sign | undefined {
  if (PAST.test(says)) return undefined;
  const daysIn = (text: string): string[] => Array.from(text.replace(SPAN, "").matchAll(LIMIT), ([, day = ""]) => day);
  const last = daysIn(says).sort().at(-1);
  // An answer strikes the whole statement, and a date ends only its own clause.
  const endsAll = says.split(/; /).every((clause) => daysIn(clause).length > 0);
  if (last && last < today && endsAll) return { why: `its date, ${last}, has passed`, evidence: [] };
  for (const file of filesNamedIn(says)) {
    const commit = outside.removal(file);
    if (!commit) continue;
    const quote = commit.message.split("\n")[0] || commit.hash;
    const { hash, date } = commit;
    const evidence: Evidence = { source: commitName(hash), origin: "external", quote, start: 0, date };
    return { why: `${file} was removed on ${date}`, evidence: [evidence] };
  }
  return undefined;
}

/** Only a statement that is the gist of its memory can be a reason to remove all of that. */
function questionOf(statement: Statement, sign: Sign, isGist: boolean, { brain, today }: PhaseContext): Draft {
  const { path, topic, written } = statement;
  const evidence = [statement.evidence, ...sign.evidence];
  const note = brain.notes.get(path);
  const { index } = brain.layout;
  const isLinked = brain.edgesTo(path).some(({ from }) => ![path, ...indexFiles(brain.layout)].includes(from));
  const why = `${today}, ${sign.why}`;
  const mark: SupersedeOperation = { op: "supersede", path, text: written.text, quote: written.quote, why };
  const removal = ({ written: text }: Note, body: string): Choice => ({
    kind: "archive",
    title: `Remove the memory “${topic}”`,
    reason: `It is stale: ${sign.why}. Its line in the index goes too.`,
    evidence,
    operations: [{ op: "delete", path, hash: hashOf(text) }],
    losses: body.split(/\r?\n/).filter((line) => line.trim()),
  });
  const stays = `It stays in the file.${summaryCheck(mark, brain)}`;
  return {
    kind: "question",
    topic: "stale",
    worth: 0.6,
    about: "stale",
    title: `Does “${clipped(oneLine(statement.says), 80)}” still hold?`,
    reason: `It stands in ${path}, and ${sign.why}. Nothing changes until you choose.`,
    targets: [path],
    evidence,
    choices: [
      ...(note && index && isGist && !isLinked ? [removal(note, writtenBody(note))] : []),
      { ...choice("supersede", "Mark it as no longer holding", stays, [mark]), evidence: [...sign.evidence] },
      noChange("It still holds", "supersede"),
    ],
  };
}
