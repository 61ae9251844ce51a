package main

import (
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"unwind/internal/target"
)

// Each has a loop behind guards of several steps. It calls nothing else, so the loop is in the module's function.
var guardedLoops = map[string]string{
	"typed arrays": `const a = new Float64Array(9), b = new Int32Array(9); let s = 0;
for (let i = 0; i < a.length; i++) s += a[i] * b[i];`,
	"shapes and methods": `class P { constructor(x) { this.x = x; } at(u) { return this.x * u; } }
const points = [new P(1), new P(2)]; let s = 0;
for (let i = 0; i < points.length; i++) s += points[i].at(i) + Math.sqrt(points[0].x);`,
	"strings and push": `const text = String(process.argv), units = [];
for (let i = 0; i < text.length; i++) units.push(text.charCodeAt(i));`,
}

var blockFrequency = regexp.MustCompile(`(?m)^ - (\S+): float = ([\d.eE+-]+),`)

// LLVM's own estimate decides what it keeps in registers, so that is what is asked.
func TestLLVMExpectsTheFastVersionToRun(t *testing.T) {
	for name, source := range guardedLoops {
		text := printed(t, "ir", writeFile(t, "main.js", source), "-O2", "--emit", "llvm", "--target", target.X86)
		opt := exec.Command(besideLLC(t, "opt"), "-passes=print<block-freq>", "-disable-output", writeFile(t, "main.ll", text))
		_, module, _ := strings.Cut(finish(t, opt).stderr, "block-frequency-info: js.module\n")
		module, _, _ = strings.Cut(module, "block-frequency-info:")
		var hottest, slow float64
		for _, block := range blockFrequency.FindAllStringSubmatch(module, -1) {
			frequency, _ := strconv.ParseFloat(block[2], 64)
			hottest = max(hottest, frequency)
			if strings.HasPrefix(block[1], "slow") {
				slow = max(slow, frequency)
			}
		}
		if slow == 0 || hottest < 20*slow {
			t.Errorf("%s: the loop is expected %g times, and the general version %g times", name, hottest, slow)
		}
	}
}
