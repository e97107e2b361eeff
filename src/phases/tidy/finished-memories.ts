/** Moves finished and superseded memories out of the file that an agent loads at its start. Their text stays. */

import { clipped, groupBy, oneLine, stemOf } from "../../base";
import { markdownLink } from "../../brain/layouts/plain";
import { listedIn, memoryTypeOf } from "../../brain/listings";
import { entriesOf } from "../../brain/notes/entries";
import { isCrowded, type NoteIndex } from "../../brain/notes/memory";
import { bodyOf, isOpen, type Note } from "../../brain/notes/note";
import {
  boldOpening,
  firstText,
  hasOpenItem,
  isListItem,
  sentencesOf,
  withoutBullet,
  withoutLinks,
  wording,
} from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { mentions } from "../../review/operations/index-lines";
import { isMarkedOver, isMarkedVoid, mapsWhatStands, stillMatters, tellsOfOpenWork } from "../shared/finished-marks";
import { type Item, itemsIn } from "../shared/index-items";
import type { PhaseContext } from "../shared/phase";
import { namesRules } from "../shared/rules";
import type { Mender } from "./mender";

const TITLE = "Finished work";
/** What an owner calls a hub or a heading for such memories. */
const ARCHIVE =
  /^(?:memory\W)?(?:archived?|done|finished|completed|superseded|historical)(?:\W(?:work|projects|plans|memories))?$/i;
const NAMES_ARCHIVE = /(?:^|[\W_])archives?(?:[\W_]|$)/i;
const NAMES_NOTE = /\.md\b|\barchive\w*\//i;
const LONGEST_LINE = 160;

export const finishedMemories: Mender = {
  looksFor: "finished memories",
  find(context): GroupDraft[] {
    const { startup, index } = context.brain.layout;
    const file = startup && context.shared.note(startup.path);
    if (!file) return [];
    const needsRoom = isCrowded(file.text, startup);
    const isFreeForm = context.brain.layout.divisionOf(file.path)?.form === "section";
    return [
      {
        sort: "finished-memories",
        kind: "archive",
        titles: [`Move a finished memory out of ${file.path}`, `Move # finished memories out of ${file.path}`],
        reason:
          "Every session loads that file. These say that they are over, and move as they are to a file that it links to.",
        parts: index
          ? finishedEntries(file, index, needsRoom, context)
          : isFreeForm
            ? finishedPassages(file, needsRoom, context)
            : [],
      },
    ];
  },
};

/** In an index only the line moves, and the memory's own file is not touched. */
function finishedEntries(file: Note, index: NoteIndex, needsRoom: boolean, { brain }: PhaseContext): PartDraft[] {
  const items = itemsIn(file, brain);
  const isArchive = (path: string): boolean =>
    ARCHIVE.test(stemOf(path).replaceAll("_", "-")) ||
    (NAMES_ARCHIVE.test(stemOf(path)) &&
      items.some(({ heading, notes }) => ARCHIVE.test(heading) && notes[0]?.path === path));
  const own = listedIn(file.path, brain).find((path) => isArchive(path) && listedIn(path, brain).length > 0);
  const to = own ?? index.archive;
  return items.flatMap((item) => {
    const [note] = item.notes;
    if (!item.canMove || !note || note.type !== "knowledge" || note.path === to || !isFinished(item, note, needsRoom))
      return [];
    // The line that leads to an archive, or to any list, is how the agent finds what is in it.
    if (item.isHub || isArchive(note.path) || NAMES_ARCHIVE.test(stemOf(note.path))) return [];
    const words = withoutLinks(withoutBullet(item.line.text));
    return [{ ...moving(item.passage, `${note.path}: ${words}`, file, to, "\n"), targets: [note.path] }];
  });
}

/** What is void goes, whatever it left undone. What is done and describes code goes only if the room is needed. */
function isFinished({ line, passage, heading, isRule, notes }: Item, note: Note, needsRoom: boolean): boolean {
  const [link] = line.links;
  const title = withoutLinks(line.text.slice(link?.start, link?.end));
  if (isRule || notes.length > 1 || stillMatters(withoutLinks(passage))) return false;
  if (isMarkedVoid(withoutLinks(line.text), title) || "superseded_by" in note.fields) return true;
  const [body, description] = [bodyOf(note), firstText(note.fields, "description") ?? ""];
  if (hasOpenItem(body) || labelsIn(body).some(tellsOfOpenWork)) return false;
  if (!needsRoom && !isMarkedVoid(description) && mapsWhatStands(withoutLinks(`${passage}\n${body}`))) return false;
  if (isMarkedOver(withoutLinks(line.text), title) || ARCHIVE.test(heading)) return true;
  // The line may be older than what the memory says of itself. A reference is for looking up, whatever it describes.
  return (
    memoryTypeOf(note) !== "reference" && !stillMatters(description) && (!isOpen(note) || isMarkedOver(description))
  );
}

