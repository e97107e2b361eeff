/** What every other folder needs, and that knows nothing of brains: errors, wording, hashes, days, names and files. */
export * from "./dates";
export * from "./files";
export * from "./grouping";
export * from "./hash";
export * from "./libraries";
export * from "./names";
export * from "./refusal";
export * from "./text";
export * from "./tokens";
export * from "./wording";
