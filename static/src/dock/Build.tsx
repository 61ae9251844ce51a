import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { download } from "../links/files.ts";
import { flagsOf, program, target } from "../model/state.ts";
import { call, messageOf } from "../server/call.ts";
import { ENGINE_NAMES } from "../server/info.ts";
import { type Outcome, TARGETS, type Target } from "../server/types.ts";
import { Button, Scroll } from "../ui/controls.tsx";

interface Artifact extends Outcome {
  name?: string;
  data?: string;
  commands: string[];
}

const FILES: Record<Target, string> = { wasm: "Wasm module", "x86-64": "x86-64 ELF", aarch64: "AArch64 ELF" };

function shellWord(text: string): string {
  return /^[\w./]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function Build(): JSX.Element {
  const report = useSignal<{ message: string; own?: string; commands?: string[] }>();
  const fetchFile = async (to: Target, llvm: boolean): Promise<void> => {
    const request = program.value;
    report.value = { message: "Building…" };
    try {
      const { name, data, commands, message } = await call<Artifact>("/download", { ...request, target: to, llvm });
      if (!name || !data) throw new Error(message);
      const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
      download(name, bytes);
      const common = `${shellWord(request.filename)} --target ${to} ${flagsOf(request.options)}`;
      const own = llvm ? `unwind ir ${common} --emit llvm > ${name}` : `unwind build ${common} -o ${name}`;
      const advice = llvm
        ? ""
        : to === "wasm"
          ? " It is a WASI command."
          : ` It is static: chmod +x ${name}, and run it on Linux.`;
      report.value = { message: `Saved ${name}, ${bytes.length.toLocaleString("en")} bytes.${advice}`, own, commands };
    } catch (error) {
      report.value = { message: `Nothing was built. ${messageOf(error)}` };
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
          hint={`For ${ENGINE_NAMES[target.value]}`}
          onClick={() => fetchFile(target.value, true)}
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
