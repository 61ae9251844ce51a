/** Where the page is: on Unwind's server, or in an exported site under any path of a file host. */

export const isSite = document.querySelector('meta[name="unwind-site"]') !== null;

/** The address of the page itself, to which a fragment is added. */
export const homePath = isSite ? location.pathname : "/";

/** The address of a file that was bundled beside this one. */
export function asset(name: string): string {
  return new URL(name, import.meta.url).href;
}
