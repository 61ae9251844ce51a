/** All that can be told to LLVM's tools. It is a dialog, as most visitors need none of it. */

import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { type Level, levelOf, withLevel } from "../model/options.ts";
import type { Side } from "../model/side.ts";
import { info } from "../server/info.ts";
import type { Options } from "../server/types.ts";
import { type Choice, Dialog, Segments, Select } from "./controls.tsx";

export const LEVEL_CHOICES: Choice<Level>[] = [
  { value: "0", text: "-O0", hint: "LLVM translates the IR as it is" },
  { value: "1", text: "-O1", hint: "LLVM runs its cheaper passes" },
  { value: "2", text: "-O2", hint: "LLVM runs its own passes" },
  { value: "3", text: "-O3", hint: "LLVM also runs the passes that make code larger" },
  { value: "s", text: "-Os", hint: "LLVM prefers small code" },
];

interface FieldProps {
  label: string;
  value: string;
  example: string;
  about: string;
  allowed?: string[];
  onChange: (value: string) => void;
}

function Field({ label, value, example, about, allowed, onChange }: FieldProps): JSX.Element {
  const id = useId();
  // It holds what is being typed by itself, so that a reply that arrives meanwhile cannot undo it.
  return (
    <div class="field">
      <label for={id}>
        <strong>{label}</strong>
      </label>
      <div class="group">
        <input
          id={id}
          type="text"
          spellcheck={false}
          autocomplete="off"
          placeholder={example}
          defaultValue={value}
          onChange={(event) => onChange(event.currentTarget.value.trim())}
        />
      </div>
      {allowed ? (
        <details>
          <summary class="quiet">{about}</summary>
          <code>{allowed.join(" ")}</code>
        </details>
      ) : (
        <p class="quiet">{about}</p>
      )}
    </div>
  );
}

function versionChoices(chosen: number): Choice<string>[] {
  const installed = info.value?.llvm ?? [];
  const isMissing = chosen !== 0 && !installed.some(({ major }) => major === chosen);
  return [
    { value: "0", text: installed[0] ? `The default, now ${installed[0].release}` : "The default" },
    ...installed.map(({ major, release, clang }) => ({
      value: String(major),
      text: `LLVM ${release}${clang ? "" : ", without clang"}`,
    })),
    ...(isMissing ? [{ value: String(chosen), text: `LLVM ${chosen}, which is not installed` }] : []),
  ];
}

interface Props {
  of: Side;
  title: string;
  onChange: (options: Options) => void;
  onClose: () => void;
}

export function LLVMOptions({ of, title, onChange, onClose }: Props): JSX.Element {
  const options = of.options.value;
  const isC = of.language.value === ".c" || of.language.value === ".cpp";
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="group wrap">
        <Segments
          label="Level"
          value={levelOf(options)}
          choices={LEVEL_CHOICES}
          onChange={(level) => onChange(withLevel(options, level))}
        />
        <Select
          label="Version of LLVM"
          value={String(options.llvm)}
          choices={versionChoices(options.llvm)}
          onChange={(major) => onChange({ ...options, llvm: Number(major) })}
        />
      </div>
      <Field
        label="Pipeline for opt"
        value={options.passes}
        example="sroa,instcombine,simplifycfg"
        about="As opt -passes takes it. It replaces the level's pipeline, and the level is then only llc's."
        onChange={(passes) => onChange({ ...options, passes })}
      />
      <Field
        label="Flags for llc"
        value={options.llcFlags}
        example="-global-isel -regalloc=fast"
        about="Only some are allowed."
        allowed={info.value?.llcFlags}
        onChange={(llcFlags) => onChange({ ...options, llcFlags })}
      />
      {(isC || options.clangFlags) && (
        <Field
          label="Flags for clang"
          value={options.clangFlags}
          example="-std=c++17 --target=x86_64-pc-windows-msvc"
          about="Only some are allowed."
          allowed={info.value?.clangFlags}
          onChange={(clangFlags) => onChange({ ...options, clangFlags })}
        />
      )}
      <p class="problem" role="status">
        {of.view.error.value ?? of.backend.error.value}
      </p>
    </Dialog>
  );
}
