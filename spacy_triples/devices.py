"""Which device to use, and in which precision."""

import spacy
import torch
from thinc.compat import has_cupy

from ._compat import install_hint
from .errors import TriplesError

GPU_NEEDS_EXTRA = f"spaCy needs CuPy to use a GPU; {install_hint('gpu')}"


def has_unusable_gpu() -> bool:
    """Whether torch sees a GPU that spaCy cannot use."""
    return not has_cupy and torch.cuda.is_available()


def use_gpu(gpu_id: int) -> None:
    """Make spaCy use that GPU, or say why it cannot. A negative id means the CPU."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        reason = str(error) if has_cupy else GPU_NEEDS_EXTRA
        raise TriplesError(f"cannot use GPU {gpu_id}: {reason}") from None


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes bfloat16 in hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "cpu":
        features = torch.cpu.get_capabilities()
        return bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return False
