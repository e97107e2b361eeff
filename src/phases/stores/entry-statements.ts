/** What `reconcile` compares in a file of entries: each entry as a whole, and what the journal has said since. */
import { hashOf } from "../../brain/hash";
import { placeOf } from "../../review/identity";
import { isSubstantial } from "../../review/quotation";
import type { PhaseContext } from "../phase";
import { observationsIn, type Statement } from "../upkeep/statements";
import { assertionOf, entriesIn, entryQuotation, leaving } from "./entries";
import { loggedIn, promotedTest, quotationFrom } from "./journal";

export function entryStatements(context: PhaseContext): Statement[] {
  const { brain } = context;
  const ledger = entriesIn(context);
  if (!ledger) return [];
  const { note } = ledger;
  const gone = leaving(note.path, context);
  const cited = observationsIn(note, brain);
  const stored = ledger.entries
    .filter(({ superseded, text }) => !superseded && !gone.has(text))
    .map((entry): Statement => {
      // One that a cycle wrote keeps the key that it had while it was pending.
      const own = cited.find(({ written }) => entry.text.includes(written.text));
      const evidence = entryQuotation(entry, note);
      const key = hashOf(`${placeOf(evidence)}\n${entry.date}`);
      const written = { text: evidence.quote };
      return (
        own ?? {
          key,
          path: note.path,
          topic: entry.tags[0] ?? note.title,
          written,
          says: assertionOf(entry),
          cites: note.path,
          evidence,
        }
      );
    });

  const journal = brain.layout.store?.journal;
  const isPromoted = promotedTest(context);
  const logged = (journal ? loggedIn(journal, context) : [])
    .filter((entry) => entry.role === "record" && isSubstantial(entry.text) && !isPromoted(entry))
    .map((entry): Statement => {
      const {
        key,
        text,
        note: { path },
      } = entry;
      const topic = entry.tags[0] ?? "journal";
      return {
        key,
        path,
        topic,
        written: { text },
        says: text,
        cites: path,
        evidence: quotationFrom(entry),
        isEpisode: true,
      };
    });
  return [...stored, ...logged];
}
