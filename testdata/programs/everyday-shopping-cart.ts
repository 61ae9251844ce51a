type Item = Readonly<{ sku: string; price: number; quantity: number }>;
type Action = { type: "add"; item: Item } | { type: "remove"; sku: string } | { type: "coupon"; percent: number };
interface Cart { items: Item[]; discount?: number }
function reducer(cart: Cart, action: Action): Cart {
  switch (action.type) {
    case "add": {
      const at = cart.items.findIndex(({ sku }) => sku === action.item.sku);
      if (at < 0) return { ...cart, items: [...cart.items, action.item] };
      return { ...cart, items: cart.items.with(at, { ...action.item, quantity: cart.items[at].quantity + action.item.quantity }) };
    }
    case "remove":
      return { ...cart, items: cart.items.filter((item) => item.sku !== action.sku) };
    case "coupon":
      return Object.assign({}, cart, { discount: action.percent / 100 });
    default:
      throw new TypeError(`unknown action ${JSON.stringify(action satisfies never)}`);
  }
}
const actions: Action[] = [
  { type: "add", item: { sku: "pen", price: 1.1, quantity: 3 } }, { type: "add", item: { sku: "ink", price: 19.99, quantity: 1 } },
  { type: "add", item: { sku: "pen", price: 1.1, quantity: 4 } }, { type: "coupon", percent: 15 }, { type: "remove", sku: "nothing" },
];
const cart = actions.reduce(reducer, { items: [] });
const total = cart.items.reduce((sum, { price, quantity }) => sum + price * quantity, 0) * (1 - (cart.discount ?? 0));
console.log(cart, total, total.toFixed(2), Math.round((total + Number.EPSILON) * 100) / 100);
