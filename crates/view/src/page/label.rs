//! The page's headings, fields and buttons, apart from those of an [`Offer`](crate::Offer).

#![expect(missing_docs, reason = "each is its own description")]

labels! {
    game = t!("Liar's Dice");
    your_turn_title = t!("Your turn · Liar's Dice");
    home = t!("Start screen");
    back = t!("Back");
    close = t!("Close");
    cancel = t!("Cancel");
    menu = t!("Menu");
    resume = t!("Resume");
    previous = t!("Previous");
    next = t!("Next");
    play = t!("Play");
    open = t!("Open the table");
    invite_field = t!("Link or invite");
    invite_hint = t!("Paste what your friend sent you, or type the words of the code.");
    join = t!("Join");
    table_away = t!("Nobody is at this table now. If your friend has just sent its link, it \
                              opens when they are back on its page. If not, ask for a new link.");
    terms = t!("The terms");
    name_field = t!("Your name");
    who_are_you = t!("Tell the table who you are");
    inside_an_app = t!("This app's browser keeps your seat to itself. To come back from \
                                 anywhere, open the link in your usual browser before you sit down.");
    watch = t!("Just watch");
    take_seat = t!("Take a seat");
    empty_seat = t!("Empty seat");
    invitation = t!("Invite your friends");
    qr_code = t!("QR code of the link");
    for_a_terminal = t!("For a terminal");
    copied = t!("Copied.");
    not_copied = t!("This browser did not copy it. Select the link, and copy it yourself.");
    table = t!("The table");
    your_move = t!("Your move");
    face = t!("Face");
    quantity = t!("How many");
    hand = t!("Hand");
    show_cup = t!("Show cup");
    talk = t!("Table talk");
    chat_field = t!("Say something");
    send = t!("Send");
    bids = t!("This round's bids");
    proof = t!("Why nobody could have cheated");
    fair = t!("a mark" | "Fair");
    arithmetic = t!("The arithmetic");
    all_terms = t!("All the terms");
    share = t!("Share a picture");
    room_screen = t!("Show on a TV");
    scan = t!("Scan to play");
    how_to_play = t!("How to play");
    players = t!("Players");
    keys = t!("Keys");
    arrows = t!("change the number, or the face");
    language = t!("Language");
    model_made = t!("Translated by a model");
    sound = t!("Sound and buzz");
    save_log = t!("Save the log");
    leave_question = t!("Leave the table?");
    stay = t!("Stay");
    leave = t!("Leave");
    replay = t!("Replay");
    coach = t!("Coach");
    go_on = t!("Go on");
    finish = t!("Finish");
    next_lesson = t!("Next lesson");
    whose_moves = t!("Whose moves");
    no_games = t!("No game has been played in this browser, at this address.");
    choose_log = t!("Verify a log");
    drop_hint = t!("Choose a log, or drop it on this page. It stays on your device.");
    verifying = t!("Checking every signature…");
    try_again = t!("Try again");
    play_here = t!("Play here");
    give_up = t!("Give up the seat");
    unsaved = t!("This browser lets the page store nothing, so a reload will end this game.");
    saved_tables = t!("Saved tables");
    table_field = t!("A name for the table");
    save_terms = t!("Save the terms");
    save_with_url = t!("Save them with this link");
    new_url = t!("New link");
    new_url_warning = t!("Any link that your friends have for this table will stop working.");
    forget = t!("Forget");
    forget_warning = t!("Its terms will be deleted, and so will any link saved with them.");
}

use liars_dice_language::t;

/// The name of someone who has given none. It is sent to others, so it is never translated.
pub const STAND_IN: &str = "Player";
