"""Lets pip build the wheel. Everything comes from conda-forge, so it needs no root."""

import os
import shutil
import subprocess


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: object = None,
) -> str:
    environment = os.environ | {"TAILWAVE_SETUP": "conda"}
    environment.pop("PYTHONPATH", None)  # pip's own, which would hide conda's modules.
    paths = subprocess.check_output(["scripts/package"], env=environment, text=True)
    return os.path.basename(shutil.copy(paths.splitlines()[-1], wheel_directory))
