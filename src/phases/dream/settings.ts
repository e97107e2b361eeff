import * as z from "zod";
import { count, setting, share } from "../setting";

export const dreamSettings = {
  dreams: setting(2, "Speculative connections kept in a cycle's journal.", () => z.number().int().min(0).max(2)),
  dreamDays: count(30, "Days back from which `dream` takes transcripts, unless the cycle names a period."),
  dreamTranscripts: count(5, "Transcripts that `dream` reads per cycle."),
  dreamEpisodes: count(8, "Episodes that `dream` shows the model: the newest, and older ones like them."),
  dreamNotes: count(8, "Other notes that `dream` shows the model: new ones, and those nearest to what is new."),
  dreamNoteCharacters: count(6000, "Characters of notes and episodes in the dream request. A deep cycle doubles it."),
  dreamTurnCharacters: count(5000, "Characters of transcripts in the dream request. A deep cycle doubles it."),
  dreamLinks: count(5, "Links between notes that `dream` proposes per cycle."),
  dreamLoops: count(12, "Open loops that the model is asked about per cycle. The others are carried all the same."),
  patternEpisodes: count(2, "Episodes that a pattern must be quoted from.", 2),
  driftSessions: count(2, "Sessions with one drift that make it a feedback rule.", 2),
  affectBaseline: share(0, "The level to which each affect scalar decays."),
  affectRise: share(0.25, "The share of the distance to 1 by which one correction raises an affect scalar."),
  affectThreshold: share(0.6, "The level whose crossing makes one cycle due. With 1, nothing does."),
  affectHalfLifeHours: setting(4, "Hours in which affect falls halfway to baseline.", () => z.number().positive()),
  affectTranscripts: count(20, "The most recently changed transcripts that are searched for corrections."),
};
