/**
 * `cards/` shows a queue item in words: beside its diff, or as a page of its own where it has no diff. This file says
 * what a card holds. It is plain data, which `media/card` draws.
 */

import { counted } from "../../base";
import { MEMORY_ROOT } from "../../brain/notes/memory";
import type { ListedPart, QueueItem } from "../../engine/types/engine";
import type { Decided } from "../../engine/types/queries";
import type { Evidence } from "../../review/claims/claim";
import { withoutSubject } from "../row-names";
import { citation, moveOf, partWords, remarksOn } from "../wording";

export interface Button {
  readonly label: string;
  readonly tooltip?: string;
  /** Of a page's own buttons, the one that goes ahead. */
  readonly isMain?: boolean;
  /** A command of this extension, without its prefix, and its arguments. */
  readonly command: readonly [name: string, ...args: unknown[]];
}

export interface Line {
  readonly text: string;
  readonly look?: "quotation" | "doubt" | "faint" | "verbatim";
  /** Shown after the text: where it is from, or what can be done with it. */
  readonly link?: Button | string;
}

/** An answer that can be picked. */
interface Option extends Button {
  readonly lines: readonly Line[];
  /** The keyboard starts here. */
  readonly isFirst?: boolean;
}

interface Section {
  readonly heading?: Button | string;
  readonly lines?: readonly Line[];
  readonly options?: readonly Option[];
}

export interface Card {
  /** A card keeps its scrolling and focus for as long as this stays the same. */
  readonly id: string;
  readonly title: string;
  readonly sections: readonly Section[];
  readonly buttons?: readonly Button[];
  /** Keys, and what each does. */
  readonly keys?: readonly (readonly [key: keyof typeof KEYS, does: string])[];
}

/** The default keys, for Windows and Linux and then for macOS. */
export const KEYS = {
  accept: ["Ctrl+Enter", "⌘Enter"],
  reject: ["Ctrl+Shift+Backspace", "⇧⌘Backspace"],
  skip: ["Alt+\\", "⌃\\"],
  next: ["Alt+]", "⌃]"],
  move: ["↑ ↓", "↑ ↓"],
  pick: ["Enter", "Enter"],
  escape: ["Esc", "Esc"],
} as const;

const DECIDING: NonNullable<Card["keys"]> = [
  ["skip", "skip"],
  ["reject", "reject"],
  ["next", "next"],
];

const LOSSES_ABOVE_PARTS = 2;
const IN_MEMORY = `${MEMORY_ROOT} stands for Claude's memory of this project, which is outside the repository.`;

/** What stands beside a proposal's diff. */
export function diffCard(item: QueueItem, queue: readonly QueueItem[], isTyping: boolean): Card {
  const { id, title, parts = [] } = item;
  const live = parts.filter(({ dropped, outdated }) => !dropped && !outdated).length;
  // A long list of losses would bury the parts, so it follows them.
  const losses = lossesOf(item);
  const isLong = parts.length > 0 && losses.length > LOSSES_ABOVE_PARTS;
  const above = isLong ? [`${counted(losses.length, "line")}, listed at the end`] : losses;
  return {
    id,
    title,
    sections: [
      ...grounds({ ...item, losses: above }, queue),
      { lines: parts.map((part) => partLine(part, id, live > 1)) },
      { heading: "Not carried over", lines: isLong ? losses.map((text) => ({ text, look: "doubt" })) : [] },
    ],
    keys: isTyping ? [["escape", "stop typing, so that keys decide again"]] : [["accept", "accept"], ...DECIDING],
  };
}

/** What stands beside a page, which says all the rest itself. */
export function keysCard({ id, title }: QueueItem): Card {
  return { id, title, sections: [], keys: [["move", "move"], ["pick", "pick"], ...DECIDING] };
}

/** An item that has no diff. `lastChoice` is the index of the answer that was last picked in it. */
export function pageCard(item: QueueItem, queue: readonly QueueItem[], lastChoice = -1): Card {
  const { id, title, kind, outdated } = item;
  const named = { proposals: [id] };
  const buttons: Button[] = [
    { label: "Skip", command: ["skip", named] },
    { label: "Reject", command: ["reject", named] },
  ];
  const only = (label: string, command: string, text: string): Section => ({
    options: [{ label, command: [command, named], lines: [{ text, look: "faint" }], isFirst: true }],
  });
  const sections =
    outdated !== undefined
      ? [
          { lines: [{ text: `This no longer applies: ${outdated}`, look: "doubt" as const }] },
          ...grounds(item, queue),
          only("Make Again", "remake", "Proposes it afresh, on the notes as they are now."),
        ]
      : kind === "question"
        ? questionSections(item, queue, lastChoice)
        : [...grounds(item, queue), only("Accept", "accept", "No note changes.")];
  return { id, title, sections, buttons };
}

/** A past decision that has no diff. */
export function decidedCard({ item, verdict }: Decided): Card {
  const text = verdict === "accepted" ? "There is no diff to show." : "It was rejected, and no note changed.";
  const choices = item.choices.map(({ title }): Line => ({ text: title }));
  return {
    id: item.id,
    title: item.title,
    sections: [{ lines: [{ text, look: "faint" }] }, ...grounds(item, []), { heading: "Its choices", lines: choices }],
  };
}

