/** The rules that the person accepted, each with its evidence and with how often it has had to be said since. */

import { counted, localDay } from "../../base";
import { Homes } from "../../phases/rules/homes";
import { Ledger } from "../../phases/rules/ledger";
import { sessionsIn } from "../../phases/rules/remarks";
import { linesOf, Written, type WrittenLine } from "../../phases/rules/written";
import { StoredNotebook } from "../../review/state/notebook";
import { readDecisions } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { RuleRecord, Span } from "../types/queries";

/** Those that are said most since they were accepted come first. */
export function acceptedRules(open: OpenBrain): RuleRecord[] {
  const lines = (): WrittenLine[] => new Homes(open.brain, []).notes().flatMap((note) => linesOf(note));
  const found = followed(open, lines).map(({ record }) => record);
  return found.sort((a, b) => b.after - a.after || b.before - a.before);
}

export function ruleAt(open: OpenBrain, path: string, text: string, offset: number): (RuleRecord & Span) | undefined {
  const note = open.brain.notes.get(path);
  if (!note || !new Homes(open.brain, []).notes().includes(note)) return undefined;
  const { bodyStart } = open.layout.readHeader(text);
  for (const { record, places } of followed(open, () => linesOf(note, text.slice(bodyStart))))
    for (const line of places) {
      const [start, end] = [bodyStart + line.start, bodyStart + line.start + line.quote.length];
      if (start <= offset && offset <= end) return { ...record, start, end };
    }
  return undefined;
}

/** A rule's counts in a sentence. */
export function followUpOf({ before, after, accepted, sessionsSince }: RuleRecord): string {
  const said = `You said this in ${counted(before, "session")} before you accepted it on ${accepted}`;
  if (sessionsSince === 0 && after === 0) return `${said}. No later session has been read.`;
  return `${said}, and in ${after || "none"} of ${counted(Math.max(sessionsSince, after), "session")} since.`;
}

function followed(open: OpenBrain, lines: () => WrittenLine[]): { record: RuleRecord; places: WrittenLine[] }[] {
  const state = open.state.withoutWriting();
  const ledger = new Ledger(new StoredNotebook(state), readDecisions(state));
  const written = new Written(ledger.rules.length > 0 ? lines() : []);
  return ledger.rules.flatMap((rule) => {
    const at = ledger.acceptedAt(rule);
    if (!at) return [];
    const { skill, proposal: id = "" } = rule;
    const [sayings, later] = [ledger.sayingsOf(rule), ledger.laterSayingsOf(rule)];
    const places = skill
      ? written.lines.filter(({ note }) => note.path.endsWith(`/${skill.name}/SKILL.md`))
      : written.placesOf(ledger.wordingOf(rule));
    const firsts = places.filter(({ note }, index) => note !== places[index - 1]?.note);
    const record = {
      id,
      text: (skill ? undefined : places[0]?.text) ?? ledger.wordingOf(rule),
      skill: skill?.name,
      places: firsts.map(({ note: { path, text, bodyStart }, start }) => {
        return { path, line: text.slice(0, bodyStart + start).split("\n").length };
      }),
      accepted: localDay(new Date(at)),
      before: sessionsIn(sayings.filter((each) => !later.includes(each))),
      after: sessionsIn(later),
      sessionsSince: ledger.sessionsSince(at),
      quotations: sayings.toReversed().map((each) => {
        return { source: each.source, quote: each.quote, date: each.date, isAfter: later.includes(each) };
      }),
    };
    return [{ record, places }];
  });
}
