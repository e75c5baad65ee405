import './search.css';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Isolation, RecordId, RecordSelection } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';
import { go } from '../navigation/router.ts';
import { RecordPane } from '../record/record-pane.tsx';
import { ExportButton } from '../transfer/export-button.tsx';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { Split } from '../ui/split.tsx';
import { useChange } from '../ui/use-change.ts';
import { FilterBox } from './filter-box.tsx';
import { SearchResults } from './search-results.tsx';
import { ChosenTopics, TopicChooser } from './topic-chooser.tsx';

const ISOLATIONS: Record<Isolation, string> = { committed: 'Committed only', everything: 'Uncommitted too' };

interface Props {
  topics: readonly { name: string; isInternal: boolean }[];
  chosen: string[];
  filter: string;
}

/** One filter over several topics. With none `chosen`, over all that are not internal. */
export function SearchScreen({ topics, chosen, filter }: Props): ReactNode {
  // A trace that ends in an aborted record is just the one that somebody is looking for.
  const [isolation, setIsolation] = useState<Isolation>('everything');
  const [current, setCurrent] = useState<RecordId | null>(null);
  const [picked, setPicked] = useState<RecordId[]>([]);
  useChange(JSON.stringify([chosen, filter, isolation]), () => {
    setCurrent(null);
    setPicked([]);
  });
  const ordinary = topics.flatMap(({ name, isInternal }) => (isInternal ? [] : name));
  const internal = topics.flatMap(({ name, isInternal }) => (isInternal ? name : []));
  const selection: RecordSelection = { topics: chosen.length > 0 ? chosen : ordinary, isolation, filter };
  const isSearching = filter !== '' && selection.topics.length > 0;
  const choose = (next: string[]): void => go({ screen: 'search', topics: next, filter });
  const search = (next: string): void => go({ screen: 'search', topics: chosen, filter: next });

  const results = (
    <SearchResults
      selection={selection}
      columns={[]}
      isLive={false}
      showsTopic
      onFilter={search}
      current={current}
      onCurrent={setCurrent}
      picked={picked}
      onPick={setPicked}
    />
  );
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Search</h1>
        <span className="muted">
          {countOf(selection.topics.length, 'topic')}
          {chosen.length === 0 && internal.length > 0 && ', without the internal ones'}
        </span>
        <span className="push row">
          {isSearching && (
            <ExportButton selection={picked.length > 0 ? { ...selection, picked } : selection} />
          )}
        </span>
      </div>
      <div className="row">
        <TopicChooser names={[...ordinary, ...internal]} chosen={chosen} onChange={choose} />
        <FilterBox autoFocus filter={filter} onApply={search} />
        <ChoiceMenu label="Records shown" choices={ISOLATIONS} value={isolation} onChange={setIsolation} />
      </div>
      <ChosenTopics chosen={chosen} onChange={choose} />
      {isSearching ? (
        <Split
          id="search"
          panes={[
            { name: 'matches', percent: 67, minWidth: 400, content: results },
            {
              name: 'record',
              percent: 33,
              minWidth: 300,
              isFramed: true,
              content: <RecordPane record={current} />,
            },
          ]}
        />
      ) : (
        <div className="pane">
          <Notice
            icon={Search}
            title={selection.topics.length > 0 ? 'Search across topics' : 'No topics to search'}
          >
            {selection.topics.length > 0
              ? 'Paste a trace id or any other text, and press Enter. Matches from every topic are listed by time.'
              : 'Topics are searched here once there are some.'}
          </Notice>
        </div>
      )}
    </div>
  );
}
