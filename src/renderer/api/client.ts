import { QueryClient } from '@tanstack/react-query';
import type { Api, Arguments, CallName, Notices, Result } from '../../shared/api/calls.ts';
import { connectionLost, openRpc } from '../../shared/rpc.ts';
import { createStore } from '../ui/store.ts';
import { openPipe } from './pipe.ts';
import { refreshOnChange } from './refresh.ts';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // Only a notice outdates an answer, and the cluster is in reach without a network.
      staleTime: Infinity,
      networkMode: 'always',
      retry: false,
      // Pages that were scrolled past should not pile up.
      gcTime: 15_000,
      queryKeyHashFn: (key) =>
        JSON.stringify(key, (_name, value: unknown) => (typeof value === 'bigint' ? `${value}n` : value)),
    },
    mutations: { networkMode: 'always' },
  },
});

export const isConnected = createStore(true);

const remote = openRpc<Api>(openPipe(onClose), { changed: refreshOnChange(queryClient) } satisfies Notices);

function onClose(): void {
  isConnected.set(false);
  remote.$close(connectionLost('The connection to Cordwood was lost.'));
}

export function call<Name extends CallName>(name: Name, input: Arguments<Name>): Promise<Result<Name>> {
  return (remote as Api)[name](input);
}