/** The words in bold that open lines, as "**Open issue:**" does. */
function labelsIn(body: string): string[] {
  return body.split("\n").flatMap((line) => subjectOf(line) ?? []);
}

function subjectOf(line: string): string | undefined {
  return boldOpening(withoutLinks(line));
}

/** In a free-form file, a section goes whose heading is marked, and elsewhere an item that names its own subject. */
function finishedPassages(file: Note, needsRoom: boolean, { brain }: PhaseContext): PartDraft[] {
  const to = brain.layout.knowledgePath({ title: TITLE, topic: TITLE, wanted: false });
  const isStillOfUse = (mark: string, text: string): boolean =>
    !needsRoom && !isMarkedVoid(mark, mark) && mapsWhatStands(text);
  const sections = entriesOf(file, brain.layout).flatMap(({ title, text }) => {
    const isOver = (isMarkedOver(title, title) || ARCHIVE.test(title)) && !namesRules(title);
    if (!isOver || !text.trim() || stillMatters(`${title}\n${text}`) || mentions(text, file.path, to)) return [];
    // A section that says where old things were put is the way to them.
    if (ARCHIVE.test(title) ? NAMES_NOTE.test(text) : isStillOfUse(title, text)) return [];
    const start = file.text.indexOf(text);
    const heading = file.text.lastIndexOf("\n", file.text.lastIndexOf(title, start)) + 1;
    return [{ title, passage: file.text.slice(heading, start + text.length).replaceAll("\r\n", "\n") }];
  });
  const listed = itemsIn(file, brain, ({ text }) => isListItem(text));
  // "Status" is no subject, and nor is a label that comes again. It is one field of a record, which must stay whole.
  const subjects = groupBy(listed, ({ line }) => subjectOf(line.text));
  const isField = (subject: string): boolean => /^status\b/i.test(subject) || subjects.get(subject)?.length !== 1;
  const items = listed.filter(({ line, passage, isRule, canMove, heading }, at) => {
    const words = withoutLinks(line.text);
    const subject = subjectOf(line.text);
    // An item with no subject of its own goes on from the one above it.
    const next = listed[at + 1];
    const leadsIn = next?.heading === heading && subjectOf(next.line.text) === undefined;
    return (
      subject !== undefined &&
      !isField(subject) &&
      canMove &&
      !leadsIn &&
      !isRule &&
      // Among facts, a tick says that a thing works. Only a word says that it is over.
      isMarkedOver(words.replaceAll("✅", ""), subject) &&
      isOnlyMark(passage) &&
      !isStillOfUse(words, passage) &&
      !stillMatters(passage) &&
      !sections.some((section) => section.passage.includes(passage))
    );
  });
  return [
    ...items.map(({ line, passage }) => moving(passage, withoutLinks(withoutBullet(line.text)), file, to, "\n")),
    ...sections.map(({ title, passage }) => moving(passage, `The section “${title}”`, file, to, "\n\n")),
  ];
}

/** An item that goes on after its first sentence tells how things are now, whatever it calls finished. */
function isOnlyMark(passage: string): boolean {
  const words = withoutBullet(passage).trim();
  return sentencesOf(words, [0, words.length]).length === 1 && !words.includes("\n");
}

function moving(passage: string, named: string, file: Note, to: string, gap: "\n" | "\n\n"): PartDraft {
  const { path } = file;
  const link = markdownLink({ ...file, path: to, title: TITLE }, path);
  const pointer = mentions(file.text, path, to) ? undefined : `- ${link} — memories that are done or superseded`;
  return {
    targets: [path],
    about: wording(withoutLinks(passage)),
    line: clipped(oneLine(named), LONGEST_LINE),
    operations: [
      {
        op: "transfer",
        path,
        to,
        passages: [passage],
        gap,
        opening: `# ${TITLE}\n\n`,
        pointer,
        pointsLast: true,
        rebase: true,
      },
    ],
  };
}
