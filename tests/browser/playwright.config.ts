import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "../../test-results",
  testMatch: process.env.KUBEARGS_BENCH ? "*.bench.ts" : "*.spec.ts",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  use: {
    viewport: { width: 1280, height: 760 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: process.env.KUBEARGS_CHROMIUM },
  },
});
