/** Mends the links, pictures and embeds that have one plain target. Where there are a few, it asks. */

import { posix } from "node:path";
import { bestFirst, counted, groupBy } from "../../base";
import { type AstrayLink, astrayLinks, keyOf } from "../../brain/links/astray";
import { isKnowledge } from "../../brain/notes/note";
import { citationsIn } from "../../brain/sources";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Draft, Operation } from "../../review/proposal";
import { choice, noChange } from "../shared/changes";
import type { PhaseContext } from "../shared/phase";
import type { Mender } from "./mender";

/** With more files of one name than this, the name tells nothing. */
const MOST_CHOICES = 3;

const WHY: Readonly<Record<AstrayLink["by"], string>> = {
  move: "has moved to",
  path: "means",
  name: "means",
  slug: "means",
  identifier: "is the id of",
  alias: "is an alias of",
  title: "is the title of",
};

export const brokenLinks: Mender = {
  looksFor: "broken links",
  async find(context): Promise<GroupDraft[]> {
    const { brain, moves, queue, shared } = context;
    const links = astrayLinks(brain, moves)
      .filter((link) => mayMend(link, context))
      .map((link) => withOneOfCopies(link, context));
    const doubtful = links.filter((link) => isWorthAsking(link) && !queue.holds(link.note.path));
    const alike = groupBy(doubtful, ({ note, address, paths }) =>
      [shared.has(note), address.target, ...paths].join("\n"),
    );
    for (const [first, ...others] of alike.values()) if (first) await context.propose(questionAbout(first, others));
    return [
      {
        sort: "links",
        kind: "repair",
        titles: ["Mend a broken link", "Mend # broken links"],
        reason: "Each link misses its file, and only one file can be meant. Labels and anchors stay.",
        parts: links.filter(({ paths }) => paths.length === 1).map(partOf),
        // One moved folder breaks hundreds in one way.
        most: 500,
      },
    ];
  },
};

function mayMend({ note, address, paths, by }: AstrayLink, { brain, shared, queue }: PhaseContext): boolean {
  if (paths.some((path) => queue.holds(path))) return false;
  // A note that is shared must not come to spell the path of one that is private.
  if (shared.has(note) && paths.some((path) => brain.notes.has(path) && !shared.note(path))) return false;
  // Citations follow a move together with the note's list of sources, in a proposal of their own.
  const isCitation = (): boolean =>
    citationsIn(note, brain).some(({ reference }) => reference.target === address.target);
  return !(by === "move" && isKnowledge(note) && isCitation());
}

/** Where the attachments that a link may mean have the same bytes, any will do. The one nearest the top is taken. */
function withOneOfCopies(link: AstrayLink, { brain }: PhaseContext): AstrayLink {
  const { paths } = link;
  if (!isWorthAsking(link) || paths.some((path) => brain.notes.has(path)) || !brain.surroundings.areCopies(paths))
    return link;
  return { ...link, paths: bestFirst(paths, (path) => -path.split("/").length).slice(0, 1) };
}

function partOf(link: AstrayLink): PartDraft {
  const { note, address, by, paths } = link;
  const [to = ""] = paths;
  return {
    targets: [note.path],
    about: keyOf(address),
    line: `${note.path}: “${address.written}” ${WHY[by]} ${to}`,
    operations: [mending(link, to)],
  };
}

function mending({ note, address, by }: AstrayLink, to: string): Operation {
  const keepsWords = by === "alias" || by === "title" || undefined;
  return {
    op: "readdress",
    path: note.path,
    written: address.written,
    isPath: address.form !== "wikilink",
    to,
    keepsWords,
  };
}

/** A wikilink may be a wanted page, but a path that leads nowhere is a fault for certain. */
function isWorthAsking({ address, paths }: AstrayLink): boolean {
  return address.form !== "wikilink" && paths.length > 1 && paths.length <= MOST_CHOICES;
}

/** `others` are the links in other notes to the same address, which one answer mends too. */
function questionAbout(link: AstrayLink, others: readonly AstrayLink[]): Draft {
  const { note, address, paths } = link;
  const all = [link, ...others];
  const targets = [...new Set(all.map((each) => each.note.path))];
  const more = targets.length > 1 ? ` and ${counted(targets.length - 1, "other note")}` : "";
  const labels = differingParts(paths);
  return {
    kind: "question",
    about: `link ${address.written}`,
    title: `Which “${posix.basename(address.target)}” does “${note.title}” link to?`,
    reason: `In ${note.path}${more}, the link to ${address.target} leads nowhere, and ${paths.length} files have that name.`,
    targets,
    choices: [
      ...paths.map((to, at) =>
        choice(
          "repair",
          `Link to ${labels[at]}`,
          `The link leads to ${to}.`,
          all.map((each) => mending(each, to)),
        ),
      ),
      noChange("Leave the link as it is"),
    ],
  };
}

/** The paths without the folders with which they all begin, so that what differs comes first. */
function differingParts(paths: readonly string[]): string[] {
  const parts = paths.map((path) => path.split("/"));
  const shared = (parts[0] ?? []).findIndex((part, at) => parts.some((other) => other[at] !== part));
  return parts.map((each) => each.slice(shared).join("/"));
}
