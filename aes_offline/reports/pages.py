"""Renders the self-contained HTML pages. Everything put into one is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from aes_offline.reports.safe import for_terminal


def render(template: str, **values: object) -> str:
    return for_terminal(_templates().get_template(template).render(values))


@cache
def _templates() -> Environment:
    loader = PackageLoader(__package__)
    return Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
