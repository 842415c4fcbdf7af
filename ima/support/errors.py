"""Making the models' own errors `InputError`s."""

from deduction.errors import InputError


def adopt_model_errors() -> None:
    """The modelling files travel alone inside checkpoints, so each copy has an error class that cannot name ours."""
    for error in ValueError.__subclasses__():
        if error.__name__ == "ModelInputError":
            error.__bases__ = (InputError,)
