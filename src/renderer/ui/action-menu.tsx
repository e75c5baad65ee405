import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ReactNode, type Ref, useRef } from 'react';
import { FloatingMenu } from './floating.tsx';

export interface Action {
  name: string;
  /** What it does, in a few words. */
  effect: string;
  icon: LucideIcon;
  run: () => void;
}

interface Props {
  ref?: Ref<HTMLButtonElement>;
  label: string;
  className: string;
  tabIndex?: number;
  /** Those that are false do not apply now. */
  actions: (Action | false)[];
  children: ReactNode;
}

export function ActionMenu({ ref, label, className, tabIndex, actions, children }: Props): ReactNode {
  // Run once the focus is back on the button, so that a dialog returns it there too.
  const picked = useRef<Action>(null);
  function runPicked(): void {
    picked.current?.run();
    picked.current = null;
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger
        ref={ref}
        className={className}
        aria-label={label}
        title={label}
        tabIndex={tabIndex}
        onKeyDown={(event) => {
          // In a list, this key goes to the next row.
          if (event.key === 'ArrowDown' && tabIndex !== undefined) event.preventDefault();
        }}
      >
        {children}
      </DropdownMenu.Trigger>
      <FloatingMenu align="end" onKeyDown={(event) => event.stopPropagation()} onCloseAutoFocus={runPicked}>
        {actions.map(
          (action) =>
            action && (
              <DropdownMenu.Item
                key={action.name}
                className="option action"
                onSelect={() => (picked.current = action)}
              >
                <action.icon />
                {action.name}
                <small className="muted">{action.effect}</small>
              </DropdownMenu.Item>
            ),
        )}
      </FloatingMenu>
    </DropdownMenu.Root>
  );
}
