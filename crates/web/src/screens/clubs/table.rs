//! Whether a club's table is open, the way to it, and the club's link.

use std::{ops::ControlFlow, time::Duration};

use futures::future::{AbortHandle, abortable};
use gloo::timers::{callback::Timeout, future::TimeoutFuture};
use liars_dice_client::{
    Options,
    clubs::{self, Found},
};
use liars_dice_net::{Invite, Reach};
use liars_dice_protocol::{Conduct, Hash, Terms};
use liars_dice_view::{
    Setup,
    club_page::{self as words, Sighting},
    page::{self, Server, label},
};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::{
    device,
    parts::button,
    plan::Plan,
    route::Route,
    runtime::Browser,
    storage::{TabStore, preferences},
};

/// The milliseconds after which no table is taken to be open. The search goes on.
const LOOKING: u32 = 3000;
/// How long it goes on before it starts afresh.
const SEARCH: Duration = Duration::from_secs(3600);

#[derive(PartialEq, Properties)]
pub struct ClubTableProps {
    pub id: Hash,
    pub link: String,
    pub may_sit: bool,
    pub server: Option<Server>,
    pub on_plan: Callback<Plan>,
}

#[component]
pub fn ClubTable(props: &ClubTableProps) -> Html {
    let (seen, has_looked) = (use_state(|| None::<Sighting>), use_state(|| false));
    let (url, copied) = (use_state(|| None::<String>), use_state(|| None));
    let setters = (seen.setter(), has_looked.setter(), url.setter());
    use_effect_with(props.link.clone(), move |link| {
        let (seen, has_looked, url) = setters;
        let timer = Timeout::new(LOOKING, move || has_looked.set(true));
        let search = link.parse().ok().map(|link| search(link, seen, url));
        move || {
            drop(timer);
            search.inspect(AbortHandle::abort);
        }
    });
    let status = match (&*seen, *has_looked) {
        (Some(sighting), _) => sighting.describe(),
        (None, true) => words::no_table().to_owned(),
        (None, false) => words::looking().to_owned(),
    };
    let (id, link, on_plan) = (props.id, props.link.clone(), props.on_plan.clone());
    let open = Callback::from(move |_| {
        let (link, on_plan) = (link.parse(), on_plan.clone());
        spawn_local(async move {
            if let Some((link, setup)) = link.ok().zip(setup_for(id).await) {
                on_plan.emit(Plan::Open(link, setup));
            }
        });
    });
    let location = gloo::utils::window().location();
    let url = (*url).clone().unwrap_or_else(|| location.href().unwrap_or_default());
    let (text, tell) = (url.clone(), copied.setter());
    let copy = Callback::from(move |_| {
        tell.set(Some(if device::copy(&text) { label::copied() } else { label::not_copied() }));
    });
    let opens = *has_looked && props.may_sit && page::opens_tables(props.server);
    html! {
        <section class="card">
            <div class="next-table">
                <p class="strong" role="status">{ status }</p>
                if seen.is_some() {
                    <a class="button primary" href={Route::Table(props.link.clone()).to_string()}>
                        { words::join_table() }
                    </a>
                } else if opens {
                    { button("primary", words::open_table(), open) }
                }
            </div>
            <details>
                <summary>{ words::link() }</summary>
                <div class="invitation">
                    <p>{ words::link_hint() }</p>
                    <code class="url">{ url }</code>
                    { button("", words::copy_link(), copy) }
                    <p class="notable" role="status">{ *copied }</p>
                </div>
            </details>
        </section>
    }
}

fn search(
    link: Invite,
    seen: UseStateSetter<Option<Sighting>>,
    url: UseStateSetter<Option<String>>,
) -> AbortHandle {
    let options = Options {
        usual_name: Some(preferences::name_or_stand_in()),
        conduct: Conduct::Person,
        reach: Some(Reach::Lan),
        waits_for_table: true,
        ..Options::new(TabStore::in_memory())
    };
    let (search, handle) = abortable(async move {
        let note = |found| {
            match found {
                Found::Url(of_table) => url.set(Some(of_table.replacen('#', "#/club/", 1))),
                Found::Table(sighting) => seen.set(sighting),
            }
            ControlFlow::Continue(())
        };
        loop {
            clubs::look(Browser, options.clone(), link.clone(), SEARCH, note).await;
            seen.set(None);
            TimeoutFuture::new(LOOKING).await;
        }
    });
    spawn_local(async { _ = search.await });
    handle
}

/// The usual terms for a table of this club, under the player's name there.
pub(super) async fn setup_for(id: Hash) -> Option<Setup> {
    let usual = Terms::new(Default::default());
    let (terms, name) = clubs::table_terms(&TabStore::default(), id, usual).await.ok()?;
    Some(Setup::new(name.unwrap_or_else(preferences::name_or_stand_in), terms))
}

/// The table of a form that names a club, at that club's link.
pub async fn club_table(setup: Setup) -> Plan {
    let id = setup.terms.club.as_ref().map(|club| club.id).unwrap_or_default();
    let link = clubs::link(&TabStore::default(), id).await;
    Plan::Open(link.unwrap_or_else(|_| Invite::generate()), setup)
}
