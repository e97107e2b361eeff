/** The longest string that is kept whole, in characters. */
export const MAX_TEXT = 4_000_000;
/** Ends a text that was longer than `MAX_TEXT`. */
export const CLIPPED = " [clipped]";
const MAX_RECORD = 32_000_000;
const MAX_DEPTH = 1000;
const STRUCTURE = /["{}[\],:]/g;
const STRING_BODY = /[^"\\]*(?:\\[\s\S][^"\\]*)*/y;

/**
 * Takes the text of one JSON value in pieces, and keeps only the wanted fields at every depth; the others read 0.
 * Streaming JSON parsers assemble each string before it can be refused, and one tool result can be the whole file.
 * `name.*` wants all inside a field, and `name.ids` wants a field whose own keys are ids.
 */
export class JsonPruner {
  /** The value has closed. */
  done = false;
  private readonly kept: string[] = [];
  private recent: string[] = [];
  private length = 0;
  private readonly closers: string[] = [];
  /** The depth of the field that is being passed over, or 0. */
  private skipping = 0;
  /** The depth of the field that is being kept whole, or 0. */
  private keeping = 0;
  /** The depth of the field whose keys are ids, or 0. */
  private keyed = 0;
  private inString = false;
  private escaped = false;
  private string = "";
  private broken = false;
  /** Where the text can be cut and closed, should the value never end. */
  private safeLength = 0;

  constructor(private readonly fields: ReadonlySet<string>) {}

  /** Returns how much of the text belongs to this value. */
  write(text: string): number {
    let at = 0;
    while (at < text.length && !this.done && !this.broken) {
      if (this.inString) {
        at = this.readString(text, at);
        continue;
      }
      STRUCTURE.lastIndex = at;
      const end = STRUCTURE.test(text) ? STRUCTURE.lastIndex - 1 : text.length;
      if (end > at && !this.skipping) this.keep(text.slice(at, end).trim());
      if (end < text.length) this.readMark(text.charAt(end));
      at = end + 1;
    }
    return this.done ? at : text.length;
  }

  /** The value, or as much of it as has arrived. Undefined if it is no JSON or is too large even when pruned. */
  value(): unknown {
    if (this.broken) return undefined;
    const open = this.closers.slice(0, this.skipping || undefined);
    const text = [...this.kept, ...this.recent].join("");
    try {
      return JSON.parse(this.done ? text : text.slice(0, this.safeLength) + open.reverse().join(""));
    } catch {
      return undefined;
    }
  }

  private readString(text: string, start: number): number {
    STRING_BODY.lastIndex = this.escaped ? start + 1 : start;
    STRING_BODY.test(text);
    const stop = STRING_BODY.lastIndex;
    this.escaped = text[stop] === "\\";
    this.inString = text[stop] !== '"';
    if (this.skipping) return stop + 1;
    if (this.string.length <= MAX_TEXT) this.string += text.slice(start, this.inString ? undefined : stop);
    if (!this.inString) this.keep(`"${this.string.length > MAX_TEXT ? clip(this.string) : this.string}"`);
    return stop + 1;
  }

  private readMark(mark: string): void {
    if (mark === '"') {
      this.inString = true;
      this.string = "";
      return;
    }
    const closes = mark === "}" || mark === "]";
    if (this.skipping === this.closers.length && (closes || mark === ",")) this.skipping = 0;
    if (this.keeping === this.closers.length && (closes || mark === ",")) this.keeping = 0;
    if (this.keyed === this.closers.length && (closes || mark === ",")) this.keyed = 0;
    if (mark === "{" || mark === "[") this.closers.push(mark === "{" ? "}" : "]");
    if (closes) this.closers.pop();
    this.broken ||= this.closers.length > MAX_DEPTH;
    this.done = this.closers.length === 0;
    if (this.skipping) return;
    this.keep(mark);
    if (mark !== ":") this.safeLength = this.length - (mark === "," ? 1 : 0);
    else if (this.keeping || (this.keyed && this.closers.length === this.keyed + 1)) return;
    else if (!this.fields.has(this.string)) this.meetUnlisted();
  }

  private meetUnlisted(): void {
    if (this.fields.has(`${this.string}.*`)) this.keeping = this.closers.length;
    else if (this.fields.has(`${this.string}.ids`)) this.keyed = this.closers.length;
    else {
      this.keep("0");
      this.skipping = this.closers.length;
    }
  }

  private keep(text: string): void {
    this.length += text.length;
    this.broken ||= this.length > MAX_RECORD;
    // A slice keeps the whole chunk that it was cut from in memory. Joining copies it, which lets the chunk go.
    if (this.recent.push(text) < 512) return;
    this.kept.push(this.recent.join(""));
    this.recent = [];
  }
}

/** Cuts the inside of a JSON string anywhere but within an escape. */
function clip(raw: string): string {
  let end = raw.lastIndexOf("\\", MAX_TEXT);
  if (end < MAX_TEXT - 6) end = MAX_TEXT;
  else while (raw[end - 1] === "\\") end--;
  return raw.slice(0, end) + CLIPPED;
}
