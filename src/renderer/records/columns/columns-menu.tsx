import { Columns3 } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type SubmitEvent, type ReactNode, useState } from 'react';
import type { RecordRow } from '../../../shared/api/records/records.ts';
import { messageOf } from '../../../shared/errors.ts';
import { fieldName, parseField } from '../../../shared/filter/fields.ts';
import { MAX_COLUMNS, MAX_FILTER_LENGTH } from '../../../shared/limits.ts';
import { useCall } from '../../api/queries.ts';
import { Field } from '../../ui/field.tsx';
import { FloatingPanel } from '../../ui/floating.tsx';
import type { Store } from '../../ui/store.ts';
import { suggestFields } from './suggest-fields.ts';

const MAX_SUGGESTIONS = 100;
/** Where no JSON is in view, the newest records suggest the fields. */
const SAMPLE_ROWS = 50;

interface Props {
  topic: string;
  columns: string[];
  onChange: (columns: string[]) => void;
  inView: Store<RecordRow[]>;
}

/** Chooses the JSON fields that get a column of their own. */
export function ColumnsMenu(props: Props): ReactNode {
  const { length } = props.columns;
  return (
    <Popover.Root>
      <Popover.Trigger className="button quiet">
        <Columns3 /> Columns{length > 0 && ` (${length})`}
      </Popover.Trigger>
      <FloatingPanel className="record-menu" aria-label="Columns" side="top" align="end">
        <FieldList {...props} />
      </FloatingPanel>
    </Popover.Root>
  );
}

function FieldList({ topic, columns, onChange, inView }: Props): ReactNode {
  // Fixed while the menu is open, so that nothing moves under the pointer.
  const [atOpening] = useState(() => ({ columns, suggested: suggestFields(inView.get()) }));
  const newest = useCall(
    'records.page',
    atOpening.suggested.length > 0
      ? null
      : {
          topic,
          isolation: 'committed',
          columns: [],
          limit: SAMPLE_ROWS,
          direction: 'older',
          start: { at: 'newest' },
        },
  );
  const offered = [...atOpening.columns, ...atOpening.suggested, ...suggestFields(newest.data?.rows ?? [])];
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string | null>(null);
  const typed = text.trim();
  const fields = [...new Set([...offered, ...columns])]
    .filter((name, index) => index < MAX_SUGGESTIONS || typed !== '' || columns.includes(name))
    .filter((name) => name.toLowerCase().includes(typed.toLowerCase()));

  function add(name: string): void {
    if (columns.includes(name)) return;
    if (columns.length < MAX_COLUMNS) onChange([...columns, name]);
    else setProblem(`There can be ${MAX_COLUMNS} columns at most. Take one away first.`);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (typed === '') return;
    try {
      add(fieldName(parseField(/^(value|key|headers?)[.[]/i.test(typed) ? typed : `value.${typed}`)));
      setText('');
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <>
      <form onSubmit={submit}>
        <Field
          label="Add a field"
          problem={problem}
          hint={offered.length === 0 && !newest.isLoading && 'No JSON was found to suggest any.'}
        >
          {(control) => (
            <input
              {...control}
              placeholder="value.customer.city"
              maxLength={MAX_FILTER_LENGTH}
              value={text}
              onChange={(event) => {
                setText(event.target.value);
                setProblem(null);
              }}
            />
          )}
        </Field>
      </form>
      <div className="field-options">
        {fields.map((name) => (
          <label key={name} className="option">
            <input
              type="checkbox"
              checked={columns.includes(name)}
              onChange={({ target }) => {
                setProblem(null);
                if (target.checked) add(name);
                else onChange(columns.filter((other) => other !== name));
              }}
            />
            <code className="truncate" title={name}>
              {name}
            </code>
          </label>
        ))}
      </div>
    </>
  );
}
