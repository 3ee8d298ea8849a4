//! A log's verdict and its replay, both worked out here.

use std::rc::Rc;

use gloo::file::{File, futures::read_as_bytes};
use liars_dice_bots::odds;
use liars_dice_verify::{Audit, MAX_LOG_BYTES, Replay, Report, audit};
use liars_dice_view::page::{Mishap, label};
use yew::prelude::*;

use super::{
    mishap,
    review::{review_button, review_sheet},
    use_loaded, waiting,
};
use crate::{
    device,
    parts::{bar, bullets, card, icon_button},
    storage::Log,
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
    /// The log's name and its audit, and the log itself unless it is the player's own file.
    pub(super) async fn audit(self) -> Result<(String, Audit, Option<Rc<Log>>), Mishap> {
        let log = match self {
            Self::Stored(game) => Rc::new(Log::load(game).await?),
            Self::Held(log) => log,
            Self::File(file) => {
                // One byte past the limit is enough for the audit to refuse a file of any size.
                let start = file.slice(0, file.size().min(MAX_LOG_BYTES as u64 + 1));
                let bytes = read_as_bytes(&start).await.map_err(|_| Mishap::NoLog)?;
                return Ok((file.name(), audit(&bytes[..]), None));
            }
        };
        Ok((log.file_name(), audit(&log.bytes[..]), Some(log)))
    }
}

#[derive(PartialEq, Properties)]
pub struct ReplayProps {
    pub source: LogSource,
    pub on_back: Callback<()>,
}

struct Examined {
    verdict: &'static str,
    report: Report,
    /// The replay page, unless the log is too damaged for one.
    page: Option<String>,
    stored: Option<Rc<Log>>,
}

#[component]
pub fn ReplayScreen(props: &ReplayProps) -> Html {
    let (examined, host) = (use_loaded(examine(props.source.clone())), use_node_ref());
    let reviewed = use_state(|| None);
    use_effect_with(examined.is_some(), {
        let (examined, host) = (examined.clone(), host.clone());
        move |_| {
            if let (Some(Ok(Examined { page: Some(page), .. })), Some(host)) =
                (&*examined, host.cast())
            {
                device::show_replay(&host, page);
            }
        }
    });
    let Examined { verdict, report, page, stored } = match &*examined {
        None => return waiting(label::VERIFYING, Html::default()),
        Some(Err(why)) => return mishap(why, Html::default()),
        Some(Ok(examined)) => examined,
    };
    let back = icon_button("back", label::BACK, props.on_back.reform(drop));
    let save = stored
        .clone()
        .map(|log| icon_button("save", label::SAVE_LOG, Callback::from(move |_| log.download())));
    let review = page.as_ref().map(|_| review_button(&reviewed, props.source.clone()));
    let section =
        |(title, lines): &(&str, Vec<String>)| card("", title, bullets("terms", lines.clone()));
    html! {
        <>
            { bar(back, label::REPLAY.into(), review.into_iter().chain(save).collect()) }
            { review_sheet(&reviewed) }
            <p class={classes!("verdict", *verdict)} role="status">{ &report.headline }</p>
            if page.is_some() {
                <div class="replay" ref={host} />
            } else {
                <main class="column">{ for report.sections.iter().map(section) }</main>
            }
        </>
    }
}

async fn examine(source: LogSource) -> Result<Examined, Mishap> {
    let (name, audit, stored) = source.audit().await?;
    let page = Replay::new(&audit, odds::chance).and_then(|replay| {
        let mut page = Vec::new();
        replay.write_page(&name, &mut page).ok()?;
        String::from_utf8(page).ok()
    });
    Ok(Examined { verdict: audit.verdict.name(), report: audit.report(), page, stored })
}
