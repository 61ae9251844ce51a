/** The small controls that every pane is made of. */

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

const ICONS = {
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
  left: "M10 3L5 8l5 5",
  right: "M6 3l5 5-5 5",
  down: "M3 6l5 5 5-5",
  code: "M5 4.5L1.5 8L5 11.5M11 4.5L14.5 8L11 11.5M9 3L7 13",
  present: "M2 3h12v8H2zM8 11v3M5 14h6",
  start: "M4 3v10M12 3L7 8l5 5",
  end: "M12 3v10M4 3l5 5-5 5",
  close: "M4 4l8 8M12 4l-8 8",
  more: "M3 8h.6M7.7 8h.6M12.4 8h.6",
  enlarge: "M9.5 3H13v3.5M6.5 13H3V9.5M13 3L9.5 6.5M3 13l3.5-3.5",
  shrink: "M13 6.5H9.5V3M3 9.5h3.5V13M9.5 6.5L13 3M6.5 9.5L3 13",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 4v8M12 5v6",
  help: "M5.5 6a2.5 2.5 0 1 1 3.7 2.2C8.4 8.6 8 9 8 10M8 13v.1",
};

type IconName = keyof typeof ICONS;

function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  onClick: () => unknown;
  children?: ComponentChildren;
  icon?: IconName;
  /** The name of a button that has no text, or whose text is not enough. */
  label?: string;
  hint?: string;
  pressed?: boolean;
  expanded?: boolean;
  primary?: boolean;
  /** It stays focusable, so that the keyboard is not lost when a button turns itself off. */
  disabled?: boolean;
}

export function Button({
  onClick,
  children,
  icon,
  label,
  hint,
  pressed,
  expanded,
  primary,
  disabled,
}: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={classes("button", primary && "primary", !children && "icon-only")}
      aria-label={label}
      aria-pressed={pressed}
      aria-expanded={expanded}
      aria-disabled={disabled}
      title={hint ?? label}
      onClick={() => disabled || onClick()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function Toggle({
  state,
  hint,
  children,
}: {
  state: Signal<boolean>;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <Button
      pressed={state.value}
      hint={hint}
      onClick={() => {
        state.value = !state.value;
      }}
    >
      {children}
    </Button>
  );
}

export interface Choice<T> {
  value: T;
  text: string;
  hint?: string;
  disabled?: boolean;
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  choices: Choice<T>[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({
  label,
  value,
  choices,
  onChange,
  code,
}: ChoiceProps<T> & { code?: boolean }): JSX.Element {
  return (
    <select
      class={classes("select", code && "mono")}
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value} disabled={choice.disabled}>
          {choice.text}
        </option>
      ))}
    </select>
  );
}

/** Radio buttons in a row, so that every choice is in view and one click away. */
export function Segments<T extends string | number>({
  label,
  value,
  choices,
  onChange,
  caption,
}: ChoiceProps<T> & { caption?: string }): JSX.Element {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {caption && <span class="caption">{caption}</span>}
      {choices.map((choice) => (
        <label key={choice.value} title={choice.hint}>
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            disabled={choice.disabled}
            onChange={() => onChange(choice.value)}
          />
          <span>{choice.text}</span>
        </label>
      ))}
    </div>
  );
}

interface TabsProps<T> extends ChoiceProps<T> {
  /** The id of the element that shows the chosen tab. */
  panel: string;
}

export function Tabs<T extends string>({ label, value, choices, onChange, panel }: TabsProps<T>): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    const at = choices.findIndex((choice) => choice.value === value);
    const next = (at + choices.length + (event.key === "ArrowLeft" ? -1 : 1)) % choices.length;
    onChange(choices[next].value);
    list.current?.querySelectorAll("button")[next].focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} ref={list} onKeyDown={onKeyDown}>
      {choices.map((choice) => (
        <button
          key={choice.value}
          type="button"
          role="tab"
          title={choice.hint}
          aria-controls={panel}
          aria-selected={choice.value === value}
          tabIndex={choice.value === value ? 0 : -1}
          onClick={() => onChange(choice.value)}
        >
          {choice.text}
        </button>
      ))}
    </div>
  );
}

/** A button that discloses more buttons. */
export function Menu({
  label,
  icon,
  text,
  children,
}: {
  label: string;
  icon?: IconName;
  text?: string;
  children: ComponentChildren;
}): JSX.Element {
  const open = useSignal(false);
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!open.value) return;
    const controller = new AbortController();
    const close = (event: Event): void => {
      const target = event.target as Element;
      const inside = root.current?.contains(target);
      const chose = event.type === "click" && target.closest(".menu-items");
      const escaped = event instanceof KeyboardEvent && event.key === "Escape";
      if (inside && !chose && !escaped) return;
      if (inside) root.current?.querySelector("button")?.focus();
      open.value = false;
    };
    for (const type of ["click", "keydown", "focusin"])
      document.addEventListener(type, close, { signal: controller.signal });
    return () => controller.abort();
  }, [open.value]);
  return (
    <div class="menu" ref={root}>
      <Button
        icon={icon}
        label={text ? undefined : label}
        hint={label}
        expanded={open.value}
        onClick={() => {
          open.value = !open.value;
        }}
      >
        {text}
      </Button>
      {open.value && <div class="menu-items">{children}</div>}
    </div>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, and Escape does the same
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && dialog.current?.close()}
    >
      <div class="dialog-head">
        <h2>{title}</h2>
        <Button icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}

/** An area that scrolls, and that the keyboard can therefore reach. */
export function Scroll({
  label,
  name,
  children,
}: {
  label: string;
  name?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll only what has the focus
    <section class={classes("scroll", name)} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
