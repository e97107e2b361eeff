/** Questions about written rules: two that contradict each other, and one that names a file or a command that is gone. */

import { posix } from "node:path";
import { clipped, folderOf, hashOf } from "../../base";
import { bodyOf } from "../../brain/notes/note";
import { commitName } from "../../brain/sources";
import type { Evidence } from "../../review/claims/claim";
import { aboutWords } from "../../review/identity";
import type { Choice, Draft } from "../../review/proposal";
import { choice, noChange } from "../shared/changes";
import { filesNamedIn } from "../shared/named-files";
import type { PhaseContext } from "../shared/phase";
import { soundsLikeOrder } from "./clauses";
import { commandsIn, declares } from "./commands";
import { DENIAL } from "./cues";
import type { Desk } from "./proposing";
import { wordsOf } from "./sameness";
import { removalOf, rewordingOf, type WrittenLine } from "./written";

export type Clash = readonly [WrittenLine, WrittenLine];

const SHOWN = 70;
/** Of each of these, a project uses one. */
const RIVALS = [
  /\b(?:npm|pnpm|yarn|bun)\b/i,
  /\b(?:tabs|spaces)\b/i,
  /\b(?:single|double)(?=[ -]quot)/i,
  /\b(?:british|american)\b/i,
];

/** The lines that hold everywhere, and that a question may offer to remove. */
export function generalLines({ written, homes, context }: Desk): WrittenLine[] {
  return context.shared.only(written.lines).filter(({ note, kind }) => kind !== "code" && homes.isGeneral(note));
}

/** `judged` are the clashes that a model has seen. */
export async function askAboutRules(desk: Desk, judged: readonly Clash[]): Promise<void> {
  const { context, written } = desk;
  const lines = generalLines(desk);
  const orders = lines.filter(
    (line) => !line.isDenied && !isStep(line) && wordsOf(line.text).size > 0 && soundsLikeOrder(line.text),
  );
  const clashes = orders.flatMap((line, at) => {
    // Two bans can both be kept, however many times each says "not".
    const opposing = written.opposing(line.text).filter(({ text }) => !DENIAL.test(text) || !DENIAL.test(line.text));
    // The items of a list that a sentence introduces were written to hold together.
    const isBeside = ({ note, above }: WrittenLine): boolean =>
      note === line.note && above === line.above && /^\S.*:[*_]* /.test(above);
    const others = [...opposing.filter((other) => !isBeside(other)), ...rivalsOf(line, orders)];
    return others.filter((other) => orders.indexOf(other) > at).map((other): Clash => [line, other]);
  });
  // A memory store's stale files are asked about by `prune`.
  const named = context.brain.layout.instructions ? context.shared.only(written.lines) : [];
  const drafts = [
    ...[...clashes, ...judged].map((clash) => clashQuestion(clash, lines)),
    ...named.flatMap((line) => (line.note.type === "knowledge" ? [] : (goneQuestion(line, named, context) ?? []))),
  ];
  for (const draft of drafts) if (!wasSettled(draft, context)) await context.propose(draft);
}

/** A numbered step beneath another item holds only within that procedure. */
function isStep({ note, start }: WrittenLine): boolean {
  const body = bodyOf(note);
  return /^\s+\d+[.)] +$/.test(body.slice(body.lastIndexOf("\n", start) + 1, start));
}

/** An answer stands for as long as its lines do, whatever else changes in their file. */
function wasSettled({ about = "" }: Draft, { queue }: PhaseContext): boolean {
  return [...queue.decided, ...queue.pending.values()].some(
    (each) => each.kind === "question" && each.about === hashOf(about),
  );
}

/** The orders that have the same words, but for another tool in the same place. */
function rivalsOf(line: WrittenLine, orders: readonly WrittenLine[]): WrittenLine[] {
  const rival = RIVALS.find((each) => each.test(line.text));
  if (!rival || DENIAL.test(line.text)) return [];
  const rest = ({ text }: WrittenLine): string => [...wordsOf(text.replace(rival, ""))].sort().join();
  const chosen = ({ text }: WrittenLine): string | undefined => rival.exec(text)?.[0].toLowerCase();
  return orders.filter(
    (other) =>
      ![undefined, chosen(line)].includes(chosen(other)) && !DENIAL.test(other.text) && rest(other) === rest(line),
  );
}

