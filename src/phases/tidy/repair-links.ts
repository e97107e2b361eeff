/** Mends the links, pictures and embeds that have one plain target. Where there are a few, it asks. */

import { posix } from "node:path";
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
    const links = astrayLinks(context.brain, context.moves).filter((link) => mayMend(link, context));
    for (const link of links.filter(isWorthAsking))
      if (!context.queue.holds(link.note.path)) await context.propose(questionAbout(link));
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

function questionAbout(link: AstrayLink): Draft {
  const { note, address, paths } = link;
  const labels = differingParts(paths);
  return {
    kind: "question",
    about: `link ${address.written}`,
    title: `Which “${posix.basename(address.target)}” does “${note.title}” link to?`,
    reason: `In ${note.path}, the link to ${address.target} leads nowhere, and ${paths.length} files have that name.`,
    targets: [note.path],
    choices: [
      ...paths.map((to, at) =>
        choice("repair", `Link to ${labels[at]}`, `The link leads to ${to}.`, [mending(link, to)]),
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
