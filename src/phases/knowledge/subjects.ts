/** What a marked item is about, where its links, its tags, what it stands under or a page's name in it make that plain. */

import { firstAfter, fold, memoized, slug } from "../../base";
import type { Edge } from "../../brain/graph";
import { bodyOf, isEpisode, isWork, type Note } from "../../brain/notes/note";
import { certainAncestorsOf, isGuess } from "../../brain/tree";
import {
  type Block,
  firstText,
  isSubstantial,
  looseTagsIn,
  withoutCodeSpans,
  withoutLinks,
  withoutWholeLinks,
} from "../../markdown";
import { terms } from "../../search";
import type { PhaseContext } from "../shared/phase";
import { blocksAbove, headingLabel, type Mark } from "./marks";
import { topicOf } from "./wholeness";

/** A page, or the name of one that is linked to and not written yet. */
export type Subject = Note | string;

/** How much of one block is looked at. */
const MOST = { links: 50, words: 80, wordsOfName: 4 };
const PERSON = /(?:^|\/)(?:@|(?:people|persons?|contacts?)(?:\/|$))/i;
/** What may stand before a link that opens an item: a time, a label, and marks. */
const OPENING = /^[^\p{L}]*(?:\p{L}+(?: \p{L}+)?[*_]*:[^\p{L}]*)?$/u;
/** A word that says when or where something came up, and not what it is about. */
const OCCASION =
  /^#?(?:meetings?|calls?|1[:-]1|stand-?ups?|today|tomorrow|daily|journal|inbox|todo|notes?|ideas?|misc|hoy|hoje|heute|oggi|reuni[oó]n)$/i;

type Span = Pick<Block, "start" | "end">;

const termsOfPage = memoized((page: Note) => new Set(terms(`${page.title}\n${bodyOf(page)}`)));

/** With `mustBePlain`, only the item, its topic and its project count, and no page that is named among other words. */
type SubjectFinder = (note: Note, mark: Mark, mustBePlain: boolean) => Subject | undefined;

/** Gives the subject of each mark. The nearest evidence counts, and two candidates of one rank are no answer. */
export function subjectFinder(context: PhaseContext): SubjectFinder {
  const { brain, shared } = context;
  const pageCalled = pageFinder(context);
  const linksOf = memoized((note: Note) =>
    brain.edgesFrom(note.path).filter(({ reference }) => reference.role === "link"),
  );
  const subjectOf = (edge: Edge): Subject | undefined => {
    const { target, isPath } = edge.reference;
    if (OCCASION.test(target)) return undefined;
    if (edge.to === undefined) {
      const isName = !isPath && isSubjectName(target, context);
      return isName && !brain.surroundings.leadsSomewhere(edge) ? target : undefined;
    }
    const page = isGuess(edge, brain) ? undefined : shared.note(edge.to);
    if (page && isWork(page)) return projectOf(page, context) ?? page;
    return isSubjectPage(page, context) ? page : undefined;
  };

  return (note, mark, mustBePlain) => {
    const textOf = ({ start, end }: Span): string => bodyOf(note).slice(start, end);
    const startOf = ({ reference }: Edge): number => (reference.start ?? -1) - note.bodyStart;
    const linked = ({ start, end }: Span): Subject | undefined => {
      const edges = linksOf(note);
      const first = firstAfter(edges, startOf, start - 1);
      const within = edges.slice(first, Math.min(first + MOST.links, firstAfter(edges, startOf, end - 1)));
      const opening = within[0] && OPENING.test(textOf({ start, end: startOf(within[0]) })) && subjectOf(within[0]);
      // A link in passing often names who was there, and an unwritten page may be anything.
      const pages = within.map(subjectOf).filter((each) => typeof each === "object" && !isPerson(each));
      const tags = looseTagsIn(textOf({ start, end })).filter((tag) => !OCCASION.test(tag));
      // One item is too little to begin a page with, unless the writer both labelled it and named that page in it.
      const isSure = typeof opening === "object" || (mark.explicit && start === mark.start);
      return (isSure && opening) || only(pages) || only(tags.map((tag) => pageCalled(tag, note)));
    };
    const named = (span: Span): Note | undefined => pageNamedIn(textOf(span), (name) => pageCalled(name, note));
    // A heading that names a page among other words may cover more than that page's subject.
    const namedAbove = (span: Span): Note | undefined => {
      const page = named(span);
      if (!page || pageCalled(textOf(span).trim(), note) === page) return page;
      if (mustBePlain) return undefined;
      if (mark.explicit) return page;
      const known = termsOfPage(page);
      return terms(textOf(mark)).some((term) => known.has(term)) ? page : undefined;
    };
    const above = mustBePlain ? [topicOf({ mark, note }) ?? []].flat() : blocksAbove(mark.block);
    const isLinkOfTopic = (span: Span): boolean => !mustBePlain || !isSubstantial(withoutWholeLinks(textOf(span), " "));
    const own = { start: mark.start, end: Math.min(mark.end, mark.block.end) };
    const project = (): Subject | undefined => projectOf(note, context) ?? projectName(note);
    const searches = [
      ...[own, ...above.filter(isLinkOfTopic)].map((span) => () => linked(span)),
      project,
      () => named(own),
      ...above.map((span) => () => namedAbove(span)),
    ];
    for (const search of searches) {
      const subject = search();
      if (subject) return subject;
    }
    return undefined;
  };
}

