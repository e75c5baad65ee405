import type { ReactNode } from 'react';
import type { Field, FileEntry, FileOutline, TextLine } from '../../../shared/api/files.ts';
import { useCall } from '../../api/queries.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { go } from '../../navigation/router.ts';
import type { Tone } from '../../ui/badge.tsx';
import { Loaded, PaneProblem } from '../../ui/notice.tsx';
import { Split } from '../../ui/split.tsx';
import { fileBytes } from '../hex/byte-sources.ts';
import { holds } from '../hex/hex-layout.ts';
import { type BytePaint, HexView } from '../hex/hex-view.tsx';
import { FieldValueText } from '../log/field-value.tsx';
import type { Replica } from '../replica.ts';
import { SelectedBytes } from '../selected-bytes.tsx';

/** A longer entry does not fit one line of the hex pane. */
const MAX_LINE_BYTES = 12;
const TONES: Tone[] = ['blue', 'violet', 'warning', 'ok'];

export interface TableProps {
  count: number;
  selected: number;
  onSelect: (slot: number) => void;
}

interface Props {
  place: FilesPlace;
  replica: Replica;
  name: string;
  form: 'entries' | 'lines';
  /** Selected unless the place says otherwise. */
  initial?: number;
  note?: string;
  table: (props: TableProps) => ReactNode;
}

/** A file's entries or lines, beside the fields and the bytes of the selected one. */
export function EntryPanes(props: Props): ReactNode {
  const { place, replica, name } = props;
  const query = useCall(
    'files.outline',
    { ...replica, file: name, byte: place.byte },
    { keepPrevious: true },
  );
  if (query.data && !query.error) return <Panes {...props} outline={query.data} />;
  return (
    <div className="pane">
      <Loaded query={query} what={name}>
        {() => null}
      </Loaded>
    </div>
  );
}

function Panes({
  place,
  replica,
  name,
  form,
  initial = 0,
  note,
  table,
  outline,
}: Props & { outline: FileOutline }): ReactNode {
  const { count, header, sizeBytes } = outline;
  const { byte } = place;
  const selected = byte === undefined ? Math.min(place.entry ?? initial, count - 1) : outline.slotAtByte;
  const page = { ...replica, file: name, start: Math.max(0, selected), limit: 1 };
  const slot: FileEntry | TextLine | undefined = useCall(`files.${form}`, page, { keepPrevious: true })
    .data?.[0];
  const entry = slot && 'fields' in slot ? slot : undefined;
  const fields = [...header, ...(selected < 0 ? [] : (entry?.fields ?? []))];
  const field = byte === undefined ? undefined : fields.find((candidate) => holds(candidate, byte));
  const loose = byte !== undefined && byte < sizeBytes ? { start: byte, length: 1 } : undefined;
  const selection = field ?? (selected < 0 ? loose : slot);
  const selectByte = (at: number): void => go({ ...place, entry: undefined, byte: at }, { replace: true });

  const firstByte = header.reduce((sum, { length }) => sum + length, 0);
  const tones =
    entry?.fields.flatMap(({ length }, index) => Array<Tone | undefined>(length).fill(toneOf(index))) ?? [];
  function paint(at: number): BytePaint {
    const tone = at < firstByte ? undefined : tones[(at - firstByte) % tones.length];
    if (selection && holds(selection, at)) {
      return { tone: tone ?? 'accent', weight: entry ? 'solid' : undefined };
    }
    return entry && at >= firstByte + count * entry.length ? { weight: 'faint' } : { tone };
  }

  const listed = (
    <>
      {table({
        count,
        selected: selected < count ? selected : -1,
        onSelect: (next) => go({ ...place, entry: next, byte: undefined }, { replace: true }),
      })}
      {(note ?? outline.note) && <p className="pane-note">{[note, outline.note].join(' ')}</p>}
      <PaneProblem message={outline.problem} />
      <PaneProblem
        message={byte !== undefined && byte >= sizeBytes ? `The file ends before byte ${byte}.` : null}
      />
    </>
  );
  const bytes = (
    <>
      {fields.length > 0 && (
        <>
          <div className="pane-header">
            <h2>
              {selected < 0 ? 'Header' : `${header.length > 0 ? 'Header, and entry' : 'Entry'} ${selected}`}
            </h2>
            {selected >= count && <span className="muted push">not in use</span>}
          </div>
          <FieldList {...{ fields, field }} firstToned={header.length} onSelect={selectByte} />
        </>
      )}
      <div className="pane-header">
        <h2>On disk</h2>
        <code className="muted truncate push">{name}</code>
      </div>
      <HexView
        label={`Bytes of ${name}`}
        source={fileBytes(replica, name, sizeBytes)}
        entryBytes={entry && entry.length <= MAX_LINE_BYTES ? entry.length : undefined}
        selection={selection}
        paint={paint}
        onPick={selectByte}
      />
      {selection && <SelectedBytes range={selection} />}
    </>
  );
  return (
    <Split
      id="index-panes"
      panes={[
        { name: 'entries', percent: 62, minWidth: 380, content: listed },
        { name: 'bytes', percent: 38, minWidth: 330, content: bytes },
      ]}
    />
  );
}

function toneOf(index: number): Tone | undefined {
  return index < 0 ? undefined : TONES[index % TONES.length];
}

interface FieldListProps {
  fields: Field[];
  field: Field | undefined;
  firstToned: number;
  onSelect: (byte: number) => void;
}

function FieldList({ fields, field, firstToned, onSelect }: FieldListProps): ReactNode {
  return (
    <div className="entry-fields" role="group" aria-label="Fields">
      {fields.map((row, index) => (
        <button
          key={index}
          type="button"
          className="row"
          aria-pressed={row === field}
          onClick={() => onSelect(row.start)}
        >
          <span className="tree-mark">
            {index >= firstToned && <i data-tone={toneOf(index - firstToned)} />}
          </span>
          <span className="tree-name">{row.name}</span>{' '}
          <span className="mono truncate push">
            <FieldValueText value={row.value} />
          </span>
        </button>
      ))}
    </div>
  );
}
