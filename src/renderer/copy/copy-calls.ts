import { useMutation, type UseMutationResult, useQuery } from '@tanstack/react-query';
import type { Arguments, CallsOf, Result } from '../../shared/api/calls.ts';
import type { KnownConnection } from '../../shared/api/connections.ts';
import type { UnfinishedCopy } from '../../shared/api/copy.ts';
import { call, queryClient } from '../api/client.ts';
import { useCall } from '../api/queries.ts';

/** The command line may start, stop or finish one at any time. */
const UNFINISHED_INTERVAL_MS = 2000;
const UNFINISHED = ['copies.unfinished'];

/** It goes to the local cluster, whichever source is shown. */
export function useCopyAction<Name extends CallsOf<'copies'>>(
  name: Name,
): UseMutationResult<Result<Name>, Error, Arguments<Name>> {
  return useMutation({
    mutationFn: (input: Arguments<Name>) => call(name, input, null),
    onSuccess: refreshUnfinished,
  });
}

export function refreshUnfinished(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: UNFINISHED });
}

export function useUnfinished(): { copies: UnfinishedCopy[]; error: Error | null } {
  const { data = [], error } = useQuery({
    queryKey: UNFINISHED,
    queryFn: () => call('copies.unfinished', {}, null),
    refetchInterval: UNFINISHED_INTERVAL_MS,
  });
  return { copies: data, error };
}

/** Null where there is no local cluster to copy to or from. */
export function useConnections(): KnownConnection[] | null {
  const { data } = useCall('sources.list', {});
  return data?.hasCluster ? data.connections : null;
}
