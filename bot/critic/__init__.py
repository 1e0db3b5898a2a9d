"""The critic: a small pretrained language model that says whether a text is sound, funny or an answer.

It writes nothing, learns nothing and keeps no text. Importing this package does not import the optional libraries
that run the model.
"""

from bot.critic.critic import Critic, TimeBudget
from bot.critic.loading import CriticStatus, get_critic
from bot.critic.verdict import JoinedText, Verdict

__all__ = ["Critic", "CriticStatus", "JoinedText", "TimeBudget", "Verdict", "get_critic"]
