from kiosk.display.layout import Advice
from kiosk.model.intents import SetSetting
from kiosk.runtime.advice import LaneAdviser
from kiosk.text import plain


def test_a_move_is_offered_until_it_is_declined():
    adviser, advice = LaneAdviser(print), Advice(plain("Move it"), "top")
    (question,) = adviser.questions(advice)
    move, decline = question.options
    assert move.take() == SetSetting("display", "lane", "top") and adviser.questions(advice) == (question,)
    assert adviser.questions(None) == ()
    decline.take()
    assert adviser.questions(advice) == ()


def test_advice_to_lay_paper_is_given_once():
    warnings = []
    adviser, advice = LaneAdviser(warnings.append), Advice(plain("Lay paper"), None)
    assert [adviser.questions(advice) for _ in range(2)] == [(), ()] and warnings == [advice.text]
