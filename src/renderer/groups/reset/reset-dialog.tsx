import { type ReactNode, useState } from 'react';
import type { TopicOutline } from '../../../shared/api/sources.ts';
import type { GroupSummary, ResetTarget } from '../../../shared/api/groups.ts';
import { messageOf } from '../../../shared/errors.ts';
import { useAction, useCall } from '../../api/queries.ts';
import { nameText } from '../../text/client-name.ts';
import { zoneName } from '../../text/time.ts';
import { Field } from '../../ui/field.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { Loaded } from '../../ui/notice.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { RemoteCaution } from '../../ui/remote-caution.tsx';
import { optionsOf, SelectField } from '../../ui/select-field.tsx';
import { useStore } from '../../ui/store.ts';
import { ActiveCaution } from '../active-caution.tsx';
import { readTarget, type ResetScope } from './reset-form.ts';
import { ResetPreview } from './reset-preview.tsx';
import { ScopeFields } from './scope-fields.tsx';

const TARGETS: Record<ResetTarget['to'], string> = {
  start: 'The start',
  end: 'The end',
  time: 'A time',
  offset: 'An offset',
  shift: 'Shift by N',
};

interface Props {
  group: GroupSummary;
  topics: TopicOutline[];
  /** What it opens with. */
  scope: ResetScope;
  onClose: () => void;
}

export function ResetDialog({ group, topics, onClose, ...initial }: Props): ReactNode {
  const zone = useStore(zonePreference);
  const [scope, setScope] = useState(initial.scope);
  const [to, setTo] = useState<ResetTarget['to']>('start');
  const [text, setText] = useState('');
  let target: ResetTarget | null = null;
  let problem: string | null = null;
  try {
    target = readTarget(to, text, zone);
  } catch (error) {
    problem = messageOf(error);
  }

  const reset = useAction('groups.setOffsets', onClose);
  const plan = useCall('groups.planReset', target && { group: group.id, ...scope, target }, {
    keepPrevious: true,
  });
  const changes = target && !plan.error ? (plan.data ?? []) : [];
  const offsets = changes.flatMap(({ topic, partition, from, to: offset }) =>
    from === offset ? [] : [{ topic, partition, offset }],
  );
  // Enter may come before the preview of what was just typed. Only that preview may be committed.
  const isCurrent = !plan.isPlaceholderData;
  const value = {
    time: { label: `Time (${zoneName(zone)})`, placeholder: 'YYYY-MM-DD hh:mm:ss or ms' },
    offset: { label: 'Offset', placeholder: 'The next one to read' },
    shift: { label: 'Shift by', placeholder: '1 skips a record, -100 goes back' },
    start: null,
    end: null,
  }[to];

  return (
    <FormDialog
      title={`Reset offsets of ${nameText(group.id)}`}
      isWide
      submitLabel={!group.memberCount && offsets.length > 0 ? 'Reset offsets' : null}
      isBusy={reset.isPending || !isCurrent}
      problem={reset.error?.message}
      onSubmit={() => reset.mutate({ group: group.id, offsets })}
      onClose={onClose}
    >
      <RemoteCaution />
      <ActiveCaution group={group}>
        its offsets cannot be reset: they would commit over the change
      </ActiveCaution>
      <ScopeFields read={group.topics} topics={topics} scope={scope} onChange={setScope} />
      <div className="field-pair">
        <SelectField
          label="Move to"
          value={to}
          options={optionsOf(TARGETS)}
          onChange={(next) => {
            setTo(next);
            setText('');
          }}
        />
        {value ? (
          <Field label={value.label} problem={problem}>
            {(control) => (
              <input
                {...control}
                placeholder={value.placeholder}
                value={text}
                onChange={(event) => setText(event.target.value)}
              />
            )}
          </Field>
        ) : (
          <span className="field" />
        )}
      </div>
      {target && (
        <Loaded query={plan} what="the preview">
          {() => <ResetPreview changes={changes} />}
        </Loaded>
      )}
    </FormDialog>
  );
}
