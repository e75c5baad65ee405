import {
  keepPreviousData,
  skipToken,
  useMutation,
  type UseMutationResult,
  useQueries,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Arguments, CallName, Result } from '../../shared/api/calls.ts';
import { isConnection } from '../../shared/source-path.ts';
import { currentSource } from '../navigation/current-source.ts';
import { call, noteChange, queryClient } from './client.ts';

export interface Question<Answer> {
  queryKey: readonly unknown[];
  queryFn: () => Promise<Answer>;
}

export function question<Name extends CallName>(name: Name, input: Arguments<Name>): Question<Result<Name>> {
  return { queryKey: [name, input], queryFn: () => call(name, input) };
}

/** Asks once, through the cache that the screens share. */
export function ask<Name extends CallName>(name: Name, input: Arguments<Name>): Promise<Result<Name>> {
  return queryClient.query(question(name, input));
}

/**
 * A live answer. A null `input` asks nothing; `keepPrevious` shows the last answer until the next comes;
 * `isFresh` keeps no answer for the next to ask.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: Arguments<Name> | null,
  { keepPrevious = false, isFresh = false } = {},
): UseQueryResult<Result<Name>> {
  return useQuery<Result<Name>>({
    ...(input === null ? { queryKey: [name], queryFn: skipToken } : question(name, input)),
    ...(isFresh && { gcTime: 0 }),
    placeholderData: keepPrevious && input !== null ? keepPreviousData : undefined,
  });
}

/** A change. `onDone` runs once the overview shows it, so it may go straight to what was made. */
export function useAction<Name extends CallName>(
  name: Name,
  onDone?: (result: Result<Name>, input: Arguments<Name>) => void,
): UseMutationResult<Result<Name>, Error, Arguments<Name>> {
  return useMutation({
    mutationFn: (input: Arguments<Name>) => call(name, input),
    async onSuccess(result, input) {
      await queryClient.invalidateQueries({
        predicate: ({ queryKey }) => queryKey[0] === 'cluster.status' || queryKey[0] === 'cluster.overview',
      });
      onDone?.(result, input);
      // A remote cluster announces nothing, and the next poll is seconds away.
      if (isConnection(currentSource())) noteChange('metadata');
    },
  });
}

/** A long list that is read a page at a time. */
export interface PagedSource<Item> {
  count: number;
  pageSize: number;
  page: (start: number, size: number) => Question<ArrayLike<Item>>;
}

export interface Pages<Item> {
  /** Undefined until its page has come. */
  at: (index: number) => Item | undefined;
  error: Error | null;
}

/** The pages that hold items `[first, end)`, and a margin that is fetched before it scrolls into view. */
export function usePages<Item>(source: PagedSource<Item>, first: number, end: number): Pages<Item> {
  const { count, pageSize } = source;
  const margin = pageSize / 4;
  const firstPage = Math.floor(Math.max(0, first - margin) / pageSize);
  const endPage = Math.ceil(Math.min(count, end + margin) / pageSize);
  const pages = useQueries({
    queries: Array.from({ length: Math.max(0, endPage - firstPage) }, (_, page) =>
      source.page((firstPage + page) * pageSize, pageSize),
    ),
  });
  return {
    at: (index) => pages[Math.floor(index / pageSize) - firstPage]?.data?.[index % pageSize],
    error: pages.find((page) => page.error)?.error ?? null,
  };
}
