import { ChevronDown } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Arguments } from '../../shared/api/calls.ts';
import type { Rendering } from '../../shared/api/records/content.ts';
import type { RecordFormat } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { Caution } from '../ui/caution.tsx';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { Loading } from '../ui/notice.tsx';
import { FORMAT_NAMES } from './format-names.ts';
import { AbsentPayload } from './payload-cell.tsx';
import { PayloadView } from './payload-view.tsx';

/** Undefined for the topic's format. */
export type Choice = RecordFormat | undefined;

/** Any payload has these two, so they stay chosen from one record to the next. */
export function isLasting(choice: Choice): boolean {
  return choice === 'text' || choice === 'hex';
}

interface Props {
  title: string;
  payload: Omit<Arguments<'record.rendering'>, 'format'>;
  /** In the topic's format. */
  usual: Rendering | null;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

/** A key, a value or a header's value, with a tab for each way to read it. */
export function PayloadSection(props: Props): ReactNode {
  const { title, payload, usual } = props;
  if (usual?.sizeBytes) return <FormatTabs {...props} usual={usual} />;
  return (
    <section aria-label={title}>
      <div className="payload-head tabs">
        <h3>{title}</h3>
        <AbsentPayload part={payload.part === 'key' ? 'key' : 'value'} isNull={!usual} />
      </div>
    </section>
  );
}

function FormatTabs({ title, payload, usual, choice, onChoose }: Props & { usual: Rendering }): ReactNode {
  const current = choice ?? usual.format;
  const isUsual = current === usual.format;
  const source = isUsual ? payload : { ...payload, format: current };
  const asked = useCall('record.rendering', isUsual || current === 'hex' ? null : source, {
    keepPrevious: true,
  });
  const shown = isUsual ? usual : current === 'hex' ? { ...usual, format: current, lines: null } : asked.data;
  // Pages that are asked for with another record's answer would be of the wrong length.
  const isReady = shown && (!asked.isPlaceholderData || shown.lines !== null);
  const problem = asked.error?.message ?? (isLasting(current) ? usual : shown)?.problem;
  const formats = new Set([usual.format, current].filter((format) => !isLasting(format)));
  const choose = (format: RecordFormat): void => onChoose(format === usual.format ? undefined : format);

  return (
    <Tabs.Root asChild value={current} onValueChange={(format) => choose(format as RecordFormat)}>
      <section aria-label={title}>
        <div className="payload-head tabs">
          <h3>{title}</h3>
          <Tabs.List className="row" aria-label={`${title} format`}>
            {[...formats, 'text' as const, 'hex' as const].map((format) => (
              <Tabs.Trigger key={format} value={format} className="tab">
                {FORMAT_NAMES[format]}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <ChoiceMenu label="Read just this one as" choices={FORMAT_NAMES} value={current} onChange={choose}>
            <ChevronDown />
          </ChoiceMenu>
          <span className="payload-size muted truncate push">{countOf(usual.sizeBytes, 'byte')}</span>
        </div>
        {problem && <Caution>{problem}</Caution>}
        <Tabs.Content value={current} tabIndex={-1} aria-busy={asked.isPlaceholderData}>
          {isReady ? <PayloadView {...{ title, source }} rendering={shown} /> : !asked.error && <Loading />}
        </Tabs.Content>
        {!isLasting(current) && shown?.schema && <p className="payload-schema muted">{shown.schema}</p>}
      </section>
    </Tabs.Root>
  );
}