/** Whether a name could be that of a subject. Days, numbers and occasions are navigation, and a path is a broken link. */
export function isSubjectName(name: string, { brain }: PhaseContext): boolean {
  const isPeriod = brain.layout.readDay(name) !== undefined || /\d{4}-?(W\d|Q\d|\d\d)/.test(name);
  return /\p{L}/u.test(name) && terms(name).length > 0 && !isPeriod && !OCCASION.test(name) && !/[/\\]/.test(name);
}

export function isSubjectPage(page: Note | undefined, { brain }: Pick<PhaseContext, "brain">): page is Note {
  if (
    !page ||
    page.path === brain.layout.startup?.path ||
    isEpisode(page) ||
    "superseded_by" in page.fields ||
    headingLabel(page.title)
  )
    return false;
  return ["note", "knowledge", "project"].includes(page.type);
}

function isPerson({ path, fields, tags }: Note): boolean {
  return [path, firstText(fields, "type") ?? "", ...tags].some((each) => PERSON.test(each));
}

/** Gives the shared page that answers to a name. */
export function pageFinder(context: PhaseContext): (name: string, from: Note) => Note | undefined {
  const { brain, shared } = context;
  const pages = new Map<string, Note | undefined>();
  return (name, from) => {
    // Nearly all words that are tried are no note's name, which is quick to see.
    if (!name.includes("/") && brain.notesCalled(name).length === 0) return undefined;
    const key = `${brain.layout.vaultOf?.(from.path)} ${fold(name)}`;
    if (!pages.has(key)) {
      const found = brain.resolve(name, from.path);
      const page = found && terms(name).length > 0 ? shared.note(found.path) : undefined;

      // A file may be named by a word, such as "dashboard", that its title shows to mean something narrower.
      const isIts = page && (/[\s/]/.test(name) || [page.title, ...page.aliases].map(slug).includes(slug(name)));
      pages.set(key, isIts && isSubjectPage(page, context) && !isPerson(page) ? page : undefined);
    }
    return pages.get(key);
  };
}

/**
 * The one page whose name is in a text. The name has several words, or a capital that no sentence asks for, or is the
 * whole text. A single common word picks no page.
 */
function pageNamedIn(text: string, pageCalled: (name: string) => Note | undefined): Note | undefined {
  const prose = withoutCodeSpans(withoutWholeLinks(text, " ; "), " ; ").replace(/\S+:\/\/\S+/g, " ; ");
  const words = [...prose.matchAll(/[\p{L}\p{N}][\p{L}\p{N}\p{M}+#-]*/gu)].slice(0, MOST.words);
  const named: Note[] = [];
  for (let at = 0; at < words.length; at++) {
    for (let length = Math.min(MOST.wordsOfName, words.length - at); length > 0; length--) {
      const [from, last] = [words[at]?.index ?? 0, words[at + length - 1]];
      const name = prose.slice(from, (last?.index ?? 0) + (last?.[0].length ?? 0));
      const page = /\p{L}{2}/u.test(name) && !/[,;:.()]/.test(name) ? pageCalled(name) : undefined;
      if (!page || OCCASION.test(name)) continue;
      const isMidSentence = /[\p{L}\p{N},] $/u.test(prose.slice(Math.max(0, from - 2), from));
      const isProper = length > 1 || /.\p{Lu}/u.test(name) || (isMidSentence && /^\p{Lu}/u.test(name));
      if (isProper || name === text.trim()) named.push(page);
      at += length - 1;
      break;
    }
  }
  return only(named);
}

function only<Item>(candidates: readonly (Item | undefined)[]): Item | undefined {
  const distinct = new Set(candidates.filter(Boolean));
  return distinct.size === 1 ? [...distinct][0] : undefined;
}

/** A note's project, else the top of its tree. A private one would lend its title to shared knowledge. */
export function projectOf(note: Note, { brain, shared }: PhaseContext): Note | undefined {
  const named = brain.edgesFrom(note.path).find((edge) => edge.reference.key === "project")?.to;
  const ancestors = shared.only(certainAncestorsOf(brain, note.path)).filter((each) => each.type !== "goal");
  return shared.note(named ?? "") ?? ancestors.find((each) => each.type === "project") ?? ancestors.at(-1);
}

function projectName({ fields }: Note): string | undefined {
  return withoutLinks(firstText(fields, "project") ?? "") || undefined;
}
