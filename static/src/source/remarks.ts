/** What the chosen pass says about the source, shown under the lines that it is about. */

import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Schemas } from "../server/types.ts";

type Remark = Schemas["Remark"];

export const setRemarks = StateEffect.define<Remark[]>();

class RemarkWidget extends WidgetType {
  private readonly remark: Remark;

  constructor(remark: Remark) {
    super();
    this.remark = remark;
  }

  override eq({ remark }: RemarkWidget): boolean {
    return remark.message === this.remark.message && remark.missed === this.remark.missed;
  }

  override toDOM(): HTMLElement {
    const { message, missed } = this.remark;
    const element = document.createElement("div");
    element.className = missed ? "remark missed" : "remark";
    element.textContent = `${missed ? "✗" : "✓"} ${message}`;
    return element;
  }
}

function decorate(doc: Text, remarks: Remark[]): DecorationSet {
  const widgets = remarks
    .filter(({ line }) => line <= doc.lines)
    .map((remark) =>
      Decoration.widget({ widget: new RemarkWidget(remark), block: true, side: 1 }).range(doc.line(remark.line).to),
    );
  return Decoration.set(widgets, true);
}

export const remarking: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(remarks, transaction) {
    const change = transaction.effects.findLast((effect) => effect.is(setRemarks));
    return change ? decorate(transaction.newDoc, change.value) : remarks.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
