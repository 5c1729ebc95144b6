"""GPUs as data, and what follows from it: bank conflicts and occupancy."""


def is_target_file(name: str) -> bool:
    """Whether a target is given by the path of its file, and not by a name."""
    return name.lower().endswith(".toml")
