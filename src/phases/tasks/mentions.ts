/** An orphan is worth a question where another note names it in plain text, since that is where its link belongs. */

import { counted, folderOf, oneLine, stemOf } from "../../base";
import { bodyOf, isConflictCopy, isEpisode, isSetAside, type Note } from "../../brain/notes/note";
import { holdsClaims, quotableBody } from "../../brain/sources";
import {
  isHeading,
  isSubstantial,
  type Range,
  sentencesOf,
  withoutCode,
  withoutTitle,
  withoutWholeLinks,
} from "../../markdown";
import { redact } from "../../model/secrets/redact";
import type { Choice } from "../../review/proposal";
import { termSet, terms } from "../../search";
import { canEdit, quotationOf } from "../shared/changes";
import { askAbout, mayAskAbout, type QuestionItem } from "../shared/questions";
import { wordsOf } from "./bodies";
import type { TaskContext } from "./context";
import { nextPortion } from "./judging";

const BY = "named-orphans";
/** How many notes are searched for one title, and how many may name it before it counts as a common phrase. */
const SEARCHED = 8;
const COMMON = 4;
const WORDS_BESIDE = 3;
const LONGEST_SENTENCE = 300;

interface Mention {
  readonly from: Note;
  readonly sentence: string;
}

export async function askAboutMentions(orphans: readonly Note[], context: TaskContext): Promise<void> {
  if (context.questionRoom === 0 || !mayAskAbout(BY, context)) return;
  const portion = nextPortion(BY, orphans.filter(isWorthFinding), context.settings.maintainScan, context);
  const items: QuestionItem[] = [];
  for (const note of portion.notes) {
    const [mention] = mentionsOf(note, context);
    // A quotation with a secret would keep the whole question out of the queue.
    if (!mention || (await redact(mention.sentence)) !== mention.sentence) continue;
    const detail = `${mention.from.path} says “${oneLine(mention.sentence)}”`;
    items.push({ note, detail, choices: (): Choice[] => [linking(note, mention)] });
  }
  const title = (count: number): string =>
    `Link ${counted(count, "orphan")} from the ${count === 1 ? "note that names it" : "notes that name them"}?`;
  const reason = "No link leads to these pages, though another note speaks of each by its title:";
  await askAbout({ by: BY, items, title, reason, worth: 0.4, forAll: { link: "Link all # notes" } }, context);
  portion.finish();
}

/** A page with something to read, whose title is a name. One word may be meant in any sense. */
function isWorthFinding(note: Note): boolean {
  return (
    isPage(note) &&
    wordsOf(note.title).length > 1 &&
    terms(note.title).length > 1 &&
    isNamedForTitle(note) &&
    // Programs find a file such as `AGENT.md` by its name, and a skill's files by their place.
    !/^[A-Z_-]+$/.test(stemOf(note.path)) &&
    !/(?:^|\/)skills\//.test(note.path) &&
    isSubstantial(withoutTitle(bodyOf(note)))
  );
}

/** A page's first heading may be only that of its first section, such as "Basic usage". Its path then has other words. */
function isNamedForTitle({ title, path }: Note): boolean {
  const named = termSet(path.replaceAll(/[/_.]/g, " "));
  return !/\p{L}{3}/u.test(stemOf(path)) || terms(title).every((term) => named.has(term));
}

/** In another part of the brain, the same words are a mere phrase, unless they have the capitals of a name. */
function meansIt(orphan: Note, { from, sentence }: Mention): boolean {
  // Words on both sides of a colon, as of a speaker and what they said, only happen to meet.
  const clauses = /[:;|]/.test(orphan.title) ? [sentence] : sentence.split(/[:;|]/);
  if (!clauses.some((clause) => wordsOf(clause).join(" ").includes(wordsOf(orphan.title).join(" ")))) return false;
  // In a script without spaces, a few characters are one ordinary word.
  if (/^\p{Lo}{1,6}$/u.test(orphan.title)) return sentence.includes(`《${orphan.title}》`);
  const capitalised = orphan.title.match(/\p{Lu}[\p{L}\p{N}]*/gu) ?? [];
  const isName = capitalised.length > 1 && capitalised.every((word) => sentence.includes(word));
  return isName || folderOf(orphan.path) === folderOf(from.path) || !/\p{Cased}/u.test(orphan.title);
}

