"""The critic: a small pretrained language model that says how likely each token of a text is.

It writes nothing, learns nothing and keeps no text. Importing this package does not import the optional libraries
that run the model.
"""

from bot.critic.critic import Critic, TimeBudget
from bot.critic.loading import CriticStatus, get_critic
from bot.critic.scores import TokenScores

__all__ = ["Critic", "CriticStatus", "TimeBudget", "TokenScores", "get_critic"]
