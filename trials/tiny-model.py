"""Writes a one-layer model of random weights, in GGUF, to the path given. It knows nothing, and writes only ASCII."""

import sys

import numpy as np
from gguf import GGUFWriter, TokenType

WIDTH, HIDDEN, HEADS = 64, 128, 4
TEMPLATE = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant: "

special = [("<unk>", TokenType.UNKNOWN), ("<s>", TokenType.CONTROL), ("</s>", TokenType.CONTROL)]
tokens = special + [(f"<0x{byte:02X}>", TokenType.BYTE) for byte in range(256)] + [("▁", TokenType.NORMAL)]
token_of = lambda char: len(special) + ord(char)

rng = np.random.default_rng(1)
weights = lambda *shape: rng.normal(0, 0.02, shape).astype(np.float32)
ones = np.ones(WIDTH, np.float32)

# Every token's first coordinate is large, so the output layer's first column acts as a bias. It rules out all but
# printable ASCII, since the server refuses output that is not UTF-8, and favours closing what is open.
embedding, output = weights(len(tokens), WIDTH), weights(len(tokens), WIDTH)
embedding[:, 0] = 10
output[:, 0] = -10
output[token_of("!") : token_of("~") + 1, 0] = 0
output[token_of("\\"), 0] = -10
output[[token_of('"'), token_of("]")], 0] = 0.3
output[2, 0] = 0

writer = GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(4096)
writer.add_embedding_length(WIDTH)
writer.add_block_count(1)
writer.add_feed_forward_length(HIDDEN)
writer.add_head_count(HEADS)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_tokenizer_model("llama")
writer.add_token_list([text for text, _ in tokens])
writer.add_token_types([kind for _, kind in tokens])
writer.add_token_scores([0.0] * len(tokens))
writer.add_chat_template(TEMPLATE)
for name, tensor in {
    "token_embd": embedding,
    "blk.0.attn_norm": ones,
    **{f"blk.0.attn_{part}": weights(WIDTH, WIDTH) for part in ("q", "k", "v", "output")},
    "blk.0.ffn_norm": ones,
    "blk.0.ffn_gate": weights(HIDDEN, WIDTH),
    "blk.0.ffn_up": weights(HIDDEN, WIDTH),
    "blk.0.ffn_down": weights(WIDTH, HIDDEN),
    "output_norm": ones,
    "output": output,
}.items():
    writer.add_tensor(f"{name}.weight", tensor)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
