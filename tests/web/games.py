"""Plays whole games in Chromium, at a LAN address, with the faults that phones have."""

import argparse
import signal
import sys
import time
import traceback
from collections.abc import Callable

import absent_friends
import at_the_table
import clubs
import coaching
import every_week
import unreliable
from evening import Evening, an_evening

Scenario = Callable[[Evening], None]

SHORT: list[Scenario] = [
    at_the_table.terminals_and_tabs_share_a_table,
    at_the_table.a_bid_takes_three_taps_and_liar_no_slip,
    at_the_table.tabs_open_a_table_over_tls_and_play_again,
    at_the_table.bots_need_no_network_and_logs_are_replayed,
    clubs.a_phone_joins_a_club_and_ties_a_second_key,
    coaching.a_game_is_reviewed_as_a_terminal_would,
    unreliable.a_reload_keeps_the_seat,
    unreliable.a_killed_browser_keeps_the_seat,
    unreliable.a_tab_that_missed_the_news_cannot_sign,
    unreliable.evicted_storage_signs_no_more,
]
LONG: list[Scenario] = [
    absent_friends.a_tab_pauses_and_decides_about_a_late_player,
    absent_friends.a_tab_witnesses_a_walk_out,
    absent_friends.house_rules_are_played_and_a_match_is_scored,
    at_the_table.an_exported_copy_plays_through_a_relay,
    at_the_table.the_game_outlives_the_opener,
    at_the_table.only_a_captain_fetches_the_endgames,
    at_the_table.every_rule_set_is_played,
    at_the_table.the_guided_round_is_finished,
    coaching.the_three_lessons_follow_one_another,
    every_week.names_and_terms_change_in_a_lobby,
    every_week.a_lobby_outlasts_a_reload_of_its_opener,
    every_week.a_saved_table_opens_again_under_its_link,
    every_week.a_latecomer_watches_and_plays_the_rematch,
    every_week.a_tab_with_no_storage_watches_to_the_end,
    every_week.a_dropped_tab_watches_to_the_end,
    unreliable.a_minute_in_the_background,
    unreliable.a_change_of_network,
    unreliable.a_second_tab_takes_the_seat,
    unreliable.refused_storage_seats_nobody,
    unreliable.full_storage_sends_nothing,
]


def passes(scenario: Scenario) -> bool:
    start, failure = time.monotonic(), ""
    try:
        with an_evening() as evening:
            scenario(evening)
    except Exception:  # noqa: BLE001 - one failure must not hide the others
        failure = f"\n{traceback.format_exc()}"
    took = f"({time.monotonic() - start:.0f} s)"
    print("FAIL" if failure else "ok  ", scenario.__name__, took, failure, flush=True)
    return not failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="play only scenarios whose names contain one")
    parser.add_argument("--short", action="store_true", help="leave out the slower ones")
    options = parser.parse_args()
    offered = SHORT if options.short else SHORT + LONG
    chosen = [s for s in offered if any(name in s.__name__ for name in options.names or [""])]
    if not chosen:
        parser.error("no scenario has such a name")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    passed = sum(map(passes, chosen))
    print(f"{passed} of {len(chosen)} passed")
    return 0 if passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
