//! The slow work that the [Worker](super::worker) does on a log. Nothing here touches the document.

use std::cell::{Cell, RefCell};

use gloo::timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use liars_dice_bots::{odds, supply_endgames};
use liars_dice_client::{Store, clubs};
use liars_dice_protocol::Key;
use liars_dice_rules::{Seat, words::sentence};
use liars_dice_verify::{Replay, Verdict, audit};
use liars_dice_view::{Decision, Reader, Review, ReviewPage};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

/// How long a review waits for a server that may have gone with the end of the game, in milliseconds.
const FETCHING: u32 = 5000;

#[wasm_bindgen(raw_module = "./errands.js")]
extern "C" {
    #[wasm_bindgen(js_name = fetchFile)]
    async fn fetch_file(name: &str) -> JsValue;
}

thread_local! {
    static HAS_ENDGAMES: Cell<bool> = const { Cell::new(false) };
    /// The latest whole review, which keeps its judgements for when another player is chosen.
    static LATEST: RefCell<Option<(ToReview, Review)>> = const { RefCell::new(None) };
}

/// Fetches the solved endgames, unless that has been done, and says whether they are here. They are
/// a large file that only a captain and a review use.
pub(super) async fn load_endgames() -> bool {
    if !HAS_ENDGAMES.get()
        && let Ok(file) = fetch_file("endgames.bin").await.dyn_into::<Uint8Array>()
        && supply_endgames(file.to_vec())
    {
        HAS_ENDGAMES.set(true);
    }
    HAS_ENDGAMES.get()
}

#[derive(Serialize, Deserialize)]
pub struct Examined {
    pub verdict: String,
    pub headline: String,
    pub sections: Vec<(String, Vec<String>)>,
    /// The body of the replay page, unless the log is too damaged for one.
    pub page: Option<String>,
}

pub(super) fn examine(name: &str, log: &[u8]) -> Examined {
    let audit = audit(log);
    let report = audit.report();
    Examined {
        verdict: audit.verdict.name().into(),
        headline: report.headline,
        sections: report.sections.into_iter().map(|(title, lines)| (title.into(), lines)).collect(),
        page: Replay::new(&audit, odds::chance).map(|replay| replay.body_html(name)),
    }
}

pub(super) async fn import_club(store: &impl Store, file: &[u8]) -> Vec<String> {
    match clubs::import(store, file, &|_, _| ()).await {
        Ok(done) => [done.describe()].into_iter().chain(done.faults.iter().map(sentence)).collect(),
        Err(why) => vec![why.explain(&Reader::Browser)],
    }
}

#[derive(Serialize, Deserialize)]
pub struct ToReview {
    pub log: Vec<u8>,
    /// The reader's seat, if it is known. Otherwise their key finds it.
    pub seat: Option<Seat>,
    pub key: Option<Key>,
    /// The player whom the reader has chosen, or everyone. Until they choose, it is themselves.
    pub chosen: Option<Option<Seat>>,
}

#[derive(Serialize, Deserialize)]
pub struct Reviewed {
    pub names: Vec<String>,
    pub player: Option<Seat>,
    pub page: ReviewPage,
}

pub(super) async fn review(wanted: ToReview) -> Result<Reviewed, String> {
    let is_same =
        |it: &ToReview| (&it.log, it.seat, it.key) == (&wanted.log, wanted.seat, wanted.key);
    let (review, is_whole) = match LATEST.take().filter(|(earlier, _)| is_same(earlier)) {
        Some((_, review)) => (review, true),
        None => read(&wanted).await?,
    };
    let player = wanted.chosen.unwrap_or(review.you());
    let reviewed = Reviewed { names: review.names().to_vec(), player, page: review.page(player) };
    LATEST.set(is_whole.then_some((wanted, review)));
    Ok(reviewed)
}

/// The review, and whether every round can be judged.
async fn read(wanted: &ToReview) -> Result<(Review, bool), String> {
    let audit = audit(&wanted.log[..]);
    let ledger = audit.ledger.as_ref().filter(|_| !matches!(audit.verdict, Verdict::Invalid(_)));
    let ledger = ledger.ok_or_else(|| audit.headline())?;
    let you = wanted.seat.or_else(|| ledger.genesis().seat_of(wanted.key?));
    let mut review = Review::new(ledger, you);
    let is_whole = !review.decisions(None).any(Decision::is_endgame)
        || tokio::select! {
            are_here = load_endgames() => are_here,
            () = TimeoutFuture::new(FETCHING) => false,
        };
    if !is_whole {
        review.leave_out_endgames();
    }
    Ok((review, is_whole))
}
