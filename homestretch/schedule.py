"""The work that falls due. Only a server loads this."""

from background import scheduler
from betting.services import pricing
from chat.services import delivery
from clubs.services import accounts
from homestretch.middleware import receipts
from homestretch.services import attempts, deleting, reminders
from live.services import clock, forecasts, guests, rooms
from races.services import automatic_cards


def register() -> None:
    scheduler.always(forecasts.work_through_queue)
    scheduler.every(0.25, clock.play_due_games)
    scheduler.every(0.25, delivery.dispatch)
    scheduler.every(0.5, pricing.price_due_races)
    scheduler.every(0.5, automatic_cards.run_due_cards)
    scheduler.every(2, deleting.delete_closed_clubs)
    scheduler.every(5, reminders.queue_due)
    scheduler.every(60, rooms.let_codes_lapse)
    scheduler.every(600, receipts.forget_old)
    scheduler.every(3600, attempts.forget_expired)
    scheduler.every(3600, delivery.prune)
    scheduler.every(3600, guests.forget_past_hours)
    scheduler.every(3600, accounts.forget_old_sessions)
