interface Command { readonly label: string; run(text: string): string }
class Editor {
  #past: string[] = [];
  #future: string[] = [];
  text = "";
  apply({ label, run }: Command): void {
    this.#past.push(this.text);
    this.#future.length = 0;
    console.log(label.padStart(8), JSON.stringify((this.text = run(this.text))));
  }
  #move(from: string[], to: string[]): boolean {
    if (from.length === 0) return false;
    to.push(this.text);
    this.text = from.pop() as string;
    return true;
  }
  undo = () => this.#move(this.#past, this.#future);
  redo = () => this.#move(this.#future, this.#past);
}
const type = (s: string): Command => ({ label: "type", run: (t) => t.concat(s) });
const erase = (n: number): Command => ({ label: "erase", run: (t) => t.slice(0, -n) });
const editor = new Editor();
[type("Hello"), type(", wörld 🌍"), erase(1), { label: "repair", run: (t: string) => t.toWellFormed() }].forEach((c) => editor.apply(c));
const { undo, redo } = editor;
console.log(undo(), editor, redo(), redo(), editor.text.endsWith("\ufffd"));
while (undo());
console.log(editor.text === "");
