import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { download } from "../links/files.ts";
import { flagsOf, shellWord } from "../model/options.ts";
import { mainSide } from "../model/side.ts";
import { language, program, target } from "../model/state.ts";
import { call, messageOf } from "../server/call.ts";
import { ENGINE_NAMES } from "../server/info.ts";
import { type Schemas, TARGETS, type Target } from "../server/types.ts";
import { Button, Scroll } from "../ui/controls.tsx";

const FILES: Record<Target, string> = { wasm: "Wasm module", "x86-64": "x86-64 ELF", aarch64: "AArch64 ELF" };

const ENGINES_WITH_TRY_TABLE =
  "Node 26 runs it, and so does wazero 1.12 with its exception-handling feature on. Node 20 does not. Built with check, it needs no such support.";

function adviceFor(name: string, to: Target, strategy: string | undefined): string {
  if (to !== "wasm") return `It is static: chmod +x ${name}, and run it on Linux.`;
  if (language.value) return "It is a WASI command.";
  if (strategy === "check") return "It is a WASI command, which any Wasm engine with WASI can run.";
  return `It is a WASI command that uses Wasm's new exception instructions (try_table). ${ENGINES_WITH_TRY_TABLE}`;
}

export function Build(): JSX.Element {
  const report = useSignal<{ message: string; own?: string; commands?: string[] }>();
  // A report is about one program, and goes when that changes.
  useSignalEffect(() => {
    void program.value;
    report.value = undefined;
  });
  const fetchFile = async (to: Target, llvm: boolean): Promise<void> => {
    const request = program.value;
    report.value = { message: "Building…" };
    try {
      const built = await call<Schemas["DownloadResponse"]>("/download", { ...request, target: to, llvm });
      const { name, data, commands, message, options = request.options } = built;
      if (!name || !data) throw new Error(message);
      const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
      download(name, bytes);
      const common = `${shellWord(request.filename)} --target ${to} ${flagsOf(options, !!language.value)}`;
      const own = llvm ? `unwind ir ${common} --emit llvm > ${name}` : `unwind build ${common} -o ${name}`;
      const aboutIR = language.value
        ? ""
        : " It has numbers where the command below prints symbols for fixed addresses.";
      const advice = llvm ? aboutIR : ` ${adviceFor(name, to, options.eh)}`;
      report.value = { message: `Saved ${name}, ${bytes.length.toLocaleString("en")} bytes.${advice}`, own, commands };
    } catch (error) {
      if (request === program.value) report.value = { message: `Nothing was built. ${messageOf(error)}` };
    }
  };
  const { message, own, commands } = report.value ?? {};
  return (
    <Scroll label="Downloads" name="panel">
      <div class="group wrap">
        {TARGETS.map((to) => (
          <Button key={to} label={`Download the ${FILES[to]}`} onClick={() => fetchFile(to, false)}>
            ↓ {FILES[to]}
          </Button>
        ))}
        <Button
          label="Download the LLVM IR"
          hint={`For ${ENGINE_NAMES[mainSide.fixedTarget.value ?? target.value]}`}
          onClick={() => fetchFile(mainSide.fixedTarget.value ?? target.value, true)}
        >
          ↓ LLVM IR
        </Button>
      </div>
      <p role="status">{message ?? "Each file runs without Unwind. The commands that make it appear here."}</p>
      {own && (
        <>
          <h3>The same from a shell</h3>
          <pre class="commands">{own}</pre>
        </>
      )}
      {commands && commands.length > 0 && (
        <>
          <h3>The commands that made it</h3>
          <pre class="commands">{commands.join("\n\n")}</pre>
        </>
      )}
    </Scroll>
  );
}
