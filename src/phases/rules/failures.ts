/** The checks of which the person keeps reporting that they fail. "Lint fails again" is no rule, so a template words it. */

import { bestFirst, groupBy } from "../../base";
import { commandsIn } from "./commands";
import { DENIAL, FAILURE } from "./cues";
import { daysIn, FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";

/** A complaint is short. A longer sentence describes a bug. */
const LONGEST_COMPLAINT = 110;
/** A complaint names its check within this many words of the failure. */
const NEAR = 5;
/** Programmers use these English names in every language. Each has the words for it in a rule. */
const CHECKS: readonly (readonly [name: RegExp, called: string])[] = [
  [/(?<![a-z])(?:es|golangci-)?lint(?:er|ing|s)?(?![a-z])|clippy/i, "the linter"],
  [/(?<![a-z])(?:type[- ]?check(?:s|er|ing)?|tsc|mypy)(?![a-z])/i, "the type check"],
  [/(?<![a-z])(?:fmt|prettier|format(?:ter|ting))(?![a-z])/i, "the formatter"],
  [/(?<![a-z])(?:tests?|pytest)(?![a-z])|测试|テスト|тест/i, "the tests"],
  [/(?<![a-z])build(?![a-z])|构建|ビルド|сборк/i, "the build"],
];
/** Asking for a test that fails, or supposing that one might, reports nothing. */
const SUPPOSING =
  /\b(?:if|would|should|could(?! you)|can(?! (?:you|we|u)\b)|may|not fail|might|will|write|add|expect\w*)\b/i;

const BEFORE_DONE =
  /^(?=.*\b(?:run\w*|pass\w*|lint)\b)(?=.*\b(?:before|prior|after|without|until)\b).*\b(?:push|commit|finish|done|chang|edit|PR\b|pull request|submit|merg)/i;

/** The check that a sentence complains of, in the words of a rule. "Lint fails the build" is about the linter. */
export function failingCheck(text: string): string | undefined {
  if (text.length > LONGEST_COMPLAINT || !FAILURE.test(text) || SUPPOSING.test(text) || DENIAL.test(text))
    return undefined;
  // The failure has to be the check's own, and not that of something else in the sentence.
  const words = text.split(/\s+/);
  const isNear = (word: string, at: number): boolean =>
    FAILURE.test(word) && checkIn(words.slice(Math.max(0, at - NEAR), at + NEAR).join(" ")) !== undefined;
  return words.some(isNear) ? checkIn(text) : undefined;
}

/** The check that an instruction has the agent run before it is done. With `only`, no other check counts. */
export function checkRunBy(text: string, only?: string): string | undefined {
  if (!BEFORE_DONE.test(text) || (DENIAL.test(text) && !/\b(?:without|until)\b/i.test(text))) return undefined;
  return CHECKS.find(([name, called]) => called === (only ?? called) && name.test(text))?.[1];
}

export function runSameCheck(a: string, b: string): boolean {
  return checkRunBy(a) !== undefined && checkRunBy(a) === checkRunBy(b);
}

export function checkIn(text: string): string | undefined {
  return CHECKS.find(([name]) => name.test(text))?.[1];
}

export function repeatedFailures(remarks: readonly Remark[]): Repeat[] {
  // A session that opens with a failure was called in to mend it. One that hears of it later has caused it.
  return [...groupBy(remarks, ({ text }) => failingCheck(text))].flatMap(([check, complaints]) => {
    const caused = complaints.filter(({ message }) => !message.opens);
    if (!check || sessionsIn(caused) < FEWEST_SESSIONS || daysIn(caused) < 2) return [];
    const named = complaints.flatMap(({ text }) => commandsIn(text).filter((each) => checkIn(each.text) === check));
    const [usual] = bestFirst([...groupBy(named, ({ text }) => text).values()], ({ length }) => length);
    const run = usual && usual.length > 1 ? `\`${usual[0].text}\`` : check;
    return [{ text: `Run ${run} before you finish, and fix what fails.`, remarks: complaints }];
  });
}
