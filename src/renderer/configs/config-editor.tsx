import { type ReactNode, useState } from 'react';
import type { ConfigEntry, ConfigResource } from '../../shared/api/configs.ts';
import { useAction } from '../api/queries.ts';
import { Field } from '../ui/field.tsx';
import { unitExample, withoutUnit } from './units.ts';

export function ConfigEditor({
  resource,
  entry,
}: {
  resource: ConfigResource;
  entry: ConfigEntry;
}): ReactNode {
  const { name, value, isOwn, choices, expected } = entry;
  // Until something is typed, the field follows the live value, which a client may change too.
  const [draft, setDraft] = useState<string | null>(null);
  const change = useAction('configs.set', () => setDraft(null));
  const text = draft ?? value ?? '';
  const wanted = withoutUnit(name, text);
  const example = unitExample(name);
  const rule = `It must be ${expected}.${example ? ` Units work too, as in ${example}.` : ''}`;

  function edit({ target }: { target: { value: string } }): void {
    setDraft(target.value);
    change.reset();
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!change.isPending) change.mutate({ resource, name, value: wanted });
      }}
    >
      <Field
        label="Value"
        hint={choices ? undefined : wanted === text.trim() ? rule : `That is ${wanted}.`}
        problem={change.error?.message}
      >
        {(control) =>
          choices ? (
            <select {...control} value={text} onChange={edit}>
              {[...new Set([...choices, text])].map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          ) : (
            <input {...control} value={text} onChange={edit} />
          )
        }
      </Field>
      <div className="row">
        <button className="button solid" aria-busy={change.isPending}>
          Save
        </button>
        <button
          type="button"
          className="button"
          disabled={!isOwn}
          title="Remove the value that is set here, so that it is inherited again"
          onClick={() => change.mutate({ resource, name, value: null })}
        >
          Reset
        </button>
        <span role="status" className="muted">
          {change.isSuccess && (change.variables.value === null ? 'Reset.' : 'Saved.')}
        </span>
      </div>
    </form>
  );
}
