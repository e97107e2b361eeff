import * as z from "zod";
import { count, setting } from "../setting";

export const scheduleSettings = {
  minHours: setting(
    24,
    "Hours after the last successful cycle before a scheduled one is due. Zero turns this gate off.",
    () => z.number().min(0),
  ),
  minSessions: count(
    5,
    "New transcripts, or new episodes where no transcripts are configured, that a scheduled cycle needs. Zero turns this gate off.",
  ),
};
