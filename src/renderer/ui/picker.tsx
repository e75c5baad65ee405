import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { FloatingPanel } from './floating.tsx';
import { rowForKey } from './scroll/row-keys.ts';

const OPTION_HEIGHT = 28;

interface ListProps<Item> {
  label: string;
  placeholder: string;
  /** The items that match what was typed. */
  search: (text: string) => readonly Item[];
  isCurrent: (item: Item) => boolean;
  renderItem: (item: Item) => ReactNode;
  onPick: (item: Item) => void;
}

interface Props<Item> extends ListProps<Item> {
  isHighlighted?: boolean;
  children: ReactNode;
}

/** One of a list that may be tens of thousands long. */
export function Picker<Item>({ children, isHighlighted, onPick, ...list }: Props<Item>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  function pick(item: Item): void {
    setOpen(false);
    onPick(item);
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="button" aria-current={isHighlighted}>
        {children}
        <ChevronDown className="muted" />
      </Popover.Trigger>
      <FloatingPanel className="picker" aria-label={list.label}>
        <PickerList {...list} onPick={pick} />
      </FloatingPanel>
    </Popover.Root>
  );
}

function PickerList<Item>(props: ListProps<Item>): ReactNode {
  const { label, placeholder, search, isCurrent, renderItem, onPick } = props;
  const id = useId();
  const [text, setText] = useState('');
  const items = search(text.trim());
  const [active, setActive] = useState(() => Math.max(0, items.findIndex(isCurrent)));
  const list = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => list.current,
    estimateSize: () => OPTION_HEIGHT,
    overscan: 4,
  });
  useEffect(() => virtualizer.scrollToIndex(active), [virtualizer, active]);

  function onKeyDown(event: KeyboardEvent): void {
    const item = items[active];
    if (event.key === 'Enter' && item !== undefined) {
      // The focus returns to the button, which this key would press.
      event.preventDefault();
      onPick(item);
    }
    const next = rowForKey(event, { row: active, count: items.length, pageRows: 10 });
    if (next !== null) setActive(next);
  }

  return (
    <>
      <input
        className="input"
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={id}
        aria-activedescendant={`${id}-${active}`}
        placeholder={placeholder}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      {items.length === 0 && <p className="muted">Nothing matches.</p>}
      <div ref={list} id={id} role="listbox" aria-label={label} tabIndex={-1}>
        <div className="virtual-space" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              id={`${id}-${index}`}
              className="option"
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ top: start }}
              onClick={() => onPick(items[index] as Item)}
            >
              {renderItem(items[index] as Item)}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