/** Why it is proposed, what to beware of, and what it rests on. A claim's quotations are in its diff. */
function grounds(
  item: QueueItem,
  queue: readonly QueueItem[],
  reason: readonly string[] = item.reason.split("\n"),
): Section[] {
  const move = moveOf(item);
  const remarks = remarksOn(item, queue).map(({ text, isDoubt, about }): Line => {
    const link: Button | undefined = about === undefined ? undefined : { label: "Open", command: ["review", about] };
    return { text, look: isDoubt ? "doubt" : undefined, link };
  });
  const evidence = item.claims.length > 0 || move || item.parts ? [] : item.evidence;
  const place = item.files.some((path) => path.startsWith(MEMORY_ROOT)) ? [IN_MEMORY] : [];
  return [
    { lines: [...[...(move ? [move] : []), ...reason, ...place].map((text) => ({ text })), ...remarks] },
    { heading: evidence.length > 1 ? counted(evidence.length, "quotation") : undefined, lines: evidence.map(quoting) },
  ];
}

/** A part says what it loses, and from which note, and a removal's title says that it carries nothing over. */
function lossesOf({ kind, losses, parts = [] }: QueueItem): string[] {
  return kind === "remove" ? [] : losses.filter((loss) => !parts.some(({ line }) => line.includes(loss.trim())));
}

function questionSections(item: QueueItem, queue: readonly QueueItem[], lastChoice: number): Section[] {
  const { id, choices, listing } = item;
  const open = choices.flatMap((choice, index) => (choice.settled || choice.rejected ? [] : { ...choice, index }));
  // The choices that keep a member are numbered after those for all, so the keyboard stays among them or off them.
  const next = open.find(({ index }) => index > lastChoice);
  const first = next?.member === undefined ? open[0] : next;
  /** A reason that holds for several members says nothing about any of them. */
  const isStock = ({ reason, member }: (typeof open)[number]): boolean =>
    member !== undefined && choices.some((other) => other.member && other.member !== member && other.reason === reason);
  const optionOf = (choice: (typeof open)[number], label: string, evidence: readonly Evidence[]): Option => ({
    label,
    command: ["choose", id, choice.index],
    tooltip: choice.reason,
    lines: [{ text: isStock(choice) ? "" : choice.reason, look: "faint" }, ...evidence.map(quoting)],
    isFirst: choice === first,
  });

  const members = (listing?.members ?? []).map(({ path, title, detail = "", answer }): Section => {
    const own = open.filter(({ member }) => member === path);
    const heading = opening(title, path);
    if (own.length === 0) {
      const end = choices.some(({ member, settled }) => member === path && settled) ? "Answered" : "Rejected";
      return { heading, lines: [{ text: answer ? `${end}: ${withoutSubject(answer, title)}` : end, look: "faint" }] };
    }
    // A quotation of the note's own title would only repeat the heading.
    const telling = (evidence: readonly Evidence[]): Evidence[] =>
      evidence.filter(({ source, start }) => source !== path || start >= 0);
    return {
      heading,
      lines: [{ text: detail }],
      options: own.map((choice) => optionOf(choice, withoutSubject(choice.title, title), telling(choice.evidence))),
    };
  });

  const whole = open.filter(({ member }) => member === undefined);
  const isSame = (one: Evidence, other: Evidence): boolean => one.source === other.source && one.quote === other.quote;
  // Each quotation is shown once: with the first choice that rests on it, or else above them all.
  const ownerOf = (quoted: Evidence): unknown => whole.find(({ evidence }) => evidence.some((e) => isSame(e, quoted)));
  const options = whole.map((choice) => {
    const evidence = choice.evidence.filter((each) => ownerOf(each) === choice);
    return optionOf(choice, choice.title, evidence);
  });
  const unowned = { ...item, evidence: item.evidence.filter((each) => !ownerOf(each)) };
  return [
    ...grounds(unowned, queue, listing?.opening),
    {
      lines:
        listing || item.evidence.length > 0
          ? []
          : item.files.map((path) => ({ text: path, link: opening("Open", path) })),
    },
    ...members,
    { heading: members.length > 1 ? "For all that are left" : undefined, options },
    { lines: listing?.closing.map((text) => ({ text, look: "faint" })) },
  ];
}

/** Opens a note beside the page. */
function opening(label: string, path: string): Button {
  return { label, command: ["openSource", { source: path, quote: "" }, { loosely: true }] };
}

function quoting(evidence: Evidence): Line {
  const label = citation(evidence);
  const link: Line["link"] = evidence.origin === "external" ? label : { label, command: ["openSource", evidence] };
  return { text: evidence.quote, look: "quotation", link };
}

function partLine(part: ListedPart, id: string, mayDrop: boolean): Line {
  const { key, dropped, outdated } = part;
  const line = partWords(part);
  const named = { proposals: [id], part: key };
  if (dropped) return { text: line, look: "faint", link: { label: "Put Back", command: ["restoreParts", named] } };
  if (outdated) return { text: line, look: "faint", link: `Outdated: ${outdated}` };
  return { text: line, link: mayDrop ? { label: "Drop from Group", command: ["dropParts", named] } : undefined };
}

/** Every button of a card. */
export function buttonsOf({ sections, buttons = [] }: Card): Button[] {
  const links = (lines: readonly Line[] = []): Line["link"][] => lines.map(({ link }) => link);
  const within = sections.flatMap(({ heading, lines, options = [] }) => [
    heading,
    ...links(lines),
    ...options.flatMap((option) => [option, ...links(option.lines)]),
  ]);
  return [...buttons, ...within.filter((each) => typeof each === "object")];
}
