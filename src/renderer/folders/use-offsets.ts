import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { StoredOffsets } from '../../shared/api/sources.ts';
import { useCall } from '../api/queries.ts';

const SETTLE_MS = 60;

/** A replica's offsets, which cost a read of its files. A row that only scrolls past asks for none. */
export function useOffsets(folder: string): UseQueryResult<StoredOffsets> {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(folder), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [folder]);
  return useCall('folder.offsets', settled === folder ? { folder } : null);
}
