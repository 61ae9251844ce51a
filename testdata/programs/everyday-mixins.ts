type Constructor<T = {}> = new (...args: any[]) => T;
const Serializable = <B extends Constructor>(Base: B) => class extends Base { serialize() { return JSON.stringify(this); } };
const Tagged = <B extends Constructor>(Base: B) => class Tagged extends Base { tags: string[] = []; tag(t: string) { this.tags.push(t); return this; } };
class Note { text = "hello"; onClick = () => this.text; }
class Post extends Tagged(Serializable(Note)) {}
class Stack<T> extends Array<T> { peek() { return this[this.length - 1]; } }
class Counter<K> extends Map<K, number> {
  override get(key: K) { return super.get(key) ?? 0; }
  bump(key: K) { return this.set(key, this.get(key) + 1); }
}
const post = new Post().tag("a").tag("b");
console.log(post, post.serialize(), post instanceof Note, Post, Serializable(Note));
const stack = Stack.from([1, 2, 3]) as Stack<number>;
console.log(stack.map((x) => x * 2), stack.filter((x) => x > 5), stack.peek(), new Counter<string>().bump("x").bump("x"));
