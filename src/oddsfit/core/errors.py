"""What oddsfit raises and warns."""


class InputError(ValueError):
    """Input that cannot be used. The message says what is wrong, where, and what to do."""


class SeparationWarning(UserWarning):
    """Some columns predict the outcome perfectly, so no finite maximum-likelihood fit exists."""
