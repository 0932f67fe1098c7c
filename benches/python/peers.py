"""Times PyTorch and Triton for the `speed` benchmark, which sends one request on each line.

prepare OPERATION SIZE...    answers with the libraries that have the operation
time LIBRARY COUNT           answers with the seconds for so many calls, up to their last result
"""

import os
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from importlib.util import find_spec

# Whatever a library prints must not be taken for an answer.
ANSWERS = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)


def serve(device: str, has_triton: bool) -> None:
    import torch

    import eager

    def prepare(name: str, sizes: list[int]) -> dict[str, Callable[[], object]]:
        if name not in eager.OPERATIONS:
            return {}
        function, inputs = eager.OPERATIONS[name](*sizes)
        calls: dict[str, Callable[[], object]] = {"torch": lambda: function(*inputs)}
        if has_triton:
            import in_triton

            if other := in_triton.OPERATIONS.get(name):
                found, expected = (each(*[x.clone() for x in inputs]) for each in (other, function))
                torch.testing.assert_close(found, expected, rtol=1e-2, atol=1e-2)
                calls["triton"] = lambda: other(*inputs)
        return calls

    def wait() -> None:
        if device == "cuda":
            torch.cuda.synchronize()

    calls: dict[str, Callable[[], object]] = {}
    for line in sys.stdin:
        verb, name, *numbers = line.split()
        if verb == "prepare":
            calls.clear()
            # A default device would slow down every call, so it holds only for making the data.
            try:
                with torch.device(device):
                    calls = prepare(name, [int(number) for number in numbers])
            except Exception:
                # One peer's failure must not cost the rest of the table.
                traceback.print_exc()
            wait()
            print(*calls, file=ANSWERS)
        else:
            call, start = calls[name], time.perf_counter()
            for _ in range(int(numbers[0])):
                call()
            wait()
            print(time.perf_counter() - start, file=ANSWERS)


def main() -> None:
    if not find_spec("torch"):
        print(f"{sys.executable} has no PyTorch; set PYTHON to one that has", file=ANSWERS)
        return
    import torch

    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu" and "--may-use-cpu" not in sys.argv:
        print(f"PyTorch {torch.__version__} finds no GPU", file=ANSWERS)
        return
    if device == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"
    warnings.filterwarnings("ignore", "Sparse")
    os.environ.setdefault("TRITON_DEFAULT_FP_FUSION", "1")
    has_triton = find_spec("triton") is not None
    triton = "with" if has_triton else "without"
    print(f"ready PyTorch {torch.__version__} on {device}, {triton} Triton", file=ANSWERS)
    with torch.inference_mode():
        serve(device, has_triton)


if __name__ == "__main__":
    main()
