/** Tells a decision from its echoes: a second press, a double click, or a key that is held down. */
import { setTimeout } from "node:timers/promises";
import { mention } from "./messages";

/** Presses with less time between them are one gesture. */
const PAUSE_MS = 400;
/** A key that is held down starts to repeat within this time. */
const REPEAT_DELAY_MS = 1500;

/**
 * An extension is told neither when a key is let go nor whether a press is a repeat. So a decision waits until the
 * presses have stopped. Till then nothing on the screen changes, and an echo has no other proposal to land on.
 */
export class Presses {
  /** How many presses the present gesture has had. */
  private count = 0;
  private working = 0;
  private lastPress = Number.NEGATIVE_INFINITY;
  private lastDone = Number.NEGATIVE_INFINITY;

  /** Does what the first press of a gesture asks for, once the gesture is over. An echo gives nothing. */
  async once<Result>(decide: () => Result | Promise<Result>): Promise<Result | undefined> {
    this.lastPress = performance.now();
    if (this.count++ > 0) return undefined;
    const followsAnother = this.working > 0 || this.lastPress - this.lastDone < REPEAT_DELAY_MS;
    for (let left = PAUSE_MS; left > 0; left = this.lastPress + PAUSE_MS - performance.now()) await setTimeout(left);
    // A held key pauses after its first press, so its repeats arrive as a long gesture of their own.
    const isHeldKey = followsAnother && this.count > 2;
    if (isHeldKey) mention("A key that is held down decides only one proposal.");
    this.count = 0;
    this.working++;
    try {
      return isHeldKey ? undefined : await decide();
    } finally {
      this.working--;
      this.lastDone = performance.now();
    }
  }
}
