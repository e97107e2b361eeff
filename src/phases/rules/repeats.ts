/** Finds, with no model, what the person keeps asking for. It would rather miss a rule than offer a task as one. */

import { bestFirst } from "../../base";
import { repeatedFailures, runSameCheck } from "./failures";
import { repeatedOrders } from "./orders";
import { repeatedProcedures } from "./procedures";
import { FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";

/** Those that were said in the most sessions come first. */
export function repeatsIn(remarks: readonly Remark[]): Repeat[] {
  const procedures = repeatedProcedures(remarks);
  const steps = new Set(procedures.flatMap((procedure) => procedure.remarks));
  // A step is a rule of its own only where it is also asked for apart from its procedure.
  const orders = repeatedOrders(remarks).filter(
    (order) => sessionsIn(order.remarks.filter((remark) => !steps.has(remark))) >= FEWEST_SESSIONS,
  );
  // Where they also say to run a check that keeps failing, their own sentence is the rule.
  const failures = repeatedFailures(remarks).filter(
    ({ text }) => !orders.some((order) => runSameCheck(order.text, text)),
  );
  const found = [...failures, ...orders, ...procedures];
  return bestFirst(found, (repeat) => sessionsIn(repeat.remarks));
}
