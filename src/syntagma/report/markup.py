"""Filling in the templates of HTML and SVG. Every value is escaped, whatever it holds."""

from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from syntagma.report.colours import colour
from syntagma.report.text import harmless, shown


def render(template: str, **values: Any) -> str:
    """Fill in a file of ``templates/``."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finished,
    )
    environment.globals |= {"asset": _asset, "colour": colour, "zip": zip}
    environment.filters |= {
        "shown": shown,
        "number": "{:,}".format,
        "percent": _percent,
    }
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text("utf-8"))


def _percent(share: float, digits: int = 0) -> str:
    return f"{share:.{digits}%}"


def _finished(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    return harmless(value) if isinstance(value, str) and not isinstance(value, Markup) else value
