/** Folds a crowded index: the entries on one subject move to a hub, and one line that names them takes their place. */

import { clipped, counted, groupBy, oneLine, slug, stemOf } from "../../base";
import { markdownLink } from "../../brain/layouts/plain";
import { isCrowded, loadOf, type NoteIndex } from "../../brain/notes/memory";
import type { Note } from "../../brain/notes/note";
import { firstText, withoutLinks } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { mentions } from "../../review/operations/index-lines";
import { withoutPassages } from "../../review/operations/transfer";
import type { TransferOperation } from "../../review/proposal";
import { termSet } from "../../search";
import { currentAmong, isUnderWay } from "../shared/finished-marks";
import { type Item, itemsIn, textLeftIn } from "../shared/index-items";
import type { PhaseContext } from "../shared/phase";
import type { Mender } from "./mender";

/** A crowded index is folded until it takes up so many percent of what the agent loads. */
const ROOMY = 60;
/** Fewer entries are not worth the file that the agent would have to open. */
const LEAST_IN_A_HUB = 4;
const LONGEST_HOOK = 200;
/** Words for a kind of memory, which are no subject. */
const KINDS = /^(?:projects?|references?|memory|memories|index|notes?|misc|other)$/i;

export const hubs: Mender = {
  looksFor: "a crowded index",
  find(context): GroupDraft[] {
    const { index } = context.brain.layout;
    const file = index && context.shared.note(index.path);
    if (!index || !file) return [];
    return [
      {
        sort: "hubs",
        kind: "index",
        titles: [`Fold a subject of ${file.path} into a hub`, `Fold # subjects of ${file.path} into hubs`],
        reason:
          "The index is near the most that the agent loads. Each hub keeps its entries as they are. Rules, open work and the subjects of the latest work stay.",
        parts: folds(file, index, context),
      },
    ];
  },
};

/** The largest subjects first, and no more than it takes. */
function folds(file: Note, index: NoteIndex, context: PhaseContext): PartDraft[] {
  let text = textLeftIn(file.path, context);
  if (!isCrowded(text, index)) return [];
  const parts: PartDraft[] = [];
  for (const [subject, items] of subjectsOf(itemsIn({ path: file.path, text }, context.brain), context)) {
    if (loadOf(text, index) <= ROOMY) break;
    const transfer = transferOf(subject, items, file, index);
    text = withoutPassages(text, transfer).rest;
    const line = `“${subject}”: ${counted(items.length, "entry", "entries")} move to ${transfer.to}.`;
    parts.push({ targets: [file.path], about: slug(subject), line, operations: [transfer] });
  }
  return parts;
}

/** A subject is one of the owner's headings, or else the word with which the files' names open. */
function subjectsOf(items: readonly Item[], { shared, today }: PhaseContext): [string, Item[]][] {
  const entries = items.filter(({ line }) => line.isEntry);
  const foldable = entries.filter(
    ({ notes, isRule, isHub, canMove, passage }) =>
      canMove &&
      !isRule &&
      !isHub &&
      !isUnderWay(withoutLinks(passage)) &&
      notes.length > 0 &&
      notes.every((note) => shared.has(note)),
  );
  const hasSections = new Set(entries.map(({ heading }) => heading)).size > 1;
  const subjectOf = ({ heading, notes }: Item): string => {
    if (hasSections && heading && !heading.split(/\s+/).every((word) => KINDS.test(word))) return withoutLinks(heading);
    const words = slug(stemOf(notes[0]?.path ?? "")).split("-");
    const word = words.slice(0, -1).find((each) => !KINDS.test(each)) ?? "";
    return /^\p{L}/u.test(word) && termSet(word).size > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : "";
  };
  const wordsOf = ({ passage, notes }: Item): string =>
    [passage, ...notes.map(({ fields }) => firstText(fields, "description") ?? "")].join("\n");
  // While a subject is worked on, its older entries are needed too.
  const work = entries.filter(({ isRule, isHub }) => !isRule && !isHub);
  const current = new Set(currentAmong(work, wordsOf, today).map(subjectOf));
  // A subject that most entries have tells the agent nothing about where to look.
  return [...groupBy(foldable, subjectOf)]
    .filter(([subject, { length }]) => slug(subject) && length >= LEAST_IN_A_HUB && 2 * length <= entries.length)
    .filter(([subject]) => !current.has(subject))
    .sort(([, a], [, b]) => b.length - a.length);
}

function transferOf(subject: string, items: readonly Item[], file: Note, index: NoteIndex): TransferOperation {
  const { path } = file;
  const to = index.hubFor(subject);
  const titles = items.map(({ line: { text, links } }) =>
    oneLine(withoutLinks(text.slice(links[0]?.start, links[0]?.end))),
  );
  const hook = titles.map((title) =>
    slug(title).startsWith(`${slug(subject)}-`) ? title.slice(subject.length + 1).trim() : title,
  );
  const link = markdownLink({ ...file, path: to, title: subject }, path);
  return {
    op: "transfer",
    path,
    to,
    passages: items.map(({ passage }) => passage),
    gap: "\n",
    opening: `# ${subject}\n\n`,
    pointer: mentions(file.text, path, to) ? undefined : `- ${link} — ${clipped(hook.join(", "), LONGEST_HOOK)}`,
  };
}
