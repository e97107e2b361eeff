import { InvalidArgumentError } from "commander";

/** For a flag that narrows a command. A script's unset variable must not widen it again. */
export function given(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return value;
}
