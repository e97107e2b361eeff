/** The kinds of file that hold many sessions. Each is loaded only when such a file is met. */
import type { Listing, Reading } from "./formats/format";
import type { HolderName } from "./transcript";

/** Both methods reject with the cause where the file cannot be read. */
export interface Holder {
  list(file: string): Promise<Listing>;
  read(file: string, id: string, signal?: AbortSignal): Promise<Reading>;
}

export const HOLDERS: Readonly<Record<HolderName, () => Promise<Holder>>> = {
  database: () => import("./databases"),
  export: () => import("./chat-exports"),
};
