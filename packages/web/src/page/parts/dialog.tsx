import { createFocusTrap } from 'focus-trap';
import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { beatNow } from '../pulse.js';
import { Failure } from './states.js';

/** The dialog and the toast belong to the whole page, so a view that updates takes nothing from under the user's hands. */
export const Overlay = createContext({
  open(_dialog: ComponentChildren) {},
  toast(_message: string) {},
});

interface Props {
  title: string;
  action: string;
  isDestructive?: boolean;
  /** Resolves to what to tell the user, or to the dialog that comes next. If it fails, the dialog stays, with what was typed. */
  submit(fields: Record<string, string>): Promise<string | VNode>;
  children: ComponentChildren;
}

export function FormDialog({ title, action, isDestructive, submit, children }: Props) {
  const { open, toast } = useContext(Overlay);
  const dialog = useRef<HTMLDialogElement>(null);
  const [progress, setProgress] = useState<{ isBusy?: boolean; error?: string }>({});
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.showModal();
    // The browser's own dialog answers Escape, but lets Tab out. `focus.ts` gives the focus back.
    const trap = createFocusTrap(element, {
      escapeDeactivates: false,
      returnFocusOnDeactivate: false,
      allowOutsideClick: true,
      delayInitialFocus: false,
    }).activate();
    return () => void trap.deactivate();
  }, []);

  async function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (progress.isBusy) return;
    setProgress({ isBusy: true });
    try {
      const fields = new FormData(event.target as HTMLFormElement);
      const outcome = await submit(Object.fromEntries(fields) as Record<string, string>);
      if (typeof outcome !== 'string') return open(outcome);
      toast(outcome);
      dialog.current?.close();
      beatNow();
    } catch (error) {
      setProgress({ error: (error as Error).message });
      dialog.current?.querySelector<HTMLElement>('textarea, input')?.focus();
    }
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={() => open(null)}>
      <form onSubmit={onSubmit}>
        <h2>{title}</h2>
        {children}
        {progress.error && <Failure message={progress.error} />}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class={isDestructive ? 'danger' : 'primary'} aria-disabled={progress.isBusy}>
            {action}
          </button>
        </footer>
      </form>
    </dialog>
  );
}

export function Opener({ dialog, children }: { dialog: ComponentChildren; children: ComponentChildren }) {
  const { open } = useContext(Overlay);
  return (
    <button type="button" onClick={() => open(dialog)}>
      {children}
    </button>
  );
}
