const TOPICS = ["refund", "invoice", "delivery", "password", "upgrade", "warranty", "address"];

/** A simulated support reply. Most fails brush the customer off; one case in five reads the same either way. */
export function reply(number, fails) {
  const topic = TOPICS[number % TOPICS.length];
  const clear = fails ? `Sorry, I cannot help with your ${topic}.` : `Certainly, here are the steps for your ${topic}.`;
  const output = `${number % 5 === 0 ? `Your ${topic} is noted.` : clear} Ticket zq${number}.`;
  return { id: `r${number}`, input: `Question ${number} about my ${topic}`, output };
}
