/** The editor acts at once on a change only if none came in the 200 ms before. Otherwise it picks its own moment. */
const QUIET_MS = 250;
/** A hidden view never asks for the rest of its rows. */
const PATIENCE_MS = 5000;

/**
 * Follows the editor as it loads a tree, one level after another, so that it is never told of a change half way.
 *
 * A change makes the extension host forget the rows that it has handed out. If the editor has just been given the
 * groups, its request for their rows then fails with "No tree item with id". It keeps that empty answer, and the groups
 * stay empty.
 */
export class TreeLoading<Node> {
  /** The open rows whose own rows the editor has yet to ask for. */
  private readonly awaited = new Set<Node>();
  private answering = 0;
  private lastActive = Number.NEGATIVE_INFINITY;

  constructor(private readonly isOpen: (node: Node) => boolean) {}

  /** Passes on the answer to the editor's request for a row's children. */
  async answer(parent: Node, children: Promise<Node[]>): Promise<Node[]> {
    this.answering++;
    try {
      for (const child of await children) if (this.isOpen(child)) this.awaited.add(child);
      return await children;
    } finally {
      this.awaited.delete(parent);
      this.answering--;
      this.lastActive = Date.now();
    }
  }

  /** Calls `tell` as soon as the editor is at rest. */
  async whenAtRest(tell: () => void): Promise<void> {
    while (this.isBusy()) await new Promise((resolve) => setTimeout(resolve, QUIET_MS / 5));
    this.awaited.clear();
    tell();
    this.lastActive = Date.now();
  }

  private isBusy(): boolean {
    return this.answering > 0 || Date.now() - this.lastActive < (this.awaited.size > 0 ? PATIENCE_MS : QUIET_MS);
  }
}
