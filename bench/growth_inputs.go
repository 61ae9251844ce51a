package main

import (
	"fmt"
	"strings"
)

// repeated writes a format so many times, each with its number as the one argument.
func repeated(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// piece is ten lines with a loop, a handler and a cleanup. Its number makes it unlike any other.
const piece = `  for (let i = 0; i < 3; i++) {
    try {
      if ((total + i) %% 7 === %[1]d %% 7) throw new Error("piece %[1]d");
      total += items[i] * %[1]d;
    } catch (error) {
      log.push((error as Error).message);
    } finally {
      total %%= 100003;
    }
  }
`

const (
	parameters = "(total: number, items: number[], log: string[]): number {\n"
	ending     = "  return total;\n}\n"
	callOfAll  = "const log: string[] = [];\nconsole.log(all(1, [2, 3, 5], log), log.length);\n"
)

func oneFunction(lines int) string {
	return "function all" + parameters + repeated(lines/10, piece) + ending + callOfAll
}

func manyFunctions(lines int) string {
	return repeated(lines/14, "function piece%[1]d"+parameters+piece+ending) +
		"function all" + parameters + repeated(lines/14, "  total = piece%d(total, items, log);\n") + ending + callOfAll
}

func variablesAcrossAwaits(count int) string {
	return "async function main() {\n" + repeated(count, "  const v%[1]d = await { n: %[1]d };\n") +
		"  let total = 0;\n" + repeated(count, "  total += v%d.n;\n") + "  console.log(total);\n}\nmain();\n"
}

func awaits(count int) string {
	return "async function step(n: number) {\n  return n % 7;\n}\nasync function main() {\n  let total = 0;\n" +
		repeated(count, "  total += await step(total + %d);\n") + "  console.log(total);\n}\nmain();\n"
}

func slicing(characters int) string {
	return fmt.Sprintf(`let s = "abcdefghij".repeat(%d);
let total = 0;
while (s.length > 0) {
  total += s.startsWith("ab") ? 1 : s.charCodeAt(0);
  s = s.slice(1);
}
console.log(total);
`, characters/10)
}

func records(count int) string {
	return "const rows = [\n" + repeated(count, "  { id: %[1]d, name: \"row %[1]d\", price: %[1]d.5, tags: [\"a\", \"b\"] },\n") +
		"];\nconsole.log(rows.reduce((sum, row) => sum + row.price + row.name.length, 0));\n"
}

func numbers(count int) string {
	return "const all = [" + repeated(count, "%d,") + "];\nconsole.log(all.reduce((sum, n) => sum + n));\n"
}
