import type { ReactNode } from 'react';
import type { KnownConnection } from '../../shared/api/connections.ts';
import { zoneName } from '../text/time.ts';
import { Checkbox } from '../ui/checkbox.tsx';
import { Field, fieldOf } from '../ui/field.tsx';
import { optionsOf, SelectField } from '../ui/select-field.tsx';
import { AMOUNTS, type CopyForm } from './copy-form.ts';
import { TopicChooser } from './topic-chooser.tsx';

const AMOUNT_HINTS: Record<CopyForm['amount'], string> = {
  all: 'Committed records only.',
  last: "Each topic's newest, from the ends of its partitions.",
  times: 'By their timestamps. Either end may be empty.',
};

interface Props {
  form: CopyForm;
  connection: KnownConnection;
  /** Null where the connection is given. */
  connections: KnownConnection[] | null;
  isTopicFixed: boolean;
  error: Error | null;
  onChange: (changes: Partial<CopyForm>) => void;
  onConnection: (id: string) => void;
}

export function isShownInFields(error: Error | null, { topics }: CopyForm): boolean {
  const field = fieldOf(error) ?? '';
  return ['last', 'since', 'until'].includes(field) || (field === 'as' && topics.length === 1);
}

export function CopyFields(props: Props): ReactNode {
  const { form, connection, connections, isTopicFixed, error, onChange } = props;
  const problemOf = (field: string): string | undefined =>
    fieldOf(error) === field ? error?.message : undefined;
  const text = (label: string, name: 'as' | 'last' | 'since' | 'until', placeholder?: string): ReactNode => (
    <Field label={label} problem={problemOf(name)}>
      {(control) => (
        <input
          {...control}
          value={form[name]}
          placeholder={placeholder}
          onChange={({ target }) => onChange({ [name]: target.value })}
        />
      )}
    </Field>
  );
  return (
    <>
      {(!isTopicFixed || connections) && (
        <div className="field-pair">
          {!isTopicFixed && (
            <SelectField
              label="Direction"
              value={form.direction}
              options={optionsOf({
                pull: `From ${connection.name} to the local cluster`,
                push: `From the local cluster to ${connection.name}`,
              })}
              onChange={(direction) => onChange({ direction, topics: [] })}
            />
          )}
          {connections && <ConnectionField {...{ connection, connections }} onChange={props.onConnection} />}
        </div>
      )}
      {!isTopicFixed && (
        <TopicChooser
          source={form.direction === 'pull' ? connection.id : null}
          chosen={form.topics}
          onChange={(topics) => onChange({ topics })}
        />
      )}
      <div className="field-pair">
        <SelectField
          label="Records"
          hint={AMOUNT_HINTS[form.amount]}
          value={form.amount}
          options={optionsOf(AMOUNTS)}
          onChange={(amount) => onChange({ amount })}
        />
        {form.amount === 'last' && text('How many', 'last')}
      </div>
      {form.amount === 'times' && (
        <div className="field-pair">
          {text(`From (${zoneName(form.zone)})`, 'since', 'YYYY-MM-DD hh:mm')}
          {text(`Before (${zoneName(form.zone)})`, 'until', 'YYYY-MM-DD hh:mm')}
        </div>
      )}
      {form.topics.length === 1 && text('Name of the copy', 'as', form.topics[0])}
      <Checkbox checked={form.append} onChange={(append) => onChange({ append })}>
        Append if the target has records
      </Checkbox>
    </>
  );
}

export function ConnectionField(props: {
  connection: KnownConnection;
  connections: KnownConnection[];
  onChange: (id: string) => void;
}): ReactNode {
  const options = props.connections.map(({ id, name }) => [id, name] as const);
  return (
    <SelectField label="Cluster" value={props.connection.id} options={options} onChange={props.onChange} />
  );
}
