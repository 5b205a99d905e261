class InputError(ValueError):
    """Something that the user can mend. The message names the cause and the remedy."""
