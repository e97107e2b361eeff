/** What ranking needs to know of a note. */
export interface TextDocument {
  /** Unique within an index. */
  readonly key: string;
  readonly title: string;
  readonly body: string;
  readonly tags?: readonly string[];
  /** When it was created, in epoch milliseconds. */
  readonly time?: number;
}
