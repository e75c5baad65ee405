import { CircleHelp } from 'lucide-react';
import { Popover } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import { FloatingPanel } from '../ui/floating.tsx';

const EXAMPLES = {
  'card declined': 'Text in the key, value or headers, in any case',
  '/order-\\d+/i': 'A regular expression',
  'key:order-7313': 'Exactly this key; key:order-* for its start',
  'header.trace-id': 'Has this header; add = abc for its value',
  'value.status = "paid"': 'A JSON field; also != < <= > >=',
  'value.items[*].sku contains mug': 'Any element; also matches /regex/',
  'value["odd key"] = null': 'A name that needs quotes',
  tombstone: 'The value is null',
  'time >= 2024-05-17T10:41': 'In UTC, unless a zone follows',
  'partition = 2 and offset < 500': 'Also or, and parentheses',
  'not "retry"': 'Leaves these out; the quotes are needed',
};

export function FilterHelp(): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger
        className="button quiet"
        aria-label="How to write a filter"
        title="How to write a filter"
      >
        <CircleHelp />
      </Popover.Trigger>
      <FloatingPanel className="filter-help" aria-label="How to write a filter" align="end">
        <dl>
          {Object.entries(EXAMPLES).map(([example, meaning]) => (
            <Fragment key={example}>
              <dt className="mono">{example}</dt>
              <dd className="muted">{meaning}</dd>
            </Fragment>
          ))}
        </dl>
        <p>Paste an id, a URL or a piece of JSON as it is. Enter searches, and Escape clears.</p>
      </FloatingPanel>
    </Popover.Root>
  );
}
