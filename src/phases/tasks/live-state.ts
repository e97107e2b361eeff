/** What a duplicate knows of the work in hand, and its survivor does not. */
import { parseDay } from "../../base/dates";
import type { Note } from "../../brain/notes/note";
import { statusNamed } from "../../brain/notes/vocabulary";
import { type FieldValue, firstText, isBlank, listOf } from "../../markdown/fields";
import type { Operation } from "../../review/proposal";
import { noteNamedBy, set } from "../shared/changes";
import type { PhaseContext } from "../shared/phase";

const IDENTITY = /^(id|uu?id|guid|task_id|title|name|slug|permalink|alias(es)?|type|ordinal)$/;
const DATE = /^(created|modified|updated|completed|date|lastmod|due|deadline|consolidated)$|^last_|[-_](date|at)$/;
const FLAG = /^(refile|needs_triage|private|(completion|archive)_reason)$/;
const SECRET = /token|secret|password|api.?key/;
/** A merge has its own rule for each of these. */
const RULED = /^(status|priority|parent|parent_task_id|supersedes|superseded_by)$/;

/** An in-progress status, and each key that the survivor lacks. `merged` names the lists that the merge joins. */
export function liveState(
  survivor: Note,
  losers: readonly Note[],
  merged: readonly string[],
  { brain, shared }: Pick<PhaseContext, "brain" | "shared">,
): Operation[] {
  const gained = new Map<string, FieldValue>();
  const started = losers
    .map(({ fields }) => firstText(fields, "status"))
    .find((word) => statusNamed(word) === "in-progress");
  if (started && survivor.status === "open") gained.set("status", started);
  const isInward = (value: string, from: Note): boolean =>
    value.includes("[[") && [survivor, ...losers].some((note) => note === noteNamedBy(value, from, brain));
  for (const loser of losers.filter((each) => shared.mayCarry(each, survivor))) {
    for (const [key, value] of Object.entries(loser.fields)) {
      if (merged.includes(key) || [IDENTITY, DATE, FLAG, SECRET, RULED].some((kind) => kind.test(key))) continue;
      if (gained.has(key) || !isBlank(survivor.fields[key]) || isBlank(value) || !isCarried(value)) continue;
      if (!listOf(value).some((each) => isInward(each, loser))) gained.set(key, value);
    }
  }
  return [...gained].map(([key, value]) => set(survivor, key, value));
}

/** Text, a number or a list of texts, which is neither a flag nor a day. */
function isCarried(value: unknown): value is FieldValue {
  if (Array.isArray(value)) return value.every((each) => typeof each === "string");
  if (typeof value !== "string") return typeof value === "number";
  return !/^(true|false|yes|no|on|off)$/i.test(value) && !(/^\d/.test(value) && parseDay(value));
}
