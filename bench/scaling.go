package main

import (
	"fmt"
	"strings"
	"time"
)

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

// generate returns a program of about so many lines, as many functions or as one.
func generate(lines int, oneFunction bool) string {
	const parameters = "(total: number, items: number[], log: string[]): number {\n"
	var declarations, body strings.Builder
	for n := 0; strings.Count(declarations.String()+body.String(), "\n") < lines; n++ {
		if oneFunction {
			fmt.Fprintf(&body, piece, n)
			continue
		}
		fmt.Fprintf(&declarations, "function piece%d%s%s  return total;\n}\n", n, parameters, fmt.Sprintf(piece, n))
		fmt.Fprintf(&body, "  total = piece%d(total, items, log);\n", n)
	}
	return declarations.String() + "function all" + parameters + body.String() + "  return total;\n}\n" +
		"const log: string[] = [];\nconsole.log(all(1, [2, 3, 5], log), log.length);\n"
}

// scaling compares `unwind run` on 300 and on 3,000 lines, from source to output.
func (b *bench) scaling() {
	if !b.only.MatchString("scaling") {
		return
	}
	for _, shape := range []string{"many functions", "one function"} {
		var elapsed [2]time.Duration
		var peakKiB [2]int64
		for n, lines := range []int{300, 3000} {
			path := b.file("scaling.mts", generate(lines, shape == "one function"))
			ours := b.file("scaling.ts", generate(lines, shape == "one function"))
			elapsed[n] = best(inTurn(b.runs, func() sample { return command(b.node, path) }, func() sample {
				s := command(b.unwind, "run", ours)
				peakKiB[n] = max(peakKiB[n], s.peakKiB)
				return s
			})[1])
		}
		what := "3,000 lines as " + shape
		timeRow(what+", time", elapsed[1], "300 lines", elapsed[0], 12)
		row(what+", memory", megabytes(peakKiB[1]), "300 lines "+megabytes(peakKiB[0]), float64(peakKiB[1])/float64(peakKiB[0]), 12)
	}
}

func megabytes(kiB int64) string { return fmt.Sprintf("%d MB", kiB*1024/1e6) }
