import type { ApiOf } from '../../../shared/api/calls.ts';
import type { searchCalls } from '../../../shared/api/records/search-calls.ts';
import type { Findings } from '../../../shared/api/records/search.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { resultOrder } from '../../../shared/filter/newest.ts';
import { runAlone } from './browse-thread.ts';
import { SearchFeed } from './search-feed.ts';
import type { RecordServices } from './services.ts';

/** By job, of every source. */
const feeds = new Map<string, SearchFeed>();

export function searchApi({ path, host, pages, jobs }: RecordServices): ApiOf<typeof searchCalls> {
  function end(id: string): Promise<null> {
    feeds.get(id)?.close();
    return feeds.delete(id) ? jobs.api['jobs.cancel']({ id }) : Promise.resolve(null);
  }

  return {
    async 'search.start'(query) {
      const id = jobs.start(null, ({ signal, onProgress }) =>
        runAlone(host, 'search', query, {
          signal,
          onProgress(progress, findings) {
            onProgress(progress);
            feeds.get(id)?.add(findings as Findings);
          },
        }).finally(() => feeds.get(id)?.end()),
      );
      feeds.set(id, new SearchFeed(resultOrder(query.selection), () => void end(id)));
      return id;
    },

    async 'search.next'({ id }) {
      const feed = feeds.get(id);
      if (!feed) {
        throw new CordwoodError('not-found', 'The search was ended while the window was not answering.');
      }
      await feed.due();
      // In this order, a job that has ended has left all its rows.
      const job = await jobs.api['jobs.state']({ id });
      return { job, ...feed.take() };
    },

    'search.end': ({ id }) => end(id),

    async 'search.keyPlacement'(query) {
      const placement = await pages.run(host, 'placeKey', query);
      return path === null ? placement : { ...placement, partitionCount: null };
    },
  };
}
