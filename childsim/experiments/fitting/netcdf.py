"""Posteriors as netCDF files, which every release of ArviZ opens."""

import re
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from childsim.errors import InputError
from childsim.experiments.fitting.estimates import column
from childsim.files import new_folder


def save(posteriors: Mapping[str, Mapping[str, np.ndarray]], folder: Path) -> None:
    """A file for each learner that has a setting with a prior."""
    with new_folder(folder) as draft:
        for number, (learner, draws) in enumerate(posteriors.items(), start=1):
            name = re.sub(r"[^\w+-]", "-", learner)[:100]
            if (draft / f"{name}.nc").exists():
                name += f"-{number}"
            if draws:
                (draft / f"{name}.nc").write_bytes(_netcdf(draws))


def in_arviz(draws: Mapping[str, np.ndarray]) -> Any:
    try:
        import arviz
    except ImportError:
        raise InputError("this needs ArviZ: pip install 'childsim[arviz]'") from None
    if not draws:
        raise InputError("this learner has no setting with a prior, and so no posterior")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "posterior.nc").write_bytes(_netcdf(draws))
        found = arviz.from_netcdf(path)
        found.posterior.load()
        found.posterior.close()
        return found


def _netcdf(draws: Mapping[str, np.ndarray]) -> bytes:
    """In memory, since HDF5 can crash where a disk is full."""
    import h5netcdf
    import h5py

    with h5netcdf.File(data := BytesIO(), "w") as file:
        group = file.create_group("posterior")
        shape = dict(zip(("chain", "draw"), next(iter(draws.values())).shape, strict=True))
        group.dimensions = shape
        for name, size in shape.items():
            group.create_variable(name, (name,), data=np.arange(size))
        for name, values in draws.items():
            words = values.dtype.kind == "U"
            kind, own = (h5py.string_dtype(), values.astype(object)) if words else (float, values)
            name = column(name).replace("/", "-")
            group.create_variable(name, tuple(shape), kind, data=own)
    return data.getvalue()
