/** Finds texts by their words, and says how alike two are. It knows nothing of notes. Start with `text-index.ts`. */
export * from "./boilerplate";
export * from "./line-index";
export * from "./names";
export * from "./parent-votes";
export * from "./passage-ranking";
export * from "./phrases";
export * from "./repeats";
export * from "./sameness";
export * from "./shelf";
export * from "./shelf-builder";
export * from "./term-counts";
export * from "./terms";
export * from "./text-index";
export * from "./vector-index";
export * from "./vocabulary";
export * from "./word-runs";
