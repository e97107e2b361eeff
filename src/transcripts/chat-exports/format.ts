import type { exportFormatNames, SessionHeader, Utterance } from "../formats/format";
import type { Json } from "../input/json";

/** One conversation of an export. */
export interface Exported extends SessionHeader {
  /** ISO time of its last change. */
  readonly changed?: string;
  readonly said: readonly Utterance[];
}

/** How one service writes a conversation into its export. */
export interface ExportFormat {
  readonly name: (typeof exportFormatNames)[number];
  /** As for a `JsonFormat`. */
  readonly fields: ReadonlySet<string>;
  /** It may be given only the start of a conversation. */
  recognise(conversation: Json): boolean;
  read(conversation: Json): Exported;
}

/** The messages from the first to `leaf`. Editing a prompt or asking again makes a branch, and only one is in view. */
export function branchTo(leaf: Json | undefined, parentOf: (message: Json) => Json | undefined): Json[] {
  const branch = new Set<Json>();
  for (let message = leaf; message && !branch.has(message); message = parentOf(message)) branch.add(message);
  return [...branch].reverse();
}
