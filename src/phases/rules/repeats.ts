/** Finds, with no model, what the person keeps asking for. It would rather miss a rule than offer a task as one. */

import { bestFirst } from "../../base";
import { repeatedFailures, runSameCheck } from "./failures";
import { repeatedOrders } from "./orders";
import { repeatedProcedures } from "./procedures";
import { FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";
import { repeatedUpkeep, upkeepIn } from "./upkeep";

/** Those that were said in the most sessions come first. */
export function repeatsIn(remarks: readonly Remark[]): Repeat[] {
  const procedures = repeatedProcedures(remarks);
  const steps = new Set(procedures.flatMap((procedure) => procedure.remarks));
  // A step is a rule of its own only where it is also asked for apart from its procedure.
  const isOwn = ({ remarks: said }: Repeat): boolean =>
    sessionsIn(said.filter((remark) => !steps.has(remark))) >= Math.min(sessionsIn(said), FEWEST_SESSIONS);
  const orders = repeatedOrders(remarks).filter(isOwn);
  // Where they say themselves when the upkeep is due, their own sentence is the rule.
  const upkeep = repeatedUpkeep(remarks).filter(
    (repeat) =>
      isOwn(repeat) && !orders.some(({ text }) => upkeepIn(text.slice(0, -1)) === upkeepIn(repeat.gist ?? "")),
  );
  // Where they also say to run a check that keeps failing, their own sentence is the rule.
  const failures = repeatedFailures(remarks).filter(
    ({ text }) => !orders.some((order) => runSameCheck(order.text, text)),
  );
  const found = [...failures, ...upkeep, ...orders, ...procedures];
  return bestFirst(found, (repeat) => sessionsIn(repeat.remarks));
}
