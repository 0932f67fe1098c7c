"""Prints what `transformers` makes of five prompts, as a line of JSON for each.

    reference.py MODEL STRIDE

The logits are those of the first and the last step, for every STRIDE-th token. distilgpt2.jsonl
was made with a stride of 5000.
"""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

PROMPTS = [
    "Hello",
    "Once upon a time, in a village by the sea,",
    "The scientists were surprised to find that",
    "Café naïve 🦀 東京は日本の",
    " ".join(f"On day {day} the ship sailed {day * 37 % 101} miles." for day in range(1, 31)),
]
STEPS = 50


def main(name: str, stride: int) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    # With no token to end the text, there are always as many steps.
    model.generation_config.eos_token_id = None
    for prompt in PROMPTS:
        inputs = tokenizer(prompt, return_tensors="pt")
        output = model.generate(
            **inputs,
            max_new_tokens=STEPS,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        first, last = (
            [round(logit, 5) for logit in output.logits[step][0, ::stride].tolist()]
            for step in (0, -1)
        )
        tokens = output.sequences[0, -STEPS:].tolist()
        case = dict(prompt=prompt, tokens=tokens, stride=stride, first=first, last=last)
        print(json.dumps(case))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
