"""Load the critic once for the whole process, or say why there is none. Nothing here downloads."""

import asyncio
import threading
from dataclasses import dataclass
from pathlib import Path

from bot.critic.critic import Critic, TimeBudget
from bot.critic.folder import MODEL_FOLDER, MODEL_NAME
from bot.critic.requirements import CriticUnavailable, require_libraries, require_memory
from bot.critic.verdict import JoinedText

LIBRARIES = ("onnxruntime", "tiktoken")
MEMORY_MB = 400  # The model's 250, and room for the bot beside it.

_SOUND, _SCRAMBLED = (
    JoinedText("I think that we should go home now."),
    JoinedText("go that now I home should think we."),
)
_TRIAL_SECONDS = 600  # A busy machine must not be taken for a damaged model.


@dataclass(frozen=True, slots=True)
class CriticStatus:
    """The process's critic, if it has one, and a phrase that says so or why not. The phrase holds no path."""

    critic: Critic | None
    description: str


_statuses: dict[Path, CriticStatus] = {}
_loading = threading.Lock()


async def get_critic(critic_dir: Path | None) -> CriticStatus:
    """Return the critic that is installed in a folder. None stands for the setting "off".

    The first call loads it on another thread. Its outcome holds for the life of the process, so that a `seed:` keeps
    giving the same reply.
    """
    if critic_dir is None:
        return CriticStatus(None, "off in the settings")
    return _statuses.get(critic_dir) or await asyncio.to_thread(_load_once, critic_dir)


def _load_once(critic_dir: Path) -> CriticStatus:
    with _loading:
        if critic_dir not in _statuses:
            try:
                status = CriticStatus(load_checked(critic_dir / MODEL_FOLDER), f"on, with {MODEL_NAME}")
            except CriticUnavailable as cause:
                status = CriticStatus(None, f"off, as {cause}")
            _statuses[critic_dir] = status
        return _statuses[critic_dir]


def load_checked(folder: Path) -> Critic:
    """Load a prepared model, and check that it prefers a sentence to the same words scrambled."""
    try:
        folder.stat()
    except FileNotFoundError:
        raise CriticUnavailable("no model is installed; run `ramblebot critic install`") from None
    except OSError as error:
        raise CriticUnavailable(f"critic_dir cannot be read ({error.strerror})") from None
    require_libraries(LIBRARIES)
    require_memory(MEMORY_MB)
    try:
        critic = Critic.load(folder)
        verdicts = critic.score([_SOUND, _SCRAMBLED], TimeBudget(_TRIAL_SECONDS))
    except Exception as error:  # ONNX Runtime's errors have no narrower base class.
        raise CriticUnavailable(
            f"the model does not load ({type(error).__name__}); run `ramblebot critic install`"
        ) from error
    if not (verdicts and verdicts[0].soundness > 0 > verdicts[1].soundness):
        raise CriticUnavailable("the model is damaged; run `ramblebot critic install`")
    return critic
