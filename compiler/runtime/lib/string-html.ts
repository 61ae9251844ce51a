// String's old methods that wrap a text in an HTML element.

function htmlElement(text: value, tag: value, attributes: value): value {
  return `<${tag}${attributes}>${text}</${tag}>`;
}

// Each row is a method, its tag, and the attribute that its argument gives.
for (const row of splitText(
  "anchor a name,big big,blink blink,bold b,fixed tt,fontcolor font color,fontsize font size,italics i,link a href,small small,strike strike,sub sub,sup sup",
  ",",
  F64_INFINITY,
)) {
  const [name, tag, attribute] = splitText(row, " ", F64_INFINITY);
  defineMethods(stringPrototype, {
    [name](given: value): value {
      const text = thisText(this, name);
      if (isUndefined(attribute)) return htmlElement(text, tag, "");
      return htmlElement(
        text,
        tag,
        ` ${attribute}="${joinTexts(splitText(flatText(given), '"', F64_INFINITY), "&quot;")}"`,
      );
    },
  });
  setFunctionLength(stringPrototype[name], toI32(!isUndefined(attribute)));
}
