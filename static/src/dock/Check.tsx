import type { JSX } from "preact";
export function startCheck(): void {}
export function startReduce(): void {}
export function Check(): JSX.Element {
  return <p />;
}
