import asyncio

from aes_offline import Essay
from aes_offline.errors import PackError
from aes_offline.tui.app import ReviewApp
from aes_offline.tui.class_list import ClassList


def shown(app):
    return "\n".join(str(app.query_one(name).content) for name in ("#verdict", "#text"))


def test_scores_are_listed_and_the_chosen_essay_is_shown_with_its_marks(tmp_path, essays, engine):
    odd = Essay("[bold]x\x1b[2J", "I like [red] cats becuase they are soft.", "b")
    app = ReviewApp(
        [Essay("ana", essays[2], "a"), odd, Essay("bad", source="c", error="Damaged.")],
        tmp_path,
        device="cpu",
    )

    async def drive():
        async with app.run_test(size=(80, 24)) as pilot:
            await app.workers.wait_for_complete()
            await pilot.pause()
            score, table = engine.assess(essays[2]).score, app.query_one(ClassList)
            assert [table.get_row_at(i)[1].plain.split()[0] for i in range(3)] == [
                str(score),
                "withheld",
                "failed",
            ]
            assert f"Machine's score: {score} of 6" in shown(app)
            assert "\u00abPosition: " in shown(app)
            assert "importent[\u2192important]" in shown(app)
            await pilot.press("c")
            assert "most important meal" in shown(app)
            await pilot.press("down")
            assert "[bold]x\ufffd[2J" in shown(app)
            assert "[red] cats" in shown(app)
            await pilot.press("down")
            assert "Damaged." in shown(app)

    asyncio.run(drive())


def test_a_missing_pack_ends_the_app_with_its_error(tmp_path):
    app = ReviewApp([Essay("a", "Text.")], tmp_path, models=tmp_path)
    app.run(headless=True)
    assert isinstance(app.failure, PackError)
