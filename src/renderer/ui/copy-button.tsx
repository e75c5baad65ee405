import { Check, Copy, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';

const ICONS = { ready: Copy, Copied: Check, 'Could not copy': X };

interface Props {
  text: string;
  label: string;
  className?: string;
  children?: ReactNode;
}

export function CopyButton({ text, label, className = 'button', children }: Props): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>('ready');
  useEffect(() => {
    const timer = setTimeout(() => setState('ready'), 1500);
    return () => clearTimeout(timer);
  }, [state]);

  function copy(): void {
    navigator.clipboard.writeText(text).then(
      () => setState('Copied'),
      () => setState('Could not copy'),
    );
  }

  const Icon = ICONS[state];
  const name = state === 'ready' ? label : state;
  return (
    <button type="button" className={className} aria-label={name} title={name} onClick={copy}>
      {children}
      <Icon className="muted" />
    </button>
  );
}
