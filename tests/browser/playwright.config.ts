import { defineConfig } from "@playwright/test";

const { KUBEARGS_BENCH, KUBEARGS_CHROMIUM, KUBEARGS_FIREFOX } = process.env;

const chromium = {
  name: "chromium",
  use: {
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: KUBEARGS_CHROMIUM },
  },
};

// An ordinary Firefox runs the main paths, over WebDriver BiDi. From 1.65, Playwright needs a command that Firefox 153 lacks.
const firefox = {
  name: "firefox",
  grep: /@firefox/,
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath: KUBEARGS_FIREFOX },
  },
} as const;

export default defineConfig({
  outputDir: "../../test-results",
  testMatch: KUBEARGS_BENCH ? "*.bench.ts" : "*.spec.ts",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  use: { viewport: { width: 1280, height: 760 } },
  projects: KUBEARGS_FIREFOX ? [chromium, firefox] : [chromium],
});
