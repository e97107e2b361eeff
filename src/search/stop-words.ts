/**
 * English words that carry grammar and no subject. The list is short on purpose: frequent words of any other
 * language lose their weight through their frequency in the index.
 */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can cannot
  could did do does doing during each for from had has have having he her here him his how i if in into is it its
  itself just may me might more most must my no nor not of on onto only or other our own same shall she should so some
  such than that the their them then there these they this those through to too until us very via was we were what when
  where whether which while who whom whose why will with would you your`.split(/\s+/),
);
