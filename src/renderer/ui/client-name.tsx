import { type ReactNode, useMemo } from 'react';
import { namePayload, nameText } from '../text/client-name.ts';
import { PayloadText } from './payload-text.tsx';

/** A group, client, member or transactional id: any text at all, of which a long one shows its start. */
export function ClientName({ name }: { name: string }): ReactNode {
  const { payload, text } = useMemo(() => ({ payload: namePayload(name), text: nameText(name) }), [name]);
  return (
    <span className="client-name" title={text}>
      <PayloadText payload={payload} />
    </span>
  );
}
