import type { Page } from "@playwright/test";
import { expect, type Playground, test } from "./fixtures";

const K3S = `token: made-up-join-token
cluster-init: true
kube-apiserver-arg:
  - enable-admission-plugins=AlwaysPullImages
`;

const RKE2 = `curl -sfL https://get.rke2.io | INSTALL_RKE2_VERSION=v1.33.4+rke2r1 sh -
cat > /etc/rancher/rke2/config.yaml <<EOF
token: made-up-join-token
kube-apiserver-arg:
  - request-timeout=90s
EOF
cat > /etc/rancher/rke2/config.yaml.d/50-events.yaml <<EOF
kube-apiserver-arg:
  - event-ttl=4h
EOF
`;

const CA_KEY = btoa("a made-up key of the cluster's CA");

const TALOS = `cluster:
  ca:
    key: ${CA_KEY}
  apiServer:
    extraArgs:
      oidc-issuer-url: https://login.example.com
      oidc-client-id: kubernetes
      oidc-ca-file: /var/oidc/ca.crt
`;

async function fix(app: Playground, code: string) {
  await app
    .problem(code)
    .getByRole("button", { name: /^Fix: / })
    .click();
  await app.button("Apply").click();
  await expect(app.problem(code)).toHaveCount(0);
}

/** Opens the link as someone else would. */
async function shareAndOpen(app: Playground, page: Page) {
  const link = await app.share();
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await app.open(link);
}

test("a k3s config is fixed, and shared without its token", async ({ app, page }) => {
  await app.paste(K3S);
  await expect(page.getByText("Checked: k3s server config.yaml")).toBeVisible();
  await fix(app, "default-replaced");
  await shareAndOpen(app, page);
  expect(await app.text()).toContain("enable-admission-plugins+=AlwaysPullImages");
  expect(await app.text()).not.toContain("made-up-join-token");
  await expect(app.flags.locator(".effective")).toContainText("NodeRestriction");
});

test("an RKE2 script is fixed, and shared without its token", async ({ app, page }) => {
  await app.paste(RKE2);
  await fix(app, "flag-overridden");
  await shareAndOpen(app, page);
  expect(await app.text()).toContain("kube-apiserver-arg+:");
  expect(await app.text()).not.toContain("made-up-join-token");
  await expect(app.flags).toContainText("--request-timeout=90s");
  await expect(app.flags).toContainText("RKE2");
  await expect(app.flags.locator(".dropped")).toHaveCount(0);
});

test("a config that suits both programs can be read as RKE2's", async ({ app, page }) => {
  await app.paste("etcd-arg:\n  - quota-backend-bytes=8589934592\n");
  await expect(app.problem("fragment")).toHaveCount(1);
  await page.getByLabel("Read as").selectOption("rke2");
  await expect(app.problems).toContainText("No problems");
  await app.button(/^etcd/).click();
  await expect(app.flags).toContainText("quota-backend-bytes: 8589934592");
});

test("a Talos config is fixed, and shared without its keys", async ({ app, page }) => {
  await app.paste(TALOS);
  await expect(page.getByLabel("Talos version")).toBeVisible();
  await fix(app, "unmounted-path");
  await shareAndOpen(app, page);
  expect(await app.text()).toContain("extraVolumes");
  expect(await app.text()).not.toContain(CA_KEY);
  await expect(app.flags).toContainText("--oidc-ca-file=/var/oidc/ca.crt");
  await expect(app.problems).toContainText("0 errors");
});
