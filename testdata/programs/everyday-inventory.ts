const Status = { InStock: "in-stock", Low: "low", Out: "out" } as const;
type Status = (typeof Status)[keyof typeof Status];
interface Product { id: number; name: string; stock: number; price: number; tags: Set<string>; supplier?: { name: string; address?: { city: string } } }
const products: Product[] = [
  { id: 3, name: "item10", stock: 0, price: 1999.999, tags: new Set(["tools"]), supplier: { name: "Acme", address: { city: "Oslo" } } },
  { id: 1, name: "item2", stock: 4, price: 0.5, tags: new Set(["tools", "sale"]), supplier: { name: "Bolt" } },
  { id: 2, name: "Item1", stock: 1250000, price: 12, tags: new Set() },
];
const statusOf = ({ stock }: Product): Status => (stock === 0 ? Status.Out : stock < 5 ? Status.Low : Status.InStock);
const pick = <T, K extends keyof T>(o: T, ...keys: K[]) => keys.reduce((r, k) => ({ ...r, [k]: o[k] }), {} as Pick<T, K>);
products.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true, sensitivity: "base" }));
for (const p of products) console.log(pick(p, "id", "name"), statusOf(p), p.supplier?.address?.city ?? "n/a", (p.stock * p.price).toLocaleString(undefined, { minimumFractionDigits: 2 }));
const byId = products.reduce<Record<number, Omit<Product, "id">>>((index, { id, ...rest }) => ((index[id] = rest), index), {});
delete byId[2];
console.log(byId, 2 in byId, Object.values(Status).includes("low"));
