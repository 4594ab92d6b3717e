import torch

from explicans.text.errors import InputError, quoted


def choose_device(name: str | None = None) -> torch.device:
    """The device of that name; for None or "auto", an accelerator if there is one and else the CPU."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name in (None, "auto"):
        return accelerator or torch.device("cpu")
    try:
        device = torch.device(str(name).lower())
    except RuntimeError:
        choices = "auto, cpu, cuda, cuda:N or mps"
        raise InputError(f"the device {quoted(name)} is unknown; use {choices}") from None
    present = accelerator and accelerator.type == device.type
    if device.type != "cpu" and not (present and (device.index or 0) < torch.accelerator.device_count()):
        raise InputError(f"this machine has no device {quoted(name)}; use auto or cpu")
    return device


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    allowed = device.type == "cpu" and torch.backends.cpu.get_cpu_capability() == "AVX512"
    return allowed and any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"CPU, {torch.get_num_threads()} threads" if device.type == "cpu" else device.type
