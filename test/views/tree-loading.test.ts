import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { TreeLoading } from "../../src/views/tree-loading";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The editor has been given two open groups and a folded one, and a change is waiting to be told. */
async function halfLoaded() {
  const loading = new TreeLoading<string>((row) => row.endsWith("group"));
  await loading.answer("root", Promise.resolve(["first group", "second group", "folded"]));
  const tell = vi.fn();
  void loading.whenAtRest(tell);
  return { loading, tell };
}

test("a change waits until the editor has asked for the rows of every open group, and has had its answer", async () => {
  const { loading, tell } = await halfLoaded();
  await vi.advanceTimersByTimeAsync(3000);
  await loading.answer("first group", Promise.resolve(["a"]));
  await vi.advanceTimersByTimeAsync(3000);
  await loading.answer("second group", Promise.resolve(["b"]));
  await vi.advanceTimersByTimeAsync(100);
  expect(tell).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(200);
  expect(tell).toHaveBeenCalledOnce();
});

test("an editor that never asks holds up one change, and no more", async () => {
  const { loading, tell } = await halfLoaded();
  await vi.advanceTimersByTimeAsync(5100);
  void loading.whenAtRest(tell);
  expect(tell).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(300);
  expect(tell).toHaveBeenCalledTimes(2);
});
