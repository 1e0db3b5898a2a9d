import pytest

from tests.importers.samples import at, said


@pytest.mark.parametrize(
    ("day", "time"), [("2024/03/14(木)", "20:05"), ("Thu, 03/14/2024", "8:05 PM"), ("2024.03.14 Thursday", "下午08:05")]
)
def test_days_times_and_quoted_lines(read, day, time):
    lines = ['Ann Lee\t"one\n\n""two"""', "Bob\t[スタンプ]", "\tBob left the group.", "Bob\t☎ Call time 0:12"]
    messages = read(f"[LINE] Pond\n\n{day}\n" + "".join(f"{time}\t{line}\n" for line in lines))
    assert said(messages) == [("Ann Lee", 'one\n\n"two"')]
    assert messages[0].sent_at == at(2024, 3, 14, 20, 5)
