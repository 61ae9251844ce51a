/** Ways for text to enter and leave the page. */

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served over plain HTTP, as in a classroom, has no clipboard API.
    const focused = document.activeElement;
    const field = (document.querySelector("dialog[open]") ?? document.body).appendChild(
      document.createElement("textarea"),
    );
    field.value = text;
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!copied) throw new Error("The browser did not allow copying.");
  }
}

export function chooseFile(): Promise<File | undefined> {
  const input = document.createElement("input");
  input.type = "file";
  input.accept = ".ts,.mts,.cts,.js,.mjs,.cjs,.uir,.ll,.c,.cpp,.cc,.cxx,.json,.md";
  return new Promise((resolve) => {
    input.onchange = () => resolve(input.files?.[0]);
    input.oncancel = () => resolve(undefined);
    input.click();
  });
}
