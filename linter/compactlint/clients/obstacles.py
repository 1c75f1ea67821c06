"""Options that a client drops or refuses, with the fix where there is one."""

from compactlint.base.intents import Remedy, RenameKey
from compactlint.model.fields import Field
from compactlint.model.request import Obstacle


def dropped(option: Field, message: str, advice: str, remedy: Remedy | None = None) -> list[Obstacle]:
    """An obstacle at an option's key, if the option is given."""
    return [Obstacle(option.key, message, advice, remedy)] if option.is_set and option.key else []


def misspelt(holder: Field, written: str, wanted: str, message: str) -> list[Obstacle]:
    """An option under a key that the client does not read. Renaming it is safe, unless the right key is there too."""
    option = holder.get(written)
    if holder.get(wanted).key:
        return dropped(option, message, f"Remove it, and keep `{wanted}`.")
    rename = Remedy(f"Rename to `{wanted}`", (RenameKey(option.key, wanted),), is_safe=True) if option.key else None
    return dropped(option, message, f"Spell it `{wanted}`.", rename)
