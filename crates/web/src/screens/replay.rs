//! A log's verdict and its replay, both worked out here.

use std::rc::Rc;

use gloo::file::{File, futures::read_as_bytes};
use liars_dice_verify::{MAX_LOG_BYTES, Replay};
use liars_dice_view::{Problem, page::label};
use yew::prelude::*;

use super::{
    problem,
    review::{review_button, review_sheet},
    use_loaded, waiting,
};
use crate::{
    device,
    log::Log,
    parts::{bar, bullets, card, icon_button},
    runtime::{Examined, worker},
};

#[derive(Clone, PartialEq)]
pub enum LogSource {
    /// The history's log of the game with this id.
    Stored(String),
    File(File),
    /// The log of a game that has just ended, which may not have been stored.
    Held(Rc<Log>),
}

impl LogSource {
    /// The log's name and its bytes, and the log itself unless it is the player's own file.
    pub(super) async fn read(self) -> Result<(String, Vec<u8>, Option<Rc<Log>>), Problem> {
        let log = match self {
            Self::Stored(game) => Rc::new(Log::best_of(&game).await.ok_or(Problem::NoLog)?),
            Self::Held(log) => log,
            Self::File(file) => {
                // One byte past the limit is enough for the audit to refuse a file of any size.
                let start = file.slice(0, file.size().min(MAX_LOG_BYTES as u64 + 1));
                let bytes = read_as_bytes(&start).await.map_err(|_| Problem::NoLog)?;
                return Ok((file.name(), bytes, None));
            }
        };
        Ok((log.file_name(), log.bytes.clone(), Some(log)))
    }
}

#[derive(PartialEq, Properties)]
pub struct ReplayProps {
    pub source: LogSource,
    /// With none, it lies on a sheet, and needs no bar of its own.
    #[prop_or_default]
    pub on_back: Option<Callback<()>>,
}

#[component]
pub fn ReplayScreen(props: &ReplayProps) -> Html {
    let (examined, host) = (use_loaded(examine(props.source.clone())), use_node_ref());
    let reviewed = use_state(|| None);
    use_effect_with(examined.is_some(), {
        let (examined, host) = (examined.clone(), host.clone());
        move |_| {
            if let (Some(Ok((Examined { page: Some(page), .. }, _))), Some(host)) =
                (&*examined, host.cast())
            {
                device::show_replay(&host, Replay::STYLE, page);
            }
        }
    });
    let (Examined { verdict, headline, sections, page }, stored) = match &*examined {
        None => return waiting(label::verifying(), Html::default()),
        Some(Err(why)) => return problem(why, Html::default()),
        Some(Ok(examined)) => examined,
    };
    let back =
        props.on_back.as_ref().map(|back| icon_button("back", label::back(), back.reform(drop)));
    let save = stored
        .clone()
        .map(|log| icon_button("save", label::save_log(), Callback::from(move |_| log.download())));
    let review = page.as_ref().map(|_| review_button(&reviewed, props.source.clone()));
    let section =
        |(title, lines): &(String, Vec<String>)| card("", title, bullets("terms", lines.clone()));
    html! {
        <>
            { back.map(|back| bar(back, label::replay().into(), review.into_iter().chain(save).collect())) }
            { review_sheet(&reviewed) }
            <p class={classes!("verdict", verdict)} role="status">{ headline }</p>
            if page.is_some() {
                <div class="replay" ref={host} />
            } else {
                <main class="column">{ for sections.iter().map(section) }</main>
            }
        </>
    }
}

async fn examine(source: LogSource) -> Result<(Examined, Option<Rc<Log>>), Problem> {
    let (name, bytes, stored) = source.read().await?;
    Ok((worker::examine(name, bytes).await, stored))
}
