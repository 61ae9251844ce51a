import type { JSX } from "preact";

/** Shows HTML that playground/course made, which has none of its author's own markup. Give it nothing else. */
export function Prose({ html }: { html: string }): JSX.Element {
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
