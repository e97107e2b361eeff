/** A group question has choices for each of its members, and may offer one action for all of them at once. */

import { oneLine, recounted, stemOf } from "../base";
import { vacatesPath } from "./operations";
import { type Choice, filesOf, type Operation, type Proposal } from "./proposal";

export function isGroupQuestion({ choices }: Pick<Proposal, "choices">): boolean {
  return choices.some(({ partial }) => partial);
}

/** The note that a member's choice settles. */
export function memberOf({ subject, operations }: Choice): string | undefined {
  return subject ?? operations[0]?.path;
}

/** One of the notes that a group question is about. */
export interface Member {
  readonly path: string;
  readonly title: string;
  /** What the person needs to know of it in order to choose. */
  readonly detail?: string;
  /** The title of the choice that was taken for it. */
  readonly answer?: string;
}

/** A group question's reason: what it says of each member, and the lines before and after that. */
export interface Listing {
  readonly opening: readonly string[];
  readonly members: readonly Member[];
  readonly closing: readonly string[];
}

/** A member as a line of its question's reason. */
export function memberLine({ path, title, detail }: Member): string {
  return oneLine(`- “${title}” (${path})${detail ? `: ${detail}` : ""}`);
}

/** Reads back what `memberLine` wrote. A member that has no line goes by its file's name. */
export function listingOf({ reason, choices }: Pick<Proposal, "reason" | "choices">): Listing {
  const all = reason.split("\n");
  const lines = new Set(all);
  const paths = new Set(choices.flatMap((each) => (each.partial && memberOf(each)) || []));
  const members = [...paths].map((path): Member => {
    const middle = `” (${oneLine(path)})`;
    const line = [...lines].find((each) => each.startsWith("- “") && each.includes(middle));
    const answer = choices.find((each) => each.partial && each.settled?.chosen && memberOf(each) === path)?.title;
    if (line === undefined) return { path, title: stemOf(path), ...(answer && { answer }) };
    lines.delete(line);
    const at = line.indexOf(middle);
    const detail = line.slice(at + middle.length + ": ".length);
    return { path, title: line.slice("- “".length, at), ...(detail && { detail }), ...(answer && { answer }) };
  });
  const firstMember = all.findIndex((line) => !lines.has(line));
  const opening = firstMember < 0 ? all : all.slice(0, firstMember);
  return { opening, members, closing: all.slice(opening.length).filter((line) => lines.has(line)) };
}

/**
 * A choice for all, less the members that have no choice among `open`. It also gives the members' choices that it
 * covers. A stored choice may name no action, and then covers the notes that it edits.
 */
export function forAll(
  all: Choice,
  question: Proposal,
  open: readonly Choice[],
): { choice: Choice; members: Choice[] } {
  const { action } = all;
  const own = open.filter(({ partial }) => partial);
  if (action === undefined) {
    const isOpen = (path: string): boolean =>
      own.some((each) => memberOf(each) === path) ||
      !question.choices.some((each) => each.partial && memberOf(each) === path);
    const operations = all.operations.filter(({ path }) => isOpen(path));
    const members = own.filter((each) => operations.some(({ path }) => path === memberOf(each)));
    return {
      choice: { ...all, title: recounted(all.title, filesOf({ operations }).length, "task"), operations },
      members,
    };
  }
  const members = own.filter((each) => each.action === action);
  const title = (members.length === 1 && members[0]?.title) || all.title.replace(/\d+/, String(members.length));
  return { choice: { ...all, title, operations: together(members) }, members };
}

/** The operations of several choices in a row. A file that one of them has moved away is not edited by the next. */
export function together(choices: readonly Choice[]): Operation[] {
  const gone = new Set<string>();
  return choices
    .flatMap(({ operations }) => operations)
    .filter((operation) => {
      if (gone.has(operation.path)) return false;
      if (vacatesPath(operation)) gone.add(operation.path);
      return true;
    });
}

/**
 * A question's choices as they are now. A mark counts only while its answer `stands`, and a choice for all leaves out
 * the members that are answered, or whose change `isRejected`. Every choice keeps its number.
 */
export function currentChoices(
  question: Proposal,
  stands: (answer: string) => boolean,
  isRejected: (choice: Choice) => boolean,
): Choice[] {
  const choices = question.choices.map((each) =>
    each.settled && !stands(each.settled.by) ? { ...each, settled: undefined } : each,
  );
  const open = choices.filter((each) => each.partial && !each.settled && !isRejected(each));
  const answered = choices.find(({ settled }) => settled)?.settled;
  return choices.map((each) => {
    if (each.partial || each.settled || each.operations.length === 0 || !isGroupQuestion(question)) return each;
    const { choice } = forAll(each, question, open);
    if (choice.operations.length > 0) return choice;
    return answered ? { ...each, settled: { by: answered.by, chosen: false } } : each;
  });
}
