from bot.client.posts import Composer, may_remove
from bot.commands.reply import Reply
from bot.records import Person


async def test_the_remove_button_fits_the_asker_and_22_subjects():
    asker, *others = range(1 << 62, (1 << 62) + 40)
    reply = Reply("quotes", remixed=True, subjects=tuple(Person("someone", one) for one in others))
    (post,) = await Composer().posts(reply, asker, "")
    custom_id = post.buttons[0].custom_id
    assert len(custom_id) <= 100
    assert [one for one in (asker, *others) if may_remove(custom_id, one)] == [asker, *others[:22]]
