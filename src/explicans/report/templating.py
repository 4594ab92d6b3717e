"""The templates of the reports. Whatever is put into one is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template


def template(name: str, **shared: object) -> Template:
    """`shared` is also seen by the templates that this one imports."""
    loader = PackageLoader("explicans.report")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= shared
    return environment.get_template(name)
