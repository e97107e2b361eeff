/**
 * The one owner of a note's syntax: frontmatter, blocks, code, links, lists and sentences. It knows nothing of brains.
 * Every position is an offset into the text as it was given, so that an edit can leave all other bytes alone.
 */
export * from "./addresses";
export * from "./agent-syntax";
export * from "./all-links";
export * from "./blocks";
export * from "./body-fields";
export * from "./code";
export * from "./conflict-markers";
export * from "./elements";
export { fenceRepair } from "./fence-repair";
export * from "./fields";
export * from "./frontmatter";
export * from "./header-entries";
export * from "./header-harm";
export * from "./hidden";
export * from "./inline";
export * from "./instruction-lines";
export * from "./items";
export * from "./lead-ins";
export * from "./lines";
export * from "./linking-blocks";
export * from "./links";
export * from "./list-style";
export * from "./passages";
export * from "./pictures";
export * from "./placeholders";
export * from "./plugins";
export * from "./quotation";
export * from "./related";
export * from "./sections";
export * from "./turns";
export * from "./unite";
export * from "./wording";
export * from "./yaml";
export * from "./yaml-edit";
export * from "./yaml-repair";