function isPage(note: Note): boolean {
  return (
    !isEpisode(note) && note.type !== "template" && note.type !== "index" && !isConflictCopy(note) && !isSetAside(note)
  );
}

function mentionsOf(orphan: Note, context: TaskContext): Mention[] {
  const { brain, queue, shared } = context;
  const name = wordsOf(orphan.title);
  const hasName = (text: string): boolean => ` ${wordsOf(text).join(" ")} `.includes(` ${name.join(" ")} `);
  const naming = context
    .index("notes")
    .search(orphan.title, SEARCHED, (path) => path !== orphan.path)
    .flatMap(({ key }) => brain.notes.get(key) ?? [])
    .filter((note) => hasName(note.title) || hasName(bodyOf(note)));
  // Another page with this title is what the others mean.
  if (naming.length >= COMMON || naming.some(({ title }) => wordsOf(title).join(" ") === name.join(" "))) return [];
  return naming.flatMap((from) => {
    const isFree = isPage(from) && canEdit(from) && !queue.holds(from.path) && !context.exemptionOf(from);
    if (!isFree || hasName(from.title) || (shared.has(from) && !shared.has(orphan))) return [];
    const sentence = sentenceWith(hasName, name, from);
    return sentence && meansIt(orphan, { from, sentence }) ? [{ from, sentence }] : [];
  });
}

/** The first sentence that has the name outside code, links and addresses, and says something besides. */
function sentenceWith(hasName: (text: string) => boolean, name: readonly string[], note: Note): string | undefined {
  const body = quotableBody(note);
  const prose = withoutCode(body);
  const speaksOfIt = ([start, end]: Range): boolean => {
    const spoken = spokenIn(prose.slice(start, end));
    return (
      !isHeading(body.slice(start, end)) && hasName(spoken) && wordsOf(spoken).length >= name.length + WORDS_BESIDE
    );
  };
  const span = Array.from(body.matchAll(/\S.*/g))
    .flatMap(({ index, 0: line }) => sentencesOf(body, [index, index + line.length]))
    .find((each) => each[1] - each[0] <= LONGEST_SENTENCE && speaksOfIt(each));
  return span && body.slice(...span);
}

/** Prose without its links, addresses and identifiers. A name that is joined to other words is part of an identifier. */
function spokenIn(prose: string): string {
  return withoutWholeLinks(prose, " ")
    .replace(/\S*[/\\]\S*|\S+\.md\b/g, " ")
    .replace(/\S*[^\s_]_[^\s_]\S*/g, " ");
}

/** Where the sentence has the title, if a link may be made there. A claim may be a quotation. */
function placeOf(
  title: string,
  { from, sentence }: Mention,
): { sentence: string; offset: number; words: string } | undefined {
  if (holdsClaims(from) || from.written.split(sentence).length !== 2) return undefined;
  const name = (title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("[ ,.:'’-]{1,3}");
  const prose = withoutCode(sentence);
  const found = [...prose.matchAll(new RegExp(String.raw`(?<![\p{L}\p{N}#@[])${name}(?![\p{L}\p{N}])`, "giu"))].find(
    ({ index }) => spokenIn(`${prose.slice(0, index)}\0${prose.slice(index)}`).includes("\0"),
  );
  return found && { sentence, offset: found.index, words: found[0] };
}

function linking(orphan: Note, { from, sentence }: Mention): Choice {
  return {
    kind: "link",
    action: "link",
    title: `Link “${from.title}” to “${orphan.title}”`,
    reason: `Adds the link to ${from.path}.`,
    evidence: quotationOf(from, sentence),
    operations: [{ op: "relate", path: from.path, to: orphan.path, at: placeOf(orphan.title, { from, sentence }) }],
  };
}
