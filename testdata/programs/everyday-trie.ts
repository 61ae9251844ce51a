interface TrieNode { children: Map<string, TrieNode>; count?: number }
const root: TrieNode = { children: new Map() };
function insert(word: string): void {
  let node = root;
  for (const letter of word) node = node.children.getOrInsertComputed(letter, () => ({ children: new Map() }));
  node.count = (node.count ?? 0) + 1;
}
function* complete(node: TrieNode | undefined, prefix: string): Generator<string> {
  if (node?.count) yield prefix;
  for (const [letter, child] of node?.children ?? []) yield* complete(child, prefix + letter);
}
const find = (prefix: string) => [...prefix].reduce<TrieNode | undefined>((n, c) => n?.children.get(c), root);
"tea ten to tea inn café 😀x".split(" ").forEach(insert);
for (const prefix of ["te", "c", "z", "😀", ""]) console.log(JSON.stringify(prefix), complete(find(prefix), prefix).take(4).toArray());
console.log(root);
