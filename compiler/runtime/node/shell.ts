// `print` and `alert`, which engines' shells and browsers have and Node lacks. `--shell` adds them.

function opShell(): void {
  defineMethods(globalObject, {
    print(...list: value[]): void {
      for (let i: i32 = 0; i < denseLength(list); i++) setElementAt(list, i, stringOfValue(elementAt(list, i)));
      standardOutput.write(`${joinTexts(list, " ")}\n`);
    },
    alert(...list: value[]): void {
      standardOutput.write(`${denseLength(list) === 0 ? "" : toStringValue(elementAt(list, 0))}\n`);
    },
  });
}

const SHELL_HINT = "Hint: Node has no print or alert. The option --shell adds them.\n";

function missesShellName(exception: value): boolean {
  if (!hasKind(exception, KIND_ERROR) || prototypeOf(exception) !== referenceErrorPrototype) return false;
  const message = ownData(exception, "message");
  return message === "print is not defined" || message === "alert is not defined";
}
