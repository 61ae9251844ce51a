// A JSON parser that reads a character at a time and builds a tree of nodes, and a writer for that tree.

abstract class JsonNode {
  abstract write(parts: string[]): void;
  abstract weight(): number;
}

class JsonLiteral extends JsonNode {
  static readonly NULL = new JsonLiteral("null");
  static readonly TRUE = new JsonLiteral("true");
  static readonly FALSE = new JsonLiteral("false");
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  write(parts: string[]): void {
    parts.push(this.text);
  }

  weight(): number {
    return this.text.length;
  }
}

class JsonNumber extends JsonNode {
  readonly value: number;

  constructor(value: number) {
    super();
    this.value = value;
  }

  write(parts: string[]): void {
    parts.push(String(this.value));
  }

  weight(): number {
    return Math.floor(Math.abs(this.value)) % 97;
  }
}

class JsonString extends JsonNode {
  readonly value: string;

  constructor(value: string) {
    super();
    this.value = value;
  }

  write(parts: string[]): void {
    parts.push(quote(this.value));
  }

  weight(): number {
    return this.value.length;
  }
}

class JsonArray extends JsonNode {
  readonly items: JsonNode[] = [];

  write(parts: string[]): void {
    parts.push("[");
    this.items.forEach((item, i) => {
      if (i > 0) parts.push(", ");
      item.write(parts);
    });
    parts.push("]");
  }

  weight(): number {
    let total = 1;
    for (const item of this.items) total += item.weight();
    return total;
  }
}

class JsonObject extends JsonNode {
  readonly names: string[] = [];
  readonly values: JsonNode[] = [];

  add(name: string, value: JsonNode): JsonObject {
    this.names.push(name);
    this.values.push(value);
    return this;
  }

  write(parts: string[]): void {
    parts.push("{\n");
    for (let i = 0; i < this.names.length; i++) {
      parts.push(i > 0 ? ",\n  " : "  ", quote(this.names[i]), ": ");
      this.values[i].write(parts);
    }
    parts.push("\n}");
  }

  weight(): number {
    let total = 2;
    for (let i = 0; i < this.names.length; i++) total += this.names[i].length + this.values[i].weight();
    return total;
  }
}

function quote(text: string): string {
  let result = '"';
  for (const c of text) {
    if (c === '"' || c === "\\") result += "\\" + c;
    else if (c === "\n") result += "\\n";
    else result += c;
  }
  return result + '"';
}

class ParseError extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(`line ${line}: ${message}`);
    this.line = line;
  }
}

class Parser {
  private readonly input: string;
  private index = -1;
  private line = 1;
  private current = "";

  constructor(input: string) {
    this.input = input;
  }

  parse(): JsonNode {
    this.advance();
    const value = this.readValue();
    this.skipSpace();
    if (this.current !== "") throw this.expected("the end");
    return value;
  }

  private advance(): void {
    if (this.current === "\n") this.line++;
    this.index++;
    this.current = this.index < this.input.length ? this.input[this.index] : "";
  }

  private accept(c: string): boolean {
    if (this.current !== c) return false;
    this.advance();
    return true;
  }

  private require(c: string): void {
    if (!this.accept(c)) throw this.expected(`'${c}'`);
  }

  private expected(what: string): ParseError {
    return new ParseError(`expected ${what}`, this.line);
  }

  private isSpace(): boolean {
    return this.current === " " || this.current === "\n" || this.current === "\t" || this.current === "\r";
  }

  private isDigit(): boolean {
    return this.current >= "0" && this.current <= "9";
  }

  private skipSpace(): void {
    while (this.isSpace()) this.advance();
  }

  private readValue(): JsonNode {
    this.skipSpace();
    switch (this.current) {
      case "{":
        return this.readObject();
      case "[":
        return this.readArray();
      case '"':
        return new JsonString(this.readString());
      case "n":
        return this.readLiteral(JsonLiteral.NULL);
      case "t":
        return this.readLiteral(JsonLiteral.TRUE);
      case "f":
        return this.readLiteral(JsonLiteral.FALSE);
      default:
        return this.readNumber();
    }
  }

  private readLiteral(literal: JsonLiteral): JsonNode {
    for (let i = 0; i < literal.text.length; i++) this.require(literal.text.charAt(i));
    return literal;
  }

  private readObject(): JsonNode {
    const object = new JsonObject();
    this.advance();
    this.skipSpace();
    if (this.accept("}")) return object;
    do {
      this.skipSpace();
      const name = this.readString();
      this.skipSpace();
      this.require(":");
      object.add(name, this.readValue());
      this.skipSpace();
    } while (this.accept(","));
    this.require("}");
    return object;
  }

  private readArray(): JsonNode {
    const array = new JsonArray();
    this.advance();
    this.skipSpace();
    if (this.accept("]")) return array;
    do {
      array.items.push(this.readValue());
      this.skipSpace();
    } while (this.accept(","));
    this.require("]");
    return array;
  }

  private readString(): string {
    this.require('"');
    let text = "";
    let start = this.index;
    while (this.current !== '"') {
      if (this.current === "") throw this.expected("a closing quote");
      if (this.current === "\\") {
        text += this.input.substring(start, this.index);
        this.advance();
        text += (this.current as string) === "n" ? "\n" : this.current;
        start = this.index + 1;
      }
      this.advance();
    }
    text += this.input.substring(start, this.index);
    this.advance();
    return text;
  }

  private readDigits(): void {
    if (!this.isDigit()) throw this.expected("a digit");
    while (this.isDigit()) this.advance();
  }

  private readNumber(): JsonNode {
    const start = this.index;
    this.accept("-");
    this.readDigits();
    if (this.accept(".")) this.readDigits();
    return new JsonNumber(Number(this.input.slice(start, this.index)));
  }
}

const WORDS = ["amber", "birch", "copper", "dune", 'a "quoted" word', "fjord", "two\nlines", "harbour"];

function order(id: number): JsonNode {
  const lines = new JsonArray();
  for (let i = 0; i <= id % 4; i++) {
    const line = new JsonObject();
    line.add("article", new JsonString(`${WORDS[(id + i) % WORDS.length]}-${id * 7 + i}`));
    line.add("quantity", new JsonNumber(((id * i) % 12) + 1));
    line.add("price", new JsonNumber(((id * 37 + i * 11) % 4000) / 4));
    lines.items.push(line);
  }
  return new JsonObject()
    .add("id", new JsonNumber(id))
    .add("customer", new JsonString(WORDS[id % WORDS.length] + " " + WORDS[(id >> 3) % WORDS.length]))
    .add("paid", id % 3 === 0 ? JsonLiteral.FALSE : JsonLiteral.TRUE)
    .add("note", JsonLiteral.NULL)
    .add("lines", lines);
}

function document(orders: number): string {
  const all = new JsonArray();
  for (let id = 0; id < orders; id++) all.items.push(order(id));
  const parts: string[] = [];
  all.write(parts);
  return parts.join("");
}

const ROUNDS = 200;
const text = document(300);
let total = 0;
for (let round = 0; round < ROUNDS; round++) {
  try {
    total += new Parser(round % 10 === 9 ? text.slice(0, 1000 + round * 100) : text).parse().weight();
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    total += error.line;
  }
}
console.log(text.length, total);
