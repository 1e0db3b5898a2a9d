import numpy as np

from bot.remix.compose import make_remix
from bot.remix.spec import RemixSpec


async def test_a_topic_may_be_any_of_its_aliases(demo):
    await demo.add("I think <@42> is on the roof of the shed again", "we saw zelda in the middle of the garden")
    spec = RemixSpec(topic="zelda", aliases=("<@42>", "nowhere said"), name_of=lambda mention: "@Zed")

    def write(view):
        return [make_remix(view, spec, np.random.default_rng(seed)).text for seed in range(20)]

    replies = await demo.archive.with_view(lambda settings: lambda channel: True, None, write)
    assert {("zelda" in reply, "@Zed" in reply) for reply in replies} - {(True, True)} == {(True, False), (False, True)}
