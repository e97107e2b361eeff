/** Finds the decisions or proposals that are about the same thing as a draft, across moves and reformatting. */

import { addTo } from "../base";
import type { Moves } from "../brain/moves";
import type { Decision } from "./decision";
import { type Identity, idsBefore } from "./identity";
import type { Draft } from "./proposal";

type Identified = Pick<Decision, "id" | "kind" | "basis" | "gist">;

export class Precedents<Item extends Identified> {
  private readonly byId = new Map<string, Item[]>();
  private readonly byGist = new Map<string, Item[]>();
  /** The kinds of which some item has no gist, and so can be known only by its id. */
  private readonly onlyById = new Set<string>();

  constructor(
    items: Iterable<Item>,
    private readonly moves: Moves,
  ) {
    for (const item of items) this.add(item);
  }

  add(item: Item): void {
    addTo(this.byId, item.id, item);
    if (item.gist === undefined) this.onlyById.add(item.kind);
    else addTo(this.byGist, `${item.gist} ${Object.keys(item.basis).sort()[0]}`, item);
  }

  withId(id: string): readonly Item[] {
    return this.byId.get(id) ?? [];
  }

  /** Those with its id, or with its gist and the same notes. Given the draft too, also those with an id that it had. */
  of({ id, gist, sources }: Identity, draft?: Draft): Item[] {
    const paths = sources.flatMap((source) => this.moves.pathsOf(source));
    const isOfSameNotes = ({ basis }: Item): boolean =>
      Object.keys(basis).length === sources.length &&
      sources.every((source) => this.moves.pathsOf(source).some((path) => path in basis));
    const alike = [...paths, undefined].flatMap((path) => this.byGist.get(`${gist} ${path}`) ?? []);
    const ids = [id, ...(draft && this.onlyById.has(draft.kind) ? idsBefore(draft, this.moves) : [])];
    return [...new Set([...ids.flatMap((each) => this.withId(each)), ...alike.filter(isOfSameNotes)])];
  }
}
