/** Whether a focus leaves phases out, as "staleness only" does, rather than merely steering them. */
export function isNarrowed(focus = ""): boolean {
  return /\b(only|just)\b/i.test(focus);
}
