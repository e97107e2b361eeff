import { asTime, type Json, textBlocks } from "../input/json";
import { spokenText } from "./injected";
import type { SessionTree, TreeNode } from "./tree";

/**
 * Prompts typed while Claude Code was working. `dequeue` starts a turn with one, `remove` hands it to the running turn,
 * and `popAll` and `popOne` take it back. Each stands where it was typed, unless a `user` record takes its place.
 */
export class PromptQueue {
  private waiting: TreeNode[] = [];
  private dequeued: TreeNode[] = [];
  private absorbed: TreeNode[] = [];
  /** Typed since the last reply, and neither handed over nor recorded yet. */
  private readonly unsettled = new Set<TreeNode>();

  constructor(private readonly tree: SessionTree) {}

  apply(record: Json): void {
    const { operation, reason } = record;
    const text = spokenText("user", textBlocks(record.content));
    if (operation === "enqueue") {
      const time = asTime(record.timestamp);
      const isPrompt = text !== "" && !/^\/[\w:-]+(\s|$)/.test(text);
      const node = this.tree.addAside(isPrompt ? { speaker: "user", text, time, anchor: time } : undefined);
      this.waiting.push(node);
      this.unsettled.add(node);
    } else if (operation === "popAll") {
      for (const node of this.waiting.splice(0)) node.said = undefined;
    } else {
      const named = this.waiting.findIndex((node) => (node.said?.text ?? "") === text);
      if (record.content && named < 0) return;
      const [node] = this.waiting.splice(record.content ? named : operation === "popOne" ? -1 : 0, 1);
      if (!node) return;
      if (operation === "popOne" || /pull|cancel|withdr|discard|delet/.test(String(JSON.stringify(reason))))
        node.said = undefined;
      else if (operation === "dequeue") this.dequeued.push(node);
      else this.absorb(node);
    }
  }

  /** Notes that a record holds this prompt. False when the queued prompt already stands for it. */
  deliver(text: string, midTurn: boolean): boolean {
    const same = (node: TreeNode): boolean => node.said?.text === text;
    const early = midTurn && !this.absorbed.some(same) ? this.waiting.find(same) : undefined;
    if (early) {
      this.waiting = this.waiting.filter((node) => node !== early);
      this.absorb(early);
    }
    const absorbed = this.absorbed.findIndex(same);
    if (absorbed >= 0) {
      this.absorbed.splice(absorbed, 1);
      return false;
    }
    // Several prompts can be sent as one message, a line each.
    const sent = this.dequeued.filter((node) => node.said && `\n${text}\n`.includes(`\n${node.said.text}\n`));
    for (const node of sent.length > 0 ? sent : this.waiting.filter(same).slice(0, 1)) node.said = undefined;
    return true;
  }

  replied(): void {
    this.dequeued = [];
    this.absorbed = [];
    this.unsettled.clear();
  }

  /** Holds back prompts that still wait at the end of the file, since their keys depend on what happens next. */
  close(): void {
    for (const node of this.unsettled) node.said = undefined;
  }

  private absorb(node: TreeNode): void {
    this.absorbed.push(node);
    this.unsettled.delete(node);
  }
}
