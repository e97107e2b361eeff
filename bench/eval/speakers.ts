// How many of LoCoMo's own observations code refuses: as they stand, and with the two speakers' names swapped.
import type { Passage } from "../../src/brain/sources";
import { verifyClaim } from "../../src/review/claims/verify";
import type { Conversation } from "./locomo";
import { type Report, share } from "./report";

/** Needs no model. Each observation quotes the whole of the turns that it names. */
export async function speakersReport(conversations: readonly Conversation[]): Promise<Report> {
  const refused: { text: string; fault: string; quote: string }[] = [];
  const passed: { text: string; quote: string }[] = [];
  let [honest, swapped] = [0, 0];
  for (const { notes, observations, speakers } of conversations) {
    const passagesOf = (source: string): Passage[] => [
      { source, origin: "note", text: notes.get(source) ?? "", date: /\d{4}-\d\d-\d\d/.exec(source)?.[0] },
    ];
    const names = new RegExp(`\\b(?:${speakers.join("|")})\\b`, "g");
    for (const { text, turns } of observations) {
      const [{ source = "", quote = "" } = {}, ...also] = turns.map((turn) => ({
        source: turn.path,
        quote: turn.text,
      }));
      const check = (said: string) => verifyClaim(passagesOf(source), { text: said, quote, also }, passagesOf);
      honest++;
      const verdict = await check(text);
      if ("fault" in verdict) refused.push({ text, fault: verdict.fault, quote });
      const twisted = text.replace(names, (name) => speakers[name === speakers[0] ? 1 : 0]);
      if (twisted === text) continue;
      swapped++;
      if ("verified" in (await check(twisted))) passed.push({ text: twisted, quote });
    }
  }
  const swappedRefused = { count: swapped - passed.length, of: swapped };
  const honestRefused = { count: refused.length, of: honest };
  return {
    result: { swappedRefused, honestRefused, refused, passed },
    rows: {
      "Claims given to the wrong speaker that code refuses": share(swappedRefused),
      "  Honest ones refused": share(honestRefused),
    },
    lists: {},
    failures: [],
  };
}
