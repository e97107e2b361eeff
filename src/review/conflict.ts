import { Refusal } from "../brain/refusal";

/** A proposal does not fit the brain as it is now. The message says what changed. */
export class Conflict extends Refusal {}
