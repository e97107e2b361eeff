import { isDeepStrictEqual } from "node:util";
import type * as vscode from "vscode";

/** One line of a tree. Its texts may come from notes; the tree makes them plain. */
export interface Row {
  /** Stable across refreshes, so that selection and expansion are kept. */
  readonly id: string;
  readonly label: string;
  /** What a screen reader says in place of a shortened label. */
  readonly title?: string;
  readonly description?: string;
  /** Paragraphs. */
  readonly tooltip?: readonly string[];
  readonly icon?: vscode.ThemeIcon;
  /** What the manifest's menus know as `viewItem`. */
  readonly context?: string;
  readonly command?: readonly [command: string, ...args: unknown[]];
  readonly children?: () => Row[] | Promise<Row[]>;
  readonly expanded?: boolean;
  /** The proposals or questions that the row stands for. */
  readonly proposals?: readonly string[];
  /** The key of the claim that the row stands for. */
  readonly claim?: string;
  /** The key of the part of a group that the row stands for. */
  readonly part?: string;
  readonly cycle?: string;
}

/** The editor takes quadratic time over a list of rows to redraw. Beyond this many, their parent is redrawn. */
const MOST_REDRAWN_SINGLY = 50;

/** A row as the editor holds it, and passes it to a command. It is the same object while its id stays in its place. */
export class DrawnRow {
  private drawn: Promise<DrawnRow[]> | undefined;
  private isRemoved = false;

  constructor(
    public row: Row,
    readonly parent?: DrawnRow,
  ) {}

  /** Whether it, or a row above it, has left the tree. */
  get isGone(): boolean {
    return this.isRemoved || this.parent?.isGone === true;
  }

  /** Made when first asked for, and then kept until `update` or `forget`. */
  children(): Promise<DrawnRow[]> {
    this.drawn ??= this.rowsBelow().then((rows) => rows.map((row) => new DrawnRow(row, this)));
    return this.drawn;
  }

  /** The row with this id, looked for under the rows that start unfolded, or whose ids it begins with. */
  async find(id: string): Promise<DrawnRow | undefined> {
    for (const child of await this.children()) {
      const mayHold = child.row.expanded || id.startsWith(`${child.row.id}/`);
      const found = child.row.id === id ? child : mayHold && (await child.find(id));
      if (found) return found;
    }
    return undefined;
  }

  forget(): void {
    this.drawn?.then(DrawnRow.remove, () => undefined);
    this.drawn = undefined;
  }

  /** Rebuilds the rows below that the editor has asked for. Gives the highest rows to redraw, perhaps this one. */
  async update(): Promise<DrawnRow[]> {
    if (!this.drawn) return [];
    try {
      return await this.replace(await this.drawn, await this.rowsBelow());
    } catch {
      // The editor asks again, and shows the error if there still is one.
      this.forget();
      return [this];
    }
  }

  private static remove(rows: Iterable<DrawnRow>): void {
    for (const row of rows) row.isRemoved = true;
  }

  private async rowsBelow(): Promise<Row[]> {
    return (await this.row.children?.()) ?? [];
  }

  private async replace(old: readonly DrawnRow[], rows: readonly Row[]): Promise<DrawnRow[]> {
    const byId = new Map(old.map((child) => [child.row.id, child]));
    const children: DrawnRow[] = [];
    const stale: DrawnRow[] = [];
    for (const row of rows) {
      const child = byId.get(row.id) ?? new DrawnRow(row, this);
      const isAlike = looksAlike(child.row, row);
      child.row = row;
      const below = await child.update();
      byId.delete(row.id);
      children.push(child);
      stale.push(...(isAlike ? below : [child]));
    }
    DrawnRow.remove(byId.values());
    this.drawn = Promise.resolve(children);
    const isSameList = children.length === old.length && children.every((child, index) => child === old[index]);
    return isSameList && stale.length <= MOST_REDRAWN_SINGLY ? stale : [this];
  }
}

/** The editor is not given a row's proposals: a command reads them when it runs. */
function looksAlike(one: Row, other: Row): boolean {
  const [a, b] = [one, other].map((row) => ({ ...row, children: !!row.children, proposals: undefined }));
  return isDeepStrictEqual(a, b);
}
