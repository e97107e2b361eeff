import { count } from "../setting";

export const sessionSettings = {
  backfillTranscripts: count(5, "Transcripts summarised per cycle."),
  backfillPieces: count(10, "Pieces of about 6,000 tokens that `backfill` reads per cycle, over all transcripts."),
  backfillMinutes: count(5, "Minutes after which `backfill` starts nothing new."),
  mineTranscripts: count(5, "Transcripts mined per cycle."),
  mineInsights: count(10, "Claims taken from one transcript per cycle. The next cycle goes on from there."),
  minePieces: count(15, "Pieces of about 6,000 tokens that `mine` reads per cycle, over all transcripts."),
  mineMinutes: count(5, "Minutes after which `mine` starts nothing new."),
};
