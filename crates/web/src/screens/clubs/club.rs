//! Where a club's link leads: its table, its standings, and the running of it.

use std::{rc::Rc, sync::Arc};

use liars_dice_client::{Result, clubs, identity, wagers::Wager};
use liars_dice_club::{Club, Standings};
use liars_dice_net::Invite;
use liars_dice_protocol::{Key, Signer};
use liars_dice_view::{ClubChange, Problem, club_page as words, page::Server};
use yew::prelude::*;

use super::{explain, table::ClubTable, wagers::Debt};
use crate::{
    device,
    parts::{StandingsTable, button, slot, titled_bar},
    plan::Plan,
    route::Route,
    runtime::worker,
    screens,
    storage::TabStore,
};

#[derive(PartialEq, Properties)]
pub struct ClubProps {
    pub link: String,
    pub server: Option<Server>,
    pub on_plan: Callback<Plan>,
}

/// What the browser holds of the club.
pub struct Held {
    pub club: Club,
    pub link: Invite,
    /// The player's key, which is no member's if they have none.
    pub me: Key,
    /// What is wrong with the first damaged file.
    damage: Option<String>,
}

pub struct ClubScreen {
    held: Option<Result<Rc<Held>>>,
    standings: Option<Arc<Standings>>,
    /// The change that the player is being asked to confirm.
    pub(super) asked: Option<ClubChange>,
    /// What came of the last thing that they did.
    pub(super) said: Option<String>,
    /// The debts that they have marked since they came, which keep their places in the list.
    pub(super) marked: Vec<Debt>,
}

pub enum ClubMessage {
    Loaded(Result<Rc<Held>>, Option<String>),
    Season(u16),
    Ask(Option<ClubChange>),
    Change(ClubChange),
    Settle(Wager, Debt, bool),
    Export,
    Say(Option<String>),
}

impl Component for ClubScreen {
    type Message = ClubMessage;
    type Properties = ClubProps;

    fn create(context: &Context<Self>) -> Self {
        Self::load_after(context, async { Ok(None) });
        Self { held: None, standings: None, asked: None, said: None, marked: Vec::new() }
    }

    fn update(&mut self, context: &Context<Self>, message: ClubMessage) -> bool {
        let held = self.held.clone().and_then(Result::ok);
        match (message, held) {
            (ClubMessage::Loaded(held, said), _) => {
                let club = held.as_ref().ok().map(|held| &held.club);
                self.standings = club.map(|club| Arc::new(Standings::of(club, club.season())));
                (self.held, self.said) = (Some(held), said);
            }
            (ClubMessage::Ask(change), _) => self.asked = change,
            (ClubMessage::Say(said), _) => self.said = said,
            (_, None) => {}
            (ClubMessage::Season(season), Some(held)) => {
                self.standings = Some(Arc::new(Standings::of(&held.club, season)));
            }
            (ClubMessage::Change(change), Some(held)) => {
                self.asked = None;
                Self::load_after(context, async move {
                    let club =
                        clubs::change(&TabStore::default(), held.club.id(), &change, &|_, _| ())
                            .await?;
                    Ok(Some(format!("{} {}", change.done(&club), ClubChange::spreads())))
                });
            }
            (ClubMessage::Settle(wager, debt, paid), _) => {
                self.marked.push(debt.clone());
                Self::load_after(context, async move {
                    wager.settle(&TabStore::default(), &[debt.1], paid).await.map(|_| None)
                });
            }
            (ClubMessage::Export, Some(held)) => context.link().send_future(async move {
                let mut file = Vec::new();
                let written = clubs::export(&TabStore::default(), &held.club, &mut file).await;
                let save = |_| device::save_file(&format!("{}.club", held.club.name()), &file);
                ClubMessage::Say(written.map(save).err().map(liars_dice_rules::words::sentence))
            }),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (held, standings) = match (&self.held, self.standings.clone()) {
            (Some(Ok(held)), Some(standings)) => (held, standings),
            (Some(Err(why)), _) => return screens::problem(why, Html::default()),
            _ => return screens::waiting(words::reading(), Html::default()),
        };
        let (ClubProps { server, on_plan, .. }, scope) = (context.props(), context.link());
        let notices: Vec<String> = held.damage.iter().cloned().chain(standings.notices()).collect();
        let season = |words, season: Option<u16>| {
            let season = season.filter(|it| (1..=held.club.season()).contains(it))?;
            Some(button("", words, scope.callback(move |_| ClubMessage::Season(season))))
        };
        let seasons = [
            season(words::earlier(), standings.season.checked_sub(1)),
            season(words::later(), standings.season.checked_add(1)),
        ];
        let (actions, may_sit) =
            (Self::member_actions(held, scope), held.club.membership().may_sit(held.me));
        html! {
            <>
                { titled_bar(&held.club.name().to_string()) }
                <main class="column club">
                    <ClubTable
                        id={held.club.id()}
                        link={held.link.to_string()}
                        {may_sit}
                        server={*server}
                        {on_plan}
                    />
                    <section class="card">
                        <StandingsTable {standings} {notices} {actions} />
                        <div class="buttons">{ for seasons.into_iter().flatten() }</div>
                    </section>
                    { slot(self.wagers(held, scope)) }
                    { Self::running(held, context) }
                </main>
                { slot(self.sheet(held, scope)) }
            </>
        }
    }
}

impl ClubScreen {
    /// Reads the club once `work` is done, and tells what that returns.
    fn load_after(
        context: &Context<Self>,
        work: impl Future<Output = Result<Option<String>>> + 'static,
    ) {
        let link = context.props().link.clone();
        context.link().send_future_batch(async move {
            let said = work.await.unwrap_or_else(|why| Some(explain(&why)));
            load(&link).await.transpose().map(|held| ClubMessage::Loaded(held, said))
        });
    }
}

/// A browser that does not hold the club goes to its table, to ask to be let in.
async fn load(link: &str) -> Result<Option<Rc<Held>>> {
    let link: Invite = link.parse().map_err(|why| Problem::BadInvite(format!("{why}")))?;
    let store = worker::with_clubs_verified().await;
    let Some(id) = clubs::behind_link(&store, &link).await else {
        Route::Table(link.to_string()).redirect();
        return Ok(None);
    };
    let (club, damage) = clubs::open(&store, id, &|_, _| ()).await?;
    let me = identity::stored(&store).await?.map(|identity| identity.key()).unwrap_or_default();
    let damage = damage.first().map(liars_dice_rules::words::sentence);
    Ok(Some(Rc::new(Held { club, link, me, damage })))
}