function clashQuestion(clash: Clash, lines: readonly WrittenLine[]): Draft {
  const [first, second] = clash;
  const keeping = (kept: WrittenLine, gone: WrittenLine): Choice =>
    removal(`Keep “${clipped(kept.text, SHOWN)}”`, gone, lines);
  return {
    kind: "question",
    topic: "clashing rules",
    worth: 0.9,
    about: aboutWords(clash.map(({ text }) => text).sort()),
    title: `Which rule holds: “${clipped(first.text, SHOWN)}” or “${clipped(second.text, SHOWN)}”?`,
    reason: "Your agents are told both, and may follow either.",
    targets: [...new Set(clash.map(({ note }) => note.path))],
    evidence: clash.map(evidenceOf),
    choices: [keeping(first, second), keeping(second, first), noChange("Both hold")],
  };
}

function goneQuestion(line: WrittenLine, lines: readonly WrittenLine[], context: PhaseContext): Draft | undefined {
  const { outside, brain } = context;
  const { text, note } = line;
  const [removed] = filesNamedIn(DENIAL.test(text) || line.kind === "code" ? "" : text).flatMap((file) => {
    // A bare name, or a path from the file's own folder, may mean a file that is still there.
    const isThere = (): boolean => outside.projectFiles().some((path) => path === file || path.endsWith(`/${file}`));
    const commit = outside.removal(folderOf(note.path) + file) ?? outside.removal(file);
    return commit && !isThere() && !brain.surroundings.has(file) ? [{ file, commit }] : [];
  });
  const command = DENIAL.test(text) ? undefined : commandsIn(text).find((each) => declares(outside, each) === false);
  const name = removed?.file ?? command?.text;
  if (!name) return undefined;
  const { hash = "", date, message = "" } = removed?.commit ?? {};
  const commits: Evidence[] = removed
    ? [{ source: commitName(hash), origin: "external", quote: message || hash, start: 0, date }]
    : [];
  const successor = removed && successorOf(name, folderOf(note.path), outside.projectFiles());
  return {
    kind: "question",
    topic: "stale rule",
    worth: 0.8,
    about: aboutWords([text, name]),
    title: `${name} is gone. Does “${clipped(text, SHOWN)}” still hold?`,
    reason: `${note.path} sends your agents to ${name}, which ${removed ? `was removed on ${date}` : "the project does not declare"}.${successor ? "" : " To mend the line instead, edit it there."}`,
    targets: [note.path],
    evidence: [evidenceOf(line), ...commits],
    choices: [
      ...(successor ? [renaming(name, successor, line, lines)] : []),
      removal("Remove the line", line, lines),
      noChange("It still holds"),
    ],
  };
}

/** The one file that has a gone file's name, or else that name with another extension. `folder` is the line's own. */
function successorOf(gone: string, folder: string, files: readonly string[]): string | undefined {
  const { dir, name, base } = posix.parse(gone);
  const alike = files.filter((path) => posix.parse(path).name === name);
  const isBeside = (path: string): boolean => [dir, posix.join(folder, dir)].includes(posix.parse(path).dir);
  const near = alike.filter((path) => posix.basename(path) === base || isBeside(path));
  const [only, other] = near.length > 0 ? near : alike;
  return other === undefined ? only : undefined;
}

/** Puts a file's new path into a line, in every file that has the line. */
function renaming(gone: string, path: string, line: WrittenLine, lines: readonly WrittenLine[]): Choice {
  const mention = new RegExp(String.raw`(?<![\w/.-])${gone.replaceAll(".", "\\.")}(?![\w/-]|\.\w)`, "g");
  const operations = lines
    .filter(({ text }) => text === line.text)
    .map((copy) =>
      rewordingOf(
        copy,
        copy.quote.replace(mention, () => path),
      ),
    );
  return choice("rule", `Name ${path} instead`, `The line names ${path} in place of ${gone}.`, operations);
}

/** Removes a line from every file that has it. */
function removal(title: string, gone: WrittenLine, lines: readonly WrittenLine[]): Choice {
  const copies = lines.filter(({ text }) => text === gone.text);
  const files = [...new Set(copies.map(({ note }) => note.path))].join(" and ");
  return choice("rule", title, `“${gone.text}” leaves ${files}.`, copies.map(removalOf));
}

function evidenceOf({ note, quote, start }: WrittenLine): Evidence {
  return { source: note.path, origin: "note", quote, start };
}
