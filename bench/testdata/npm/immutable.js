// Keeps a shop's state in persistent collections, and reports on it.
import { List, Map, Range, Set } from "immutable";

function trade(orders) {
  let state = Map({ stock: Map(), orders: List(), customers: Set() });
  for (let id = 0; id < orders; id++) {
    const order = Map({ id, article: `article-${(id * 7) % 500}`, customer: (id * 13) % 900, quantity: 1 + (id % 5) });
    state = state
      .updateIn(["stock", order.get("article")], 1000, (left) => left - order.get("quantity"))
      .update("orders", (all) => all.push(order))
      .update("customers", (all) => all.add(order.get("customer")));
  }
  const best = state
    .get("orders")
    .filter((order) => order.get("quantity") > 1)
    .groupBy((order) => order.get("customer"))
    .map((own) => own.reduce((sum, order) => sum + order.get("quantity"), 0))
    .sort((a, b) => b - a)
    .take(10);
  const regulars = state.get("customers").intersect(Range(0, 900, 3).toSet());
  return best.reduce((a, b) => a + b) + regulars.size + state.get("stock").min();
}

const ROUNDS = 12;
let total = 0;
for (let round = 0; round < ROUNDS; round++) total += trade(6000 + round);
console.log(total);
