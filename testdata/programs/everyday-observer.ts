type Listener<T> = (value: T, previous: T) => void;
function signal<T>(value: T) {
  const listeners = new Set<Listener<T>>();
  return {
    get value() { return value; },
    set value(next: T) {
      if (Object.is(next, value)) return;
      const previous = value;
      value = next;
      listeners.forEach((listener) => listener(next, previous));
    },
    subscribe(listener: Listener<T>) {
      listeners.add(listener);
      return { [Symbol.dispose]: () => void listeners.delete(listener) };
    },
  };
}
const celsius = signal(20);
{
  using first = celsius.subscribe((c, old) => console.log(`${old}°C -> ${c}°C = ${(c * 9) / 5 + 32}°F`));
  using stack = new DisposableStack();
  stack.use(celsius.subscribe(() => console.count("changes")));
  stack.defer(() => console.log("unsubscribed"));
  for (const c of [20, 36.6, NaN, NaN, -0]) celsius.value = c;
  console.log(first);
}
celsius.value++;
console.log(celsius, { ...celsius }.value);
