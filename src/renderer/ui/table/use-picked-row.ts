import { useState } from 'react';
import { type PagedSource, usePages } from '../../api/queries.ts';
import type { Selection } from './paged-table.tsx';

interface PickedRow<Item> {
  /** As it was when it was picked. Undefined until its page has come. */
  item: Item | undefined;
  selection: Selection<Item>;
}

/**
 * A selection that stays with its item while a paged list changes order, so that a button beside the list
 * never comes to act on another. It starts at the first row.
 */
export function usePickedRow<Item>(
  source: PagedSource<Item>,
  nameOf: (item: Item) => string,
): PickedRow<Item> {
  const [{ slot, item }, setPick] = useState<{ slot: number; item?: Item }>({ slot: 0 });
  // These are the table's own pages, so it is the item that was on the screen.
  const found = usePages(item ? { ...source, count: 0 } : source, slot, slot + 1).at(slot);
  if (found && !item) setPick({ slot, item: found });
  return {
    item,
    selection: {
      selected: slot,
      onSelect: (next) => setPick({ slot: next }),
      isSelected: item ? (other) => nameOf(other) === nameOf(item) : undefined,
    },
  };
}
