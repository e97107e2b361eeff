/** The kinds of file that hold many sessions. Each is loaded only when such a file is met. */
import type { Listing, Reading } from "./formats/format";
import type { HolderName } from "./transcript";
import type { FoundFile } from "./walk";

/** Both methods reject with the cause where the file cannot be read. */
export interface Holder {
  list(file: string): Promise<Listing>;
  read(file: string, id: string, signal?: AbortSignal): Promise<Reading>;
}

export const HOLDERS: Readonly<Record<HolderName, () => Promise<Holder>>> = {
  database: () => import("./databases"),
  export: () => import("./chat-exports"),
};

/** Where the lists of exports are kept between runs. `stamp` changes when the file does. */
export interface ExportLists {
  get(file: string, stamp: string): Listing | undefined;
  set(file: string, stamp: string, listing: Listing): void;
}

/** Raised when the readers of exports find other sessions or turns than before. */
const EXPORT_READERS = 1;

/** A database lists its sessions quickly. An export has to be read through, so its list is kept. */
export async function listingOf(
  { file, bytes, modifiedMs }: FoundFile,
  holder: HolderName,
  lists?: ExportLists,
): Promise<Listing> {
  const kept = holder === "export" ? lists : undefined;
  const stamp = `${bytes} ${modifiedMs} ${EXPORT_READERS}`;
  const known = kept?.get(file, stamp);
  if (known) return known;
  const listing = await (await HOLDERS[holder]()).list(file);
  kept?.set(file, stamp, listing);
  return listing;
}
