from benchmarks.speed.prolific import PROLIFIC_USERS, make_prolific_users
from benchmarks.support.corpus import make_messages, write_messages


def test_each_user_gets_the_word_count_from_a_different_stretch(tmp_path):
    write_messages(tmp_path / "in.jsonl", make_messages(("ann", f"line {number}") for number in range(50)))
    messages = list(make_prolific_users(tmp_path / "in.jsonl", words_each=40))
    said = [tuple(m.content for m in messages if m.author == user) for user in PROLIFIC_USERS]
    assert {len(lines) for lines in said} == {20}
    assert len(set(said)) == len(PROLIFIC_USERS)
