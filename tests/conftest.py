import os

import torch

# Triton reads this when a kernel is defined, so it must be set before any test imports one.
if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"
