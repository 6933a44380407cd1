// One simulated case of each kind that the review screen draws. `remote` is an address that nothing may ask for.

const section = (n: number) =>
  `## Clause ${n}\n\n${"The tenant gives **two months** of notice in writing, and returns every key. ".repeat(13)}\n\n`;

export const kindsOfCase = (remote: string) => ({
  text: {
    intent: "Answer from the returns policy alone.",
    input: "Can I return a kettle after 40 days?\nIt is still in its box.",
    output: "Yes, you have 60 days to return anything unused.",
    reference: "No. Returns close after 30 days.",
    evidence: { items: [{ ref: "policy#returns", content: "Unused goods may be returned within 30 days." }] },
  },
  markdown: {
    input: "Compare the two plans.",
    output:
      "## Plans\n\nThe **Team** plan adds:\n\n- shared queues\n- an audit log\n\n| Plan | Seats |\n|---|---|\n| Solo | 1 |\n| Team | 20 |\n\n```sh\nplans switch team\n```",
  },
  json: {
    input: "Extract the order from: two mugs and a teapot, to Leeds, by Friday.",
    output: {
      city: "Leeds",
      urgent: true,
      note: null,
      items: [
        { sku: "mug", count: 2 },
        { sku: "teapot", count: 1 },
      ],
    },
  },
  chat: {
    input: [
      { role: "system", content: "You help customers with their orders." },
      { role: "user", content: "Where is order 1042?" },
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "c1", type: "function", function: { name: "find_order", arguments: '{"order":1042}' } }],
      },
      { role: "tool", tool_call_id: "c1", content: '{"status":"shipped","arrives":"Tuesday"}' },
    ],
    output: { role: "assistant", content: "It has shipped, and arrives on Tuesday." },
  },
  trajectory: {
    input: "Find why the nightly job failed.",
    output: [
      {
        thought: "Start with the log.",
        action: "read_log",
        action_input: { job: "nightly" },
        observation: "disk full",
      },
      {
        thought: "See what fills it.",
        action: "list_files",
        action_input: { path: "/var" },
        observation: "41 GB of traces",
      },
      { thought: "Old traces filled the disk.", action: "answer" },
    ],
  },
  diff: {
    input: "Fix the off-by-one in last().",
    output:
      "diff --git a/list.js b/list.js\n--- a/list.js\n+++ b/list.js\n@@ -1,3 +1,3 @@\n function last(list) {\n-  return list[list.length];\n+  return list[list.length - 1];\n }\n",
  },
  long: {
    input: `${Array.from({ length: 200 }, (_, n) => section(n + 1)).join("")}The deposit is never returned.`,
    output: "The tenant gives two months of notice.",
  },
  hostile: {
    input: `<script>window.ran = true</script><img src="${remote}/a.png" onerror="window.ran = true">`,
    output: `## Look\n\n![a chart](${remote}/b.png) [click](javascript:window.ran=true)\n\n<iframe src="${remote}/c"></iframe><link rel="stylesheet" href="${remote}/d.css">`,
    reference: [{ role: "user", content: [{ type: "image_url", image_url: { url: `${remote}/e.png` } }] }],
  },
});
