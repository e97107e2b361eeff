/** Choosing one of several ranked places for a note: by the model, or else by the person. */
import type { Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import type { Choice, Draft } from "../../review/proposal";
import { noChange, titleEvidence } from "../shared/changes";
import type { Admission, PhaseContext } from "../shared/phase";
import { element, type PromptText, shown } from "../shared/prompt";
import type { TaskContext } from "./context";
import { type Case, type CaseVerdict, described } from "./judging";

const OPTION_SHOWN = 400;
const CHILDREN_SHOWN = 5;

/** With no model, a weaker first choice is not worth a question. */
export const WORTH_ASKING = 0.35;

/** A model's verdict on a note's options. */
export type Fit = "unsure" | "fits" | "none";

/** One place that a note could be given. */
export interface Option {
  readonly target: Note;
  /** From 0 to 1. */
  readonly strength: number;
  /** So far ahead that it can be proposed with no model. */
  readonly clear?: boolean;
  /** False once something proposed since would make it close a loop. */
  isSafe(): boolean;
  change(): Choice;
}

/** A note that needs a place, with what to ask the person if neither code nor a model can choose. */
export interface Placement {
  readonly note: Note;
  /** Best first. */
  readonly options: readonly Option[];
  readonly question: string;
  readonly otherChoices?: readonly Choice[];
}

/** The proposal to take an option. `said` is the model's reason, if it chose. */
export function optionDraft(note: Note, option: Option, said?: string): Draft {
  const change = option.change();
  return { ...change, reason: said || change.reason, targets: [note.path, option.target.path] };
}

/** Asks the person to choose among the options that are still safe. */
export function placeQuestion(placement: Placement, about: string, reason: string): Draft {
  const { note, options, question, otherChoices = [] } = placement;
  const changes = options.filter((option) => option.isSafe()).map((option) => option.change());
  return {
    kind: "question",
    about,
    topic: `${about} ${note.type}`,
    worth: (about === "refile" ? 0.6 : 0.25) + (options[0]?.strength ?? 0) / 5,
    title: question,
    reason,
    targets: [note.path],
    evidence: titleEvidence(note),
    choices: [...changes, ...otherChoices, noChange("Leave it as it is")],
  };
}

/** A case whose chosen option is proposed. Any other outcome goes to `otherwise`. */
export function placeCase(
  { note, options }: Pick<Placement, "note" | "options">,
  context: TaskContext,
  otherwise: (given: CaseVerdict<Fit> | undefined) => Promise<readonly Admission[]>,
): Case<Fit> {
  const targets = context.shared.only(options.map(({ target }) => target));
  const paths = targets.map(({ path }) => path);
  const offered = options.filter(({ target }) => paths.includes(target.path));
  return {
    notes: [note],
    state: paths.map(context.moves.first).sort().join("\n"),
    options: (): Promise<PromptText[]> => optionsFor(note, targets, context),
    async settle(given): Promise<readonly Admission[]> {
      const chosen = given?.verdict === "fits" ? offered[given.option - 1] : undefined;
      if (chosen?.isSafe()) return [await context.propose(optionDraft(note, chosen, given?.reason))];
      // The model cannot rule out what it was not shown, or pick what was not offered.
      const stands = given?.verdict === "unsure" || (given?.verdict === "none" && offered.length === options.length);
      return otherwise(stands ? given : undefined);
    },
  };
}

/** The numbered options for a note, each with a few of the notes that it holds. */
export function optionsFor(note: Note, targets: readonly Shared<Note>[], context: PhaseContext): Promise<PromptText[]> {
  const options = targets.map(async (target, at) => {
    const children = context.shared.childrenOf(target.path).filter((child) => child !== note);
    const holds = children.slice(0, CHILDREN_SHOWN).map((child) => shown(child, `Holds: ${child.title}`));
    return element("option", { number: String(at + 1) }, [await described(target, context, OPTION_SHOWN), ...holds]);
  });
  return Promise.all(options);
}
