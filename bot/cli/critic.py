"""`ramblebot critic`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigFile, settings
from bot.errors import RamblebotError

critic = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Set up the language model that picks the soundest remix."
)


@critic.command()
def install(
    context: typer.Context,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER", help="Take model.safetensors and tokenizer.json from here."),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Download DistilRoBERTa from Hugging Face, and prepare it in critic_dir."""
    from bot.critic.install import install_model
    from bot.critic.requirements import CriticUnavailable

    critic_dir = settings(context, config).critic_folder
    try:
        if critic_dir is None:
            raise CriticUnavailable('the setting `critic` is "off"; change it to "auto"')
        install_model(critic_dir, source, typer.echo)
    except CriticUnavailable as cause:
        raise RamblebotError(f"The critic was not installed, and ramblebot works without it: {cause}.") from None
    typer.echo(f"The critic is installed in {critic_dir}. A bot uses it from its next start.")
