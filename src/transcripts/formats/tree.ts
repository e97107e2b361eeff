import type { Utterance } from "./format";

/** A record of a session, or a run of records in which nothing is said. */
export interface TreeNode {
  readonly parent: TreeNode | undefined;
  /** A queued prompt. It has no children, and is abandoned only if its parent is. */
  readonly aside: boolean;
  said: Utterance | undefined;
  state: "unknown" | "live" | "abandoned";
}

/** The records of a session that can be rewound. A parent always comes before its child, so there are no loops. */
export class SessionTree {
  private readonly nodes: TreeNode[] = [];
  private readonly byId = new Map<string, TreeNode>();
  private last: TreeNode | undefined;
  /** The end of the conversation as it stands. */
  leaf: TreeNode | undefined;

  find(id: unknown): TreeNode | undefined {
    return typeof id === "string" ? this.byId.get(id) : undefined;
  }

  /**
   * Only `null` makes a new root. Where the parent is absent or was on a damaged line, the record follows
   * the one before it, so that a broken link loses nothing.
   */
  add(id: unknown, parentId: unknown, said: Utterance | undefined): TreeNode {
    const parent = parentId === null ? undefined : (this.find(parentId) ?? this.last);
    // Most records are tool traffic, and a run of them needs only one node.
    this.last = parent && !parent.said && !said ? parent : { parent, aside: false, said, state: "unknown" };
    if (this.last !== parent) this.nodes.push(this.last);
    if (typeof id === "string") this.byId.set(id, this.last);
    return this.last;
  }

  addAside(said: Utterance | undefined): TreeNode {
    const node: TreeNode = { parent: this.leaf, aside: true, said, state: "unknown" };
    this.nodes.push(node);
    return node;
  }

  /** What was said, in order. A branch that does not lead to the leaf is left out if `abandons` holds for its first node. */
  utterances(abandons: (node: TreeNode) => boolean): Utterance[] {
    for (let node = this.leaf; node; node = node.parent) node.state = "live";
    for (const node of this.nodes) {
      if (node.state === "live") continue;
      if (node.parent?.state === "abandoned" || (!node.aside && abandons(node))) node.state = "abandoned";
    }
    return this.nodes.flatMap((node) => (node.said && node.state !== "abandoned" ? [node.said] : []));
  }
}
