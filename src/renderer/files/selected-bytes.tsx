import type { ReactNode } from 'react';
import type { ByteRange } from '../../shared/api/files.ts';
import { formatSpan } from '../text/numbers.ts';
import { StatusText } from '../ui/status-text.tsx';

export function SelectedBytes({
  range,
  isDecompressed,
}: {
  range: ByteRange;
  isDecompressed?: boolean;
}): ReactNode {
  if (range.length === 0) return null;
  return (
    <StatusText>
      selected {isDecompressed && 'decompressed '}
      {range.length === 1 ? 'byte' : 'bytes'} {formatSpan(range.start, range.start + range.length - 1)}
    </StatusText>
  );
}
