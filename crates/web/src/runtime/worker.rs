//! Bots, reviews and verification, in a Worker that runs this same module. Where no Worker can be
//! started, the page does the work itself.

use js_sys::Uint8Array;
use liars_dice_client::{clubs, logs, past};
use liars_dice_protocol::Hash;
use liars_dice_session::{Job, Thought};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

use super::errands::{self, Examined, Reviewed, ToReview};
use crate::storage::TabStore;

#[wasm_bindgen(raw_module = "./errands.js")]
extern "C" {
    async fn delegate(module: JsValue, errand: Uint8Array) -> JsValue;
}

#[derive(Serialize, Deserialize)]
enum Errand {
    LoadEndgames,
    Think(Job),
    Review(ToReview),
    Examine(String, Vec<u8>),
    BestLog(Hash),
    VerifyHistory,
    VerifyClubs,
    ImportClub(Vec<u8>),
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("it is plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    let decoded = bincode::serde::decode_from_slice(bytes, bincode::config::standard());
    decoded.expect("this module encoded it").0
}

/// Does an errand. Both it and its result are encoded.
#[wasm_bindgen]
pub async fn work(errand: Vec<u8>) -> Vec<u8> {
    let store = TabStore::default();
    match decode(&errand) {
        Errand::Think(job) => return encode(&job.run()),
        Errand::Review(wanted) => return encode(&errands::review(wanted).await),
        Errand::Examine(name, log) => return encode(&errands::examine(&name, &log)),
        Errand::BestLog(game) => return encode(&logs::best_of(&store, game).await.map(|it| it.0)),
        Errand::ImportClub(file) => return encode(&errands::import_club(&store, &file).await),
        Errand::LoadEndgames => _ = errands::load_endgames().await,
        Errand::VerifyHistory => _ = past::games(&store, &|_, _| ()).await,
        Errand::VerifyClubs => _ = clubs::open_all(&store, &|_, _| ()).await,
    }
    Vec::new()
}

async fn run(errand: Errand) -> Vec<u8> {
    let errand = encode(&errand);
    match delegate(wasm_bindgen::module(), errand[..].into()).await.dyn_into::<Uint8Array>() {
        Ok(result) => result.to_vec(),
        Err(_) => work(errand).await,
    }
}

pub async fn load_endgames() {
    run(Errand::LoadEndgames).await;
}

pub async fn think(job: Job) -> Thought {
    decode(&run(Errand::Think(job)).await)
}

/// The error is a sentence.
pub async fn review(wanted: ToReview) -> Result<Reviewed, String> {
    decode(&run(Errand::Review(wanted)).await)
}

pub async fn examine(name: String, log: Vec<u8>) -> Examined {
    decode(&run(Errand::Examine(name, log)).await)
}

/// The stored log that best shows a game's result.
pub async fn best_log(game: Hash) -> Option<Vec<u8>> {
    TabStore::open().await;
    decode(&run(Errand::BestLog(game)).await)
}

/// Returns what was taken in, and what was wrong with any of the rest, in sentences.
pub async fn import_club(file: Vec<u8>) -> Vec<String> {
    decode(&run(Errand::ImportClub(file)).await)
}

/// The store, once the verdicts of its logs are in its cache.
pub async fn with_history_verified() -> TabStore {
    let store = TabStore::open().await;
    run(Errand::VerifyHistory).await;
    store
}

/// The store, once the outcomes of its clubs' games are in its cache.
pub async fn with_clubs_verified() -> TabStore {
    let store = TabStore::open().await;
    run(Errand::VerifyClubs).await;
    store
}
