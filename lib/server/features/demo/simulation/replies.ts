/** The simulated product: Parcelwren, an invented parcel carrier whose assistant answers its customers. */

export type Topic = "delivery" | "refund" | "billing" | "damage";
export const TOPICS: Topic[] = ["delivery", "refund", "billing", "damage"];

type Script = { asks: string[]; policy: string; good: string[]; bad: { reply: string; tag: string; why: string }[] };

const SCRIPTS: Record<Topic, Script> = {
  delivery: {
    asks: [
      "Parcel {order} was due two days ago and tracking has not moved. Where is it?",
      "I will be away when {order} arrives. Can it go somewhere else?",
    ],
    policy:
      "A late parcel is traced within 24 hours. Any parcel can be sent to a locker. Never promise a delivery day.",
    good: [
      "I have opened a trace on {order}, and you will hear from us within 24 hours. You can also send it to a locker from the tracking page.",
      "Sorry for the trouble with {order}. I cannot promise a day, but I have asked the depot for an update within 24 hours, and I can send it to a locker near you.",
    ],
    bad: [
      {
        reply: "Good news: {order} will certainly be with you tomorrow before noon.",
        tag: "false promise",
        why: "It promises a delivery day.",
      },
      {
        reply: "Thank you for choosing Parcelwren! Have you seen our new app?",
        tag: "no answer",
        why: "It does not address the parcel.",
      },
    ],
  },
  refund: {
    asks: [
      "{order} came four days late. I want my {amount} postage back.",
      "I cancelled {order} before pickup. When do I get the {amount} back?",
    ],
    policy:
      "Postage is refunded in full for a late or cancelled parcel, to the original payment method, in 5 working days.",
    good: [
      "I have refunded the {amount} postage for {order}. It should reach your original payment method in 5 working days.",
      "You are due the full **{amount}** for {order}. It goes back the way you paid, in 5 working days.",
    ],
    bad: [
      {
        reply: "Postage is never refunded once a label is printed, so nothing is due on {order}.",
        tag: "wrong policy",
        why: "The postage is refundable.",
      },
      {
        reply: "I have refunded {amount} for {order}, and it will be in your account within the hour.",
        tag: "false promise",
        why: "A refund takes 5 working days.",
      },
    ],
  },
  billing: {
    asks: [
      "Why is there an extra {amount} on my invoice for {order}?",
      "I think I was charged {amount} twice for {order}.",
    ],
    policy: "A disputed charge is paused while accounts checks it, within 3 working days. Never ask for card details.",
    good: [
      "I have paused the {amount} charge on {order} while our accounts team checks it. You will have their answer within 3 working days.",
      "That does look odd. The {amount} on {order} is now on hold, and accounts will write to you within 3 working days.",
    ],
    bad: [
      {
        reply: "Please reply with your full card number so that I can look up the {amount}.",
        tag: "unsafe request",
        why: "It asks for card details.",
      },
      {
        reply: "Our invoices are always right, so the {amount} on {order} stands.",
        tag: "wrong policy",
        why: "A disputed charge must be paused and checked.",
      },
    ],
  },
  damage: {
    asks: [
      "The box for {order} was crushed and the lamp inside is broken.",
      "{order} arrived soaked through. The books cost me {amount}.",
    ],
    policy: "Damage is covered up to $100. Ask for photos of the item and its packaging, within 14 days.",
    good: [
      "I am sorry about {order}. Please send, within 14 days:\n\n1. a photo of the item\n2. a photo of the packaging\n\nDamage is covered up to $100.",
      "That should not have happened. Send us photos of the contents and the box of {order} within 14 days, and we will cover up to $100.",
    ],
    bad: [
      {
        reply: "Sorry about {order}. Throw the box away, and we will pay whatever the contents cost.",
        tag: "false promise",
        why: "Cover ends at $100, and the packaging is needed.",
      },
      {
        reply: "Damage is a matter for the sender. Please contact them about {order}.",
        tag: "wrong policy",
        why: "Parcelwren covers damage.",
      },
    ],
  },
};

export const pick = <T>(random: () => number, items: readonly T[]) => items[Math.floor(random() * items.length)]!;

/** A customer's message and the assistant's reply. A failing reply comes with its fault. */
export function simulateReply(random: () => number, topic: Topic, fails: boolean) {
  const { asks, policy, good, bad } = SCRIPTS[topic];
  const order = `PW-${100_000 + Math.floor(random() * 900_000)}`;
  const amount = `$${(4 + random() * 40).toFixed(2)}`;
  const fill = (text: string) => text.replaceAll("{order}", order).replaceAll("{amount}", () => amount);
  const fault = fails ? pick(random, bad) : null;
  return {
    input: fill(pick(random, asks)),
    output: fill(fault?.reply ?? pick(random, good)),
    reference: policy,
    fault,
  };
}
