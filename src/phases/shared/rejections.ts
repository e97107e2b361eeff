/** The person's reasons for rejecting, as far as they may be repeated. */
import { fold, isMarkdown } from "../../base/names";
import { clipped, oneLine } from "../../base/wording";
import type { Note } from "../../brain/notes/note";
import { isPrivate } from "../../brain/shared-view";
import type { Decision } from "../../review/decision";
import type { PhaseContext } from "./phase";

export interface Rejection {
  readonly decision: Decision;
  /** One of the four offered reasons, where the reason is or begins with one. */
  readonly preset: string | undefined;
  /** Short, on one line, and free of a private note's words. */
  readonly reason: string;
}

type Surroundings = Pick<PhaseContext, "brain" | "settings" | "queue">;

const PRESET = /^(wrong|trivial|duplicate|private)\s*(?:$|[:.,;–—-])/i;
const LONGEST_REASON = 160;
/** This many words in a row are a quotation rather than a coincidence. */
const QUOTED_WORDS = 4;

/** Newest first, and lazily. A typed reason that may speak of a private note is cut to its preset, or left out. */
export function* rejectionsOf(context: Surroundings): Generator<Rejection> {
  const { brain, queue } = context;
  const reasoned = queue.decided.filter(({ verdict, reason }) => verdict === "rejected" && reason?.trim());
  let secluded: { readonly title: string; readonly text: string }[] | undefined;
  const echoesPrivateNote = (reason: string): boolean => {
    secluded ??= [...brain.notes.values()]
      .filter((note: Note) => isPrivate(note, context))
      .map(({ title, text }) => ({ title: spaced(title), text: spaced(text) }));
    const said = spaced(reason);
    const words = said.trim().split(" ");
    const runs = words.slice(QUOTED_WORDS - 1).map((_, at) => ` ${words.slice(at, at + QUOTED_WORDS).join(" ")} `);
    return secluded.some(({ title, text }) => said.includes(title) || runs.some((run) => text.includes(run)));
  };
  // A note that has been moved since may be private under its new name.
  const mayBePrivate = (source: string): boolean => {
    const note = brain.notes.get(source);
    return note ? isPrivate(note, context) : isMarkdown(source);
  };

  for (const decision of reasoned.sort((a, b) => b.at.localeCompare(a.at))) {
    const typed = clipped(oneLine(decision.reason ?? ""), LONGEST_REASON);
    const preset = PRESET.exec(typed)?.[1]?.toLowerCase();
    const isWithheld =
      preset === "private" ||
      preset === typed.toLowerCase() ||
      Object.keys(decision.basis).some(mayBePrivate) ||
      echoesPrivateNote(typed);
    const reason = isWithheld ? preset : typed;
    if (reason) yield { decision, preset, reason };
  }
}

/** Words with one space around each, so that `includes` matches whole words. Han and kana count singly. */
function spaced(text: string): string {
  const words = fold(text)
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  return ` ${words?.join(" ") ?? ""} `;
}
