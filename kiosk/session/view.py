"""Builds the GM's view from the session's context."""

from kiosk.model.view import STAGES, Health, Notice, Question, View
from kiosk.session.context import Context
from kiosk.session.players import shown_to_players
from kiosk.session.summary import summary_sign
from kiosk.text import Text


def view_of(context: Context, revision: int, proposal: int, simulated: bool) -> View:
    situation, keyboard, fight, rig = context.situation, context.keyboard, context.open_fight, context.rig
    settings, panels, on_map = context.settings.current, context.panels, context.on_map.situation
    camera_works = any(each.device == "camera" and each.state in ("ok", "starting") for each in rig.health)
    unsaved = (Notice(Text("notice.unsaved"), "warning"),) if fight.store.unsaved else ()
    shown = context.shown = shown_to_players(situation, fight.players_track, keyboard, camera_works, context.shown)
    return View(
        revision=revision,
        stage=STAGES[fight.track.stage],
        rules=fight.fight.rules,
        track=fight.track,
        players_track=fight.players_track,
        prompt=shown.prompt,
        marks=situation.marks,
        players_marks=shown.marks,
        proposal=proposal,
        count=shown.count,
        selected=shown.selected,
        typed=keyboard.typed,
        asking=keyboard.asking,
        questions=tuple(
            Question(each.id, each.text, tuple(option.text for option in each.options), 0, each.mark, each.secret)
            for each in context.questions
        ),
        menu=keyboard.menu(on_map),
        notices=unsaved + context.notices.current(context.clock()),
        health=(*rig.health, Health("disk", "failing" if unsaved else "ok")),
        mental=situation.scene.round.edits.mental,
        zones=situation.scene.zones,
        camera_size=fight.table.size,
        corners=rig.corners,
        turn_started=shown.turn_started if shown.track.acting else None,
        can_undo=fight.can_undo,
        can_redo=fight.can_redo,
        lift=settings.play.lift,
        language=settings.display.language,
        display=settings.display,
        calm=settings.display.between_fights if fight.track.finished else None,
        map=context.shown_map.view(fight.fight.map, keyboard.opened),
        track_hidden=fight.fight.veiled,
        show_help=panels.help,
        show_crib=panels.crib,
        blackout=panels.blackout,
        sign=rig.pairing_sign if panels.qr else panels.sign or summary_sign(context),
        qr=rig.pairing_url if panels.qr else None,
        phone_access=rig.phone_access,
        simulated=simulated,
    )
