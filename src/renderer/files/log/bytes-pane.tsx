import { Eye, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes } from '../../text/numbers.ts';
import { decompressedBytes, fileBytes } from '../hex/byte-sources.ts';
import { HexView } from '../hex/hex-view.tsx';
import type { BatchFile, Replica } from '../replica.ts';
import { SelectedBytes } from '../selected-bytes.tsx';
import { ViewSwitch } from '../view-switch.tsx';
import type { BatchAddress } from './batch-reads.ts';
import { SelectionNote } from './selection-note.tsx';
import { batchRange, type ByteView, painterFor, rangeOf, type Selected } from './selection.ts';

interface Props {
  replica: Replica;
  address: BatchAddress;
  batches: BatchFile;
  /** The byte that a seek or a link names. */
  mark: number | undefined;
  /** Undefined while no batch can be read; the bytes are shown all the same. */
  selected: Selected | undefined;
  onSecrets: (show: boolean) => void;
  onView: (view: ByteView) => void;
  onPick: (byte: number, view: ByteView) => void;
}

export function BytesPane(props: Props): ReactNode {
  const { replica, address, batches, mark, selected, onSecrets, onView, onPick } = props;
  const { name, sizeBytes } = batches;
  const { showSecrets = false } = address;
  const view = selected?.view ?? 'disk';
  const batch = selected?.batch;
  const plainBytes = batch?.decompressedBytes ?? null;
  const range = selected && rangeOf(selected);
  const shared = {
    selection: range,
    paint: selected && painterFor(selected),
    onPick: (byte: number) => onPick(byte, view),
  };
  return (
    <>
      <div className="pane-header">
        {batch && plainBytes !== null ? (
          <>
            <ViewSwitch<ByteView>
              views={{ disk: 'On disk', decompressed: 'Decompressed' }}
              value={view}
              onChange={onView}
            />
            <span className="muted truncate push">
              {batch.compression}, {formatBytes(view === 'disk' ? batch.sizeBytes : plainBytes)}
            </span>
          </>
        ) : (
          <>
            <h2>On disk</h2>
            <code className="muted truncate push">{name}</code>
          </>
        )}
        {batch?.mayHoldSecrets && (
          <button
            type="button"
            className="button quiet secrets-switch"
            onClick={() => onSecrets(!showSecrets)}
          >
            {showSecrets ? <EyeOff /> : <Eye />} {showSecrets ? 'Hide secrets' : 'Show secrets'}
          </button>
        )}
      </div>
      {view === 'disk' ? (
        <HexView
          {...shared}
          label="Bytes on disk"
          source={fileBytes(replica, name, sizeBytes, showSecrets)}
          mark={mark}
          context={batch && batchRange(batch)}
        />
      ) : (
        <HexView
          {...shared}
          key={address.batchPosition}
          label="Decompressed bytes"
          source={decompressedBytes(address, plainBytes ?? 0)}
        />
      )}
      {selected && <SelectionNote selected={selected} />}
      {range && <SelectedBytes range={range} isDecompressed={view === 'decompressed'} />}
    </>
  );
}
