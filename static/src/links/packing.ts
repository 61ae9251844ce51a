/** Text in the fragment of an address: deflated, in unpadded URL-safe base 64. */

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

/** A small fragment can inflate to gigabytes, so inflating stops here. */
const LARGEST_DOCUMENT = 4 << 20;

export const DAMAGED = "This link is damaged or was cut short.";

export function pack(text: string): string {
  const bytes = deflateSync(strToU8(text), { level: 9 });
  return btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function unpack(packed: string): string {
  try {
    const bytes = strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true);
    return strFromU8(inflateSync(bytes, { out: new Uint8Array(LARGEST_DOCUMENT) }));
  } catch {
    throw new Error(DAMAGED);
  }
}

/** The 1 is the version of this kind of link. A slash and a step's number may follow. */
export function lessonFragment(markdown: string): string {
  return `#lesson1=${pack(markdown)}`;
}
