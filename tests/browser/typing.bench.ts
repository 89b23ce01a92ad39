// The rows of `cargo xtask bench` that need a browser. They print figures, and fail only if nothing was measured.

import { expect, test } from "./fixtures";

const FILES = Array.from(
  { length: 46 },
  (_, index) => `    - path: /etc/file-${index}
      permissions: "0644"
      content: |
        name = \${NAME_${index % 5}}
        host = {{ ds.meta_data.local_hostname }}
        retries = ${index}
`,
).join("");

const TEMPLATE = `apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: prod
spec:
  version: v1.33.4
  machineTemplate:
    infrastructureRef: {name: prod}
  kubeadmConfigSpec:
    files:
${FILES}    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
          max-pods: "200"
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
          max-pods: "200"
    clusterConfiguration:
      apiServer:
        extraArgs:
          profiling: "false"
          enable-admission-plugins: AlwaysPullImages
          etcd-prefix: /a`;

function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

test("keystroke to painted result", async ({ app, page }) => {
  await app.paste(TEMPLATE);
  await expect(app.flags).toContainText("--etcd-prefix=/a");
  // From the key event's timestamp to the end of the frame that shows its flag.
  const samples = await page.evaluateHandle(() => {
    const found: number[] = [];
    let pressed = 0;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => {
      const since = pressed;
      pressed = 0;
      if (since) requestAnimationFrame(() => setTimeout(() => found.push(performance.now() - since)));
    }).observe(document.querySelector(".flag-list") as Node, {
      subtree: true,
      characterData: true,
      childList: true,
    });
    return found;
  });
  for (let key = 0; key < 200; key++) {
    await page.keyboard.press(key % 20 < 10 ? "b" : "Backspace");
    await page.waitForTimeout(110);
  }
  const frames = (await samples.jsonValue()).map((milliseconds) => milliseconds / (1000 / 60));
  expect(frames).toHaveLength(200);
  const [lines, share] = [TEMPLATE.split("\n").length, frames.filter((count) => count <= 2).length / 2];
  console.log(
    `keystroke to paint, ${lines} lines: ${share}% within two frames, target 95; median ${percentile(frames, 0.5).toFixed(1)}, 95th percentile ${percentile(frames, 0.95).toFixed(1)} frames`,
  );
});

for (const [what, text] of [
  [
    "a 1 MB paste",
    Array((1e6 / TEMPLATE.length) | 0)
      .fill(TEMPLATE)
      .join("\n---\n"),
  ],
  ["30,000 problems", `kind: ClusterConfiguration\n${"clusterName: a\n".repeat(30_000)}#`],
] as const) {
  test(`typing after ${what}`, async ({ app, page }) => {
    await app.paste(text);
    const waits = await page.evaluateHandle(() => {
      const found: number[] = [];
      addEventListener(
        "keydown",
        ({ timeStamp }) => requestAnimationFrame(() => found.push(performance.now() - timeStamp)),
        true,
      );
      return found;
    });
    await page.keyboard.type("b".repeat(60), { delay: 100 });
    await expect(app.editor).toContainText("b".repeat(60));
    const measured = await waits.jsonValue();
    console.log(
      `typing after ${what}: all 60 keys taken; wait for a key: median ${percentile(measured, 0.5).toFixed(0)} ms, longest ${percentile(measured, 1).toFixed(0)} ms`,
    );
  });
}
