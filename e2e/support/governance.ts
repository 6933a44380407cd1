import { expect, expectAccessible } from ".";

/** Gives the open dialog its reason, and confirms it. */
export async function confirm(page, button, reason) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: button, exact: true }).click();
  await expect(dialog).toBeHidden();
}

export async function vote(page, button, reason) {
  await page.getByLabel("Your reason").fill(reason);
  await page.getByRole("button", { name: button, exact: true }).click();
}

/** Proposes and approves a motion through the API. */
export async function pass(owner, governor, path, proposal) {
  const { id, evidenceSha256 } = await owner.post(`${path}/motions`, { ...proposal, reason: "It has earned it" });
  await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason: "Agreed" });
}
