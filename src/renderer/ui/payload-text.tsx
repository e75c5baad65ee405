import { type ReactNode, useMemo } from 'react';
import type { Payload } from '../../shared/api/files.ts';
import { visibleText } from '../text/visible-text.ts';

/** A user's bytes, only ever as text. Null and empty are drawn so that no text can pass for them. */
export function PayloadText({ payload }: { payload: Payload | null }): ReactNode {
  const isCut = payload !== null && payload.bytes.length < payload.length;
  const pieces = useMemo(() => (payload ? visibleText(payload.bytes, isCut) : []), [payload, isCut]);
  if (payload?.isHidden) return <span className="payload-absent">hidden</span>;
  if (!payload?.length) return <span className="payload-absent">{payload ? 'empty' : 'null'}</span>;
  return (
    <span className="payload mono">
      {pieces.map(({ text, escaped }, index) => (escaped ? <mark key={index}>{text}</mark> : text))}
      {isCut && <mark>…</mark>}
    </span>
  );
}
