import { type ReactNode, useMemo } from 'react';
import type { RefusedRequest } from '../../shared/api/refusals.ts';
import { visibleText } from '../text/visible-text.ts';
import { Badge } from '../ui/badge.tsx';

const encoder = new TextEncoder();

/** Text that a client had a hand in. Nothing in it hides, or reorders what is around it. */
export function ClientText({ text }: { text: string }): ReactNode {
  const pieces = useMemo(() => visibleText(encoder.encode(text)), [text]);
  return (
    <span className="payload client-text">
      {pieces.map((piece, index) => (piece.escaped ? <mark key={index}>{piece.text}</mark> : piece.text))}
    </span>
  );
}

export function ClientId({ refusal: { clientId } }: { refusal: RefusedRequest }): ReactNode {
  if (clientId) return <ClientText text={clientId} />;
  return <span className="payload-absent">no client id</span>;
}

export function Outcome({ refusal: { error } }: { refusal: RefusedRequest }): ReactNode {
  return error ? <Badge tone="warning">{error}</Badge> : <Badge tone="danger">Connection closed</Badge>;
}
