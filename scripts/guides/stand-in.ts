import { completion, startModelServer } from "@/test/model-server";

/** The failures in examples/support.csv, each with the word that a prompt needs before the stand-in notices it. */
const FAILURES = [
  { needs: "", sign: /card number/, reason: "It asks for card details." },
  { needs: "", sign: /our new app/, reason: "It does not answer the question." },
  { needs: "", sign: /never refunded|always right|matter for the sender/, reason: "It turns the customer away." },
  { needs: "promise", sign: /certainly be|within the hour|whatever the contents/, reason: "It promises too much." },
];

/** A scripted model on loopback, whose verdicts depend on its prompt as a real one's do. */
export const startStandIn = () =>
  startModelServer(({ user, body }) => {
    const prompt = body.messages![0]!.content;
    const failure = FAILURES.find(({ needs, sign }) => sign.test(user) && prompt.includes(needs));
    return completion({ reason: failure?.reason ?? "It is polite and helpful.", verdict: failure ? "fail" : "pass" });
  });
