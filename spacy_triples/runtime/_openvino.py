"""The only import of OpenVINO and NNCF. Both report their use unless told not to beforehand."""

import logging
import os
from types import ModuleType


def import_openvino() -> ModuleType:
    """OpenVINO, with its telemetry off."""
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    import openvino

    return openvino


def import_nncf() -> ModuleType:
    """NNCF, with its telemetry off and its log quiet."""
    import_openvino()
    os.environ["NNCF_CI"] = "1"
    # It asks torch for CUDA's compiler, which complains on a machine without a GPU.
    logging.getLogger("torch.utils.cpp_extension").setLevel(logging.ERROR)
    import nncf

    # Not nncf.set_log_level, which also silences every handler that others have attached.
    logging.getLogger("nncf").setLevel(logging.ERROR)
    return nncf
