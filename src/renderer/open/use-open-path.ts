import type { UseMutationResult } from '@tanstack/react-query';
import { useAction } from '../api/queries.ts';
import { go } from '../navigation/router.ts';

export function useOpenPath(): UseMutationResult<string, Error, { path: string }> {
  return useAction('sources.open', (source) => go({ screen: 'brokers' }, { source }));
}
