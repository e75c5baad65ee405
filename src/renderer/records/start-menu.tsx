import { Check, ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type SubmitEvent, type ReactNode, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { parseOffset, parseTime } from '../../shared/seek-target.ts';
import { useCall } from '../api/queries.ts';
import type { RecordsPlace, RecordsStart } from '../navigation/place.ts';
import { nameText } from '../text/client-name.ts';
import { formatTime, type Zone, zoneName } from '../text/time.ts';
import { Field } from '../ui/field.tsx';
import { FloatingPanel } from '../ui/floating.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';

const LISTED_GROUPS = 6;

type OnStart = (start: RecordsStart) => void;

function nameOf(start: RecordsStart, zone: Zone): string {
  if (start.at === 'offset') return `offset ${start.offset}`;
  if (start.at === 'time') return formatTime(start.timestamp, zone).replace(/\.000$/, '');
  return start.at === 'group' ? `group ${nameText(start.group)}` : start.at;
}

/** Where the list starts: an end, an offset, a time or a group's position. */
export function StartMenu({ place, onStart }: { place: RecordsPlace; onStart: OnStart }): ReactNode {
  const { topic, partition, start = { at: 'newest' } } = place;
  const zone = useStore(zonePreference);
  const [isOpen, setOpen] = useState(false);
  function choose(chosen: RecordsStart): void {
    setOpen(false);
    onStart(chosen);
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="button start-button">
        <span className="truncate">From {nameOf(start, zone)}</span>
        <ChevronDown className="muted" />
      </Popover.Trigger>
      <FloatingPanel className="record-menu" aria-label="Start from">
        {(['newest', 'oldest'] as const).map((at) => (
          <button key={at} type="button" className="option" onClick={() => choose({ at })}>
            {at === 'newest' ? 'Newest' : 'Oldest'}
            {start.at === at && <Check className="push" />}
          </button>
        ))}
        <StartField
          label={partition === undefined ? 'Offset, in each partition' : 'Offset'}
          placeholder="2490"
          initial={start.at === 'offset' ? `${start.offset}` : ''}
          onSubmit={(text) => choose({ at: 'offset', offset: parseOffset(text) })}
        />
        <StartField
          label={`Time, in ${zoneName(zone)}`}
          placeholder="YYYY-MM-DD hh:mm:ss or ms"
          initial={start.at === 'time' ? formatTime(start.timestamp, zone).replace(/ ms$/, '') : ''}
          onSubmit={(text) => choose({ at: 'time', timestamp: parseTime(text, zone) })}
        />
        <Groups topic={topic} onStart={choose} />
      </FloatingPanel>
    </Popover.Root>
  );
}

interface FieldProps {
  label: string;
  placeholder: string;
  initial: string;
  /** What it throws is shown as the field's problem. */
  onSubmit: (text: string) => void;
}

function StartField({ label, placeholder, initial, onSubmit }: FieldProps): ReactNode {
  const [text, setText] = useState(initial);
  const [problem, setProblem] = useState<string | null>(null);
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    try {
      onSubmit(text);
    } catch (error) {
      setProblem(messageOf(error));
    }
  }
  return (
    <form onSubmit={submit}>
      <Field label={label} problem={problem}>
        {(control) => (
          <div className="row">
            <input
              {...control}
              placeholder={placeholder}
              value={text}
              onChange={(event) => {
                setText(event.target.value);
                setProblem(null);
              }}
            />
            <button className="button" disabled={text.trim() === ''}>
              Go
            </button>
          </div>
        )}
      </Field>
    </form>
  );
}

function Groups({ topic, onStart }: { topic: string; onStart: OnStart }): ReactNode {
  const [search, setSearch] = useState('');
  const { data, error } = useCall(
    'groups.list',
    { topic, search, start: 0, limit: LISTED_GROUPS },
    { keepPrevious: true },
  );
  const none = search ? 'No group matches.' : 'No group reads this topic.';
  return (
    <section aria-label="A group's position">
      <h3 className="field-name">A group's position</h3>
      {(search !== '' || (data?.total ?? 0) > LISTED_GROUPS) && (
        <input
          className="input"
          aria-label="Filter groups"
          placeholder="Filter groups"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {data?.groups.map(({ id }) => (
        <button key={id} type="button" className="option" onClick={() => onStart({ at: 'group', group: id })}>
          <span className="truncate">{nameText(id)}</span>
        </button>
      ))}
      {!data?.groups.length && <p className="field-note">{error?.message ?? (data ? none : 'Loading…')}</p>}
    </section>
  );
}
