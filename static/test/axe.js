import assert from "node:assert/strict";
import axe from "axe-core";

/** Fails on anything serious that axe finds on the page. */
export async function audit(visitor, what) {
  await visitor.settled();
  await visitor.page.evaluate(axe.source);
  const { violations } = await visitor.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${what}: ${id}: ${node.html} ${node.failureSummary}`)),
    [],
  );
}
