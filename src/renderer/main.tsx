import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/theme.css';
import './ui/controls.css';
import './ui/surfaces.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/client.ts';
import { adoptSavedTheme } from './settings/theme.ts';
import { App } from './shell/app.tsx';
import { ErrorBoundary } from './shell/error-boundary.tsx';
import { moveBetweenPanes } from './shell/pane-keys.ts';
import { revealShortened } from './ui/reveal-shortened.ts';

adoptSavedTheme();
addEventListener('keydown', moveBetweenPanes);
addEventListener('pointerover', revealShortened);
createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <ErrorBoundary>
        <App />
      </ErrorBoundary>
    </QueryClientProvider>
  </StrictMode>,
);
