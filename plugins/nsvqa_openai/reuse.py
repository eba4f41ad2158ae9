"""Deciding which stored replies are those of the model that is being asked."""

from collections.abc import Callable
from typing import NamedTuple

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.toolkit.files import log
from nsvqa_openai.model_identity import UNLISTED, name_fixes_weights
from nsvqa_openai.server import ListingUnavailable, Server, ServerOffline
from nsvqa_openai.settings import Settings
from nsvqa_openai.store import Origin, Store


class ReusePlan(NamedTuple):
    """Which stored replies count as the current model's, and where its new replies are stored."""

    current: Origin
    """New replies are stored under this origin."""
    reusable: tuple[Origin, ...]
    """Stored replies are looked for under these, in order. One that is found is kept under `current` too."""
    is_checked: bool = True
    """False if the server did not say which model it has, so that the stored replies may be another's."""
    may_ask: bool = True
    """False if a new reply could be another model's than the stored ones, because the server was off at first."""


class ReusePolicy:
    """Applies the option `reuse` (checked, unchecked or never) to what the server says of its model."""

    def __init__(self, settings: Settings, server: Server, store: Store) -> None:
        self._settings, self._server, self._store = settings, server, store
        self._plans: dict[str, ReusePlan] = {}

    def plan(self, describe_by_asking: Callable[[], str]) -> ReusePlan:
        """Ask the server which model it has now, and return which replies count as that model's.

        Where it lists none, `describe_by_asking` puts a question, and returns what the completion says of the model.
        """
        try:
            listing = self._server.describe_model()
        except ListingUnavailable as error:
            return self._plan_without_listing(error)
        try:
            listing = listing or describe_by_asking()
        except NsvqaError as error:
            if self._settings.reuse == "never" or not self._store.origins():
                raise
            return self._plan_without_listing(error)
        return self._plan_for(listing)._replace(is_checked=listing != UNLISTED)

    def _plan_for(self, listing: str) -> ReusePlan:
        if listing not in self._plans:  # With reuse=never, a new generation is started only once.
            self._plans[listing] = self._new_plan(listing)
        return self._plans[listing]

    def _new_plan(self, listing: str) -> ReusePlan:
        """Return the plan for the model that `listing` describes."""
        settings = self._settings
        stored = {origin.listing: origin for origin in self._store.origins()}
        current = stored.get(listing, Origin(listing))
        if settings.reuse == "never":
            current = Origin(listing, current.generation + 1)
        unlisted = stored.get(UNLISTED)
        if not unlisted or listing == UNLISTED or current.generation:
            return ReusePlan(current, (current,))
        # Replies without a listing are this model's if its name fixes the weights, and no other has had that name.
        is_the_only_one = stored.keys() <= {UNLISTED, listing} and name_fixes_weights(listing, settings.model)
        if settings.reuse == "unchecked" or is_the_only_one:
            return ReusePlan(current, (current, unlisted))
        if listing not in stored:
            log.warning(
                "Earlier replies from %s have no record of which model gave them, so they are not used. "
                "If it was the model that is served now, add reuse=unchecked.",
                settings.url,
            )
        return ReusePlan(current, (current,))

    def _plan_without_listing(self, error: NsvqaError) -> ReusePlan:
        """Fall back on the model that replied last, if the server is off and no other is known under its name."""
        reuse = self._settings.reuse
        stored = [origin.listing for origin in self._store.origins()]
        if reuse == "never" or not stored:
            return self._plan_for(UNLISTED)  # Nothing will be reused, and the first question finds any fault.
        listings = [listing for listing in stored if listing != UNLISTED] or [UNLISTED]
        if reuse == "checked" and not (isinstance(error, ServerOffline) and len(listings) == 1):
            raise NsvqaError(
                f"{error}\nTo use the stored replies of the last model there without checking, add reuse=unchecked."
            )
        may_ask = reuse == "unchecked" or listings == [UNLISTED]
        return self._plan_for(listings[-1])._replace(is_checked=False, may_ask=may_ask)
