"""Which device to use, and in which precision."""

from contextlib import AbstractContextManager, nullcontext

import spacy
import torch
from thinc.api import Model, use_ops
from thinc.compat import has_cupy, has_cupy_gpu

from ._compat import install_hint
from .errors import TriplesError

GPU_NEEDS_EXTRA = f"spaCy needs CuPy to use a GPU; {install_hint('gpu')}"


def has_unusable_gpu() -> bool:
    """Whether torch sees a GPU that spaCy cannot use."""
    return not has_cupy_gpu and torch.cuda.is_available()


def use_gpu(gpu_id: int) -> None:
    """Make spaCy use that GPU, or say why it cannot. A negative id means the CPU."""
    if gpu_id < 0:
        return
    if has_cupy_gpu and not torch.cuda.is_available():
        raise TriplesError(f"cannot use GPU {gpu_id}: install a build of torch that has CUDA")
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        reason = str(error) if has_cupy else GPU_NEEDS_EXTRA
        raise TriplesError(f"cannot use GPU {gpu_id}: {reason}") from None


def using_device_of(model: Model) -> AbstractContextManager[None]:
    """Make a model's GPU current: a new thread starts on the CPU, and thinc allocates by that."""
    return use_ops("cupy") if model.ops.name == "cupy" else nullcontext()


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes bfloat16 in hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "cpu":
        features = torch.cpu.get_capabilities()
        return bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return False
