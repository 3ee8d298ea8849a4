"""Plays whole games in Chromium, with the faults that phones have."""

import argparse
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import absent_friends
import at_the_table
import clubs
import coaching
import every_week
import gestures
import homes
import installed
import languages
import no_server
import platforms
import show
import soak
import stored
import unreliable
from evening import Evening, an_evening

Scenario = Callable[[Evening], None]

# Those that mostly wait come first, so that the others run meanwhile.
ON_LOOPBACK: list[Scenario] = [
    unreliable.a_minute_in_the_background,
    no_server.three_tabs_and_a_terminal_need_only_files_and_relays,
    no_server.the_page_and_the_terminal_say_when_no_relay_answers,
    no_server.a_club_plays_through_a_relay,
    soak.six_phones_play_an_evening,
    platforms.another_tables_link_asks_before_it_stops_a_game,
    platforms.the_clock_and_the_reveal_outlast_a_nap_and_a_reload,
    unreliable.full_storage_sends_nothing,
    at_the_table.the_game_outlives_the_opener,
    absent_friends.a_tab_pauses_and_decides_about_a_late_player,
    absent_friends.with_no_clock_a_tab_goes_on_without_whoever_is_gone,
    absent_friends.a_tab_witnesses_a_walk_out,
    absent_friends.house_rules_are_played_and_a_match_is_scored,
    at_the_table.a_bid_takes_three_taps_and_liar_no_slip,
    at_the_table.a_turn_that_comes_during_a_slow_drawing_takes_the_focus,
    at_the_table.bots_need_no_network_and_logs_are_replayed,
    at_the_table.only_a_captain_fetches_the_endgames,
    at_the_table.every_rule_set_is_played,
    at_the_table.the_guided_round_is_finished,
    clubs.a_phone_joins_a_terminals_club_and_a_wrong_claim_goes_nowhere,
    clubs.phones_alone_found_and_run_a_club,
    coaching.a_game_is_reviewed_as_a_terminal_would,
    coaching.close_calls_get_a_terminals_figures_or_none,
    coaching.the_three_lessons_follow_one_another,
    every_week.names_and_terms_change_in_a_lobby,
    every_week.a_known_name_on_a_new_key_is_warned_of,
    every_week.a_lobby_outlasts_a_reload_of_its_opener,
    every_week.a_saved_table_opens_again_under_its_link,
    every_week.a_latecomer_watches_and_plays_the_rematch,
    every_week.a_tab_with_no_storage_watches_to_the_end,
    every_week.a_dropped_tab_watches_to_the_end,
    gestures.what_is_typed_is_played,
    gestures.chat_that_a_game_interrupts_is_no_bid,
    gestures.chat_and_whole_names_are_in_sight,
    gestures.back_and_double_taps_cost_nothing,
    gestures.nothing_saved_is_replaced_in_silence,
    gestures.a_translated_page_with_large_text_shows_the_bid,
    installed.the_page_starts_offline_and_upgrades_between_games,
    installed.a_link_that_fails_brings_new_relays_and_a_new_version_at_once,
    installed.a_page_that_lacks_a_file_says_so_and_tries_again,
    platforms.an_older_iphone_stays_awake_shows_its_turn_and_replays,
    platforms.a_lost_database_comes_back_with_try_again,
    show.the_reveal_is_heard_felt_and_seen_unless_motion_is_reduced,
    show.a_guest_reads_little_and_friends_are_seen_and_heard,
    show.whoever_is_out_calls_the_bids,
    show.the_rooms_screen_shows_the_way_in_and_never_a_cup,
    languages.each_player_has_their_own_language_and_fetches_no_other,
    languages.nothing_is_clipped_or_untranslated_in_a_long_language,
    stored.frozen_storage_keeps_a_game_against_bots_the_history_and_a_table,
    stored.frozen_storage_keeps_a_seat_at_a_table,
    unreliable.a_reload_keeps_the_seat,
    unreliable.a_killed_browser_keeps_the_seat,
    unreliable.a_second_tab_takes_the_seat,
    unreliable.a_tab_that_missed_the_news_cannot_sign,
    unreliable.refused_storage_seats_nobody,
    unreliable.evicted_storage_signs_no_more,
]
# These need an address that browsers do not trust, routers, a firewall, or a change of address.
ON_A_LAN: list[Scenario] = [
    no_server.eight_homes_keep_within_the_limit_of_one_relay,
    no_server.a_silent_relay_puts_nobody_out_and_a_silent_player_is_put_out,
    homes.two_homes_talk_directly_and_outlive_their_relay,
    homes.the_doctor_says_whether_a_direct_path_is_likely,
    homes.five_unlike_homes_play_through_bad_relays,
    at_the_table.terminals_and_tabs_share_a_table,
    at_the_table.tabs_open_a_table_over_tls_and_play_again,
    at_the_table.an_exported_copy_plays_through_a_relay,
    unreliable.a_change_of_network,
]


def passes(scenario: Scenario) -> bool:
    start, failure = time.monotonic(), ""
    try:
        with an_evening(on_lan=scenario in ON_A_LAN) as evening:
            scenario(evening)
    except Exception:  # noqa: BLE001 - one failure must not hide the others
        failure = f"\n{traceback.format_exc()}"
    took = f"({time.monotonic() - start:.0f} s)"
    print(f"{'FAIL' if failure else 'ok  '} {scenario.__name__} {took} {failure}", flush=True)
    return not failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="play only scenarios whose names contain one")
    parser.add_argument("--jobs", type=int, default=3, help="scenarios at once")
    options = parser.parse_args()
    names = options.names or [""]
    chosen = [s for s in ON_LOOPBACK + ON_A_LAN if any(name in s.__name__ for name in names)]
    if not chosen:
        parser.error("no scenario has such a name")
    skipped = [scenario for scenario in chosen if scenario in ON_A_LAN and os.geteuid() != 0]
    for scenario in skipped:
        print("skip", scenario.__name__, "(its network namespaces need root)")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(passes, [s for s in chosen if s not in skipped]))
    print(f"{sum(results)} of {len(chosen)} passed, and {len(skipped)} were skipped")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
