import type { Range } from "../../markdown";

/** Digits in one run, or in groups as a card prints them, that are no part of an id, a path or a longer number. */
const NUMBER =
  /(?<![\w/#-]|\d[.,])(?:[2-6]\d{3}([ .\u00a0-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5})|[2-6]\d{13,15})(?![\w/]|[.,-]\w)/g;
const ID_BEFORE = /(?:id|Id|ID)["']?[ :=]{1,3}["']?$/;

/** Finds numbers that have an issuer's prefix and length, and the right check digit. */
export async function findCardNumbers(text: string): Promise<Range[]> {
  const spans: Range[] = [];
  for (const { 0: written, 1: separator, index } of text.matchAll(NUMBER)) {
    if (!separator && ID_BEFORE.test(text.slice(Math.max(0, index - 8), index))) continue;
    const { default: validator } = await import("card-validator");
    const { isValid } = validator.number(written.replace(/\D/g, ""), { luhnValidateUnionPay: true });
    if (isValid) spans.push([index, index + written.length]);
  }
  return spans;
}
