import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const input = {
  main: 'src/main/index.ts',
  browser: 'src/main/browser.ts',
  cli: 'src/main/cli/index.ts',
  library: 'src/main/library.ts',
  'cluster-worker': 'src/main/cluster/worker.ts',
  'inspect-worker': 'src/main/inspect/worker.ts',
};

export default defineConfig({
  main: {
    build: {
      // The CLI and the library run on the user's Node, not on Electron's.
      target: 'node20.19',
      // Flat chunk names let any chunk find a worker's file beside itself.
      rolldownOptions: { input, output: { chunkFileNames: '[name]-[hash].js' } },
    },
  },
  preload: {
    // A sandboxed preload must be one CommonJS file.
    build: {
      externalizeDeps: false,
      rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } },
    },
  },
  renderer: {
    plugins: [react()],
    // The CSP allows no fonts in data: addresses, which is where Vite would put the small ones.
    build: { minify: true, assetsInlineLimit: 0 },
  },
});
