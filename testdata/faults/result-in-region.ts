// The result of `read()` is made while `file` is open, and is used after the call.
function read(): string {
  return "contents";
}

function load(): void {
  using file = { [Symbol.dispose]: () => console.log("closed") };
  console.log(read());
}

load();
