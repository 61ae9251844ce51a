import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { flagsOf, isIR, levelOf, withLevel } from "../model/options.ts";
import type { Side } from "../model/side.ts";
import { settledSource } from "../model/state.ts";
import { info } from "../server/info.ts";
import type { Options } from "../server/types.ts";
import { Button, type Choice, Segments, Select } from "./controls.tsx";
import { LEVEL_CHOICES, LLVMOptions } from "./LLVMOptions.tsx";

interface Props {
  /** The compile whose options they are. */
  of: Side;
  onChange: (options: Options) => void;
  /** Tells the controls of a comparison's sides apart. */
  side?: string;
  /** Leaves out the choice of a bug, where room is short. */
  plain?: boolean;
}

export function OptionControls({ of, onChange, side, plain }: Props): JSX.Element {
  const options = of.options.value;
  const [level, onlyLLVM] = [levelOf(options), of.language.value !== undefined];
  const choosing = useSignal(false);
  const unlessPast = <const T,>(pass: string, choices: Choice<T>[]): Choice<T>[] =>
    of.isPast(pass)
      ? choices.map((choice) => ({ ...choice, disabled: true, hint: `This IR is already past ${pass}.` }))
      : choices;
  const named = (label: string): string => (side ? `${side}: ${label}` : label);
  const faults = info.value?.faults.map(({ name }) => ({ value: name, text: `Bug: ${name}` })) ?? [];
  return (
    <div class="options">
      {!onlyLLVM && (
        <>
          <Segments
            label={named("Exception strategy")}
            caption={side ? undefined : "Exceptions"}
            value={options.eh}
            onChange={(eh) => onChange({ ...options, eh })}
            choices={unlessPast("exceptions", [
              { value: "check", text: "check", hint: "Test a flag after each call that can throw" },
              { value: "sjlj", text: "sjlj", hint: "setjmp and longjmp" },
              { value: "table", text: "table", hint: "Landing pads and an unwinder that reads tables" },
            ])}
          />
          {options.eh === "table" && (
            <Select
              label={named("Wasm exceptions")}
              value={options.wasmEH}
              onChange={(wasmEH) => onChange({ ...options, wasmEH })}
              choices={[
                { value: "wrapped", text: "Wasm: wrapped" },
                { value: "direct", text: "Wasm: direct" },
              ]}
            />
          )}
          <Segments
            label={named("Finally style")}
            caption={side ? undefined : "finally"}
            value={options.finally}
            onChange={(style) => onChange({ ...options, finally: style })}
            choices={unlessPast("finally", [
              { value: "dispatch", text: "dispatch", hint: "One copy, and a switch on the pending completion" },
              { value: "duplicate", text: "duplicate", hint: "A copy for each way out" },
            ])}
          />
        </>
      )}
      <Segments
        label={named("Optimisation")}
        value={level}
        onChange={(next) => onChange(withLevel(options, next))}
        choices={LEVEL_CHOICES.filter(({ value }) => onlyLLVM || ["0", "2", level].includes(value))}
      />
      <Button
        label={named("LLVM's options")}
        hint={`LLVM's level, version, pipeline and flags: ${flagsOf(options, true)}`}
        pressed={Boolean(options.passes || options.llcFlags || options.clangFlags || options.llvm) || undefined}
        onClick={() => {
          choosing.value = true;
        }}
      >
        LLVM{options.llvm ? ` ${options.llvm}` : ""}…
      </Button>
      {choosing.value && (
        <LLVMOptions
          of={of}
          title={named("LLVM's options")}
          onChange={onChange}
          onClose={() => {
            choosing.value = false;
          }}
        />
      )}
      <label
        hidden={plain || onlyLLVM || isIR(settledSource.value)}
        class="shell"
        title="Add print and alert, which Node lacks"
      >
        <input
          type="checkbox"
          aria-label={named("shell")}
          checked={options.shell}
          onChange={(event) => onChange({ ...options, shell: event.currentTarget.checked })}
        />
        shell
      </label>
      <span hidden={plain || onlyLLVM} class={options.inject ? "injected" : undefined}>
        <Select
          label={named("Inject a compiler bug")}
          value={options.inject}
          choices={[{ value: "", text: "No bug" }, ...faults]}
          onChange={(inject) => onChange({ ...options, inject })}
        />
      </span>
    </div>
  );
}
