import type { ReactNode } from 'react';
import type { FieldValue } from '../../../shared/api/files.ts';
import { formatHex } from '../../text/numbers.ts';
import { formatTimeOfDay, formatZonedTime } from '../../text/time.ts';
import { PayloadText } from '../../ui/payload-text.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';

/** `isBrief` is for a row of the tree; without it, the stored number is shown with its meaning. */
export function FieldValueText({ value, isBrief }: { value: FieldValue; isBrief?: boolean }): ReactNode {
  const zone = useStore(zonePreference);
  switch (value.kind) {
    case 'number':
      if (value.meaning === undefined) return `${value.value}`;
      return isBrief ? value.meaning : `${value.value} (${value.meaning})`;
    case 'timestamp':
      if (isBrief) return formatTimeOfDay(value.value, zone);
      return `${value.value} (${formatZonedTime(value.value, zone)})`;
    case 'checksum': {
      const stored = formatHex(value.stored, 8);
      if (value.stored === value.computed) return `${stored} ✓`;
      return isBrief ? `${stored} ✕` : `${stored}, but the bytes give ${formatHex(value.computed, 8)}`;
    }
    case 'text':
      return value.value;
    case 'payload':
      return <PayloadText payload={value.value} />;
  }
}
