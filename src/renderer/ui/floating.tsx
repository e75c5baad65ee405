import { DropdownMenu, Popover } from 'radix-ui';
import type { ReactNode } from 'react';

const PLACEMENT = { align: 'start', sideOffset: 4, collisionPadding: 8 } as const;

/** What a `Popover.Trigger` opens. */
export function FloatingPanel({ className, ...props }: Popover.PopoverContentProps): ReactNode {
  return (
    <Popover.Portal>
      <Popover.Content {...PLACEMENT} {...props} className={`popover ${className}`} />
    </Popover.Portal>
  );
}

/** What a `DropdownMenu.Trigger` opens. It goes into a landmark, as a screen reader's list of those would miss it. */
export function FloatingMenu({ className = '', ...props }: DropdownMenu.DropdownMenuContentProps): ReactNode {
  return (
    <DropdownMenu.Portal container={document.querySelector('main')}>
      <DropdownMenu.Content {...PLACEMENT} {...props} className={`popover menu ${className}`} />
    </DropdownMenu.Portal>
  );
}
