import { defineConfig } from "vite";

export default defineConfig({
  base: "/console/",
  // The server puts a fresh nonce in its place: src/api/console/files.cc.
  html: { cspNonce: "NONCE_GOES_HERE" },
  build: {
    assetsInlineLimit: 0, // The content security policy allows no data URL.
    chunkSizeWarningLimit: 1000,
    license: { fileName: "assets/licenses.txt" },
    rolldownOptions: { checks: { pluginTimings: false } },
  },
});
