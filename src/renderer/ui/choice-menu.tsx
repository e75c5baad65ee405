import { Check, ChevronDown } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { FloatingMenu } from './floating.tsx';

interface Props<Choice extends string> {
  label: string;
  choices: Record<Choice, string>;
  value: Choice;
  onChange: (value: Choice) => void;
  /** The button's face, in place of the chosen name. */
  children?: ReactNode;
}

/** One of a few choices. For a long list, see `Picker`. */
export function ChoiceMenu<Choice extends string>(props: Props<Choice>): ReactNode {
  const { label, choices, value, onChange, children } = props;
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className="button" aria-label={`${label}: ${choices[value]}`} title={label}>
        {children ?? (
          <>
            {choices[value]}
            <ChevronDown className="muted" />
          </>
        )}
      </DropdownMenu.Trigger>
      <FloatingMenu>
        <DropdownMenu.RadioGroup value={value} onValueChange={(next) => onChange(next as Choice)}>
          {Object.entries<string>(choices).map(([choice, name]) => (
            <DropdownMenu.RadioItem key={choice} value={choice} className="option">
              {name}
              {choice === value && <Check className="push" />}
            </DropdownMenu.RadioItem>
          ))}
        </DropdownMenu.RadioGroup>
      </FloatingMenu>
    </DropdownMenu.Root>
  );
}
