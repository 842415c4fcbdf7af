"""Filling in the templates of templates/."""

import re
from pathlib import Path
from typing import Any

from ima.cards.hub_metadata import conform
from ima.support.markdown import bullets, code, code_block, escaped, table

TEMPLATES = Path(__file__).with_name("templates")


def render(card_class: Any, metadata: Any, *templates: str, **variables: Any) -> Any:
    source = "".join((TEMPLATES / f"{name}.md").read_text(encoding="utf-8") for name in templates)
    helpers = {helper.__name__: helper for helper in (bullets, code, code_block, escaped, table)}
    card = card_class.from_template(metadata, template_str=source, number="{:,}".format, **helpers, **variables)
    card.text = re.sub(r"\n{3,}", "\n\n", card.text).rstrip() + "\n"  # the gaps that the template's tags leave
    conform(card)
    return card
