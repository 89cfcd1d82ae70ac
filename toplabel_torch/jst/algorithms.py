"""The inference algorithms, by name."""

from collections.abc import Callable

from toplabel_torch.errors import SettingsError
from toplabel_torch.jst.fit_loop import Fitter
from toplabel_torch.jst.gibbs import Chain


def fitter_class(inference: str) -> Callable[..., Fitter]:
    """Each takes (documents, priors, backend, seed), and the keyword `group`."""
    if inference == "gibbs":
        return Chain
    if inference != "variational":
        raise SettingsError(f"Unknown inference {inference!r}. Choose gibbs or variational.")
    from toplabel_torch.jst.variational import Variational  # Pyro is optional.

    return Variational
