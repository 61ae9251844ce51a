// The handler must end the preserve scope, so its token is live across the setjmp.
import { preserve } from "unwind:gc";

function use(buffer: number[]): void {
  if (buffer.length > 2) throw new RangeError("too long");
}

function send(buffer: number[]): void {
  using kept = preserve(buffer);
  use(buffer);
}

try {
  send([1, 2, 3]);
} catch (error) {
  console.log(`${error}`);
}
