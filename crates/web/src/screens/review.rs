//! The coach's review, on a sheet over the placings, the history or a replay.

use liars_dice_protocol::Signer;
use liars_dice_rules::{Seat, words};
use liars_dice_view::{MoveRow, Offer, Review, ReviewPage, RoundReview, page::label};
use yew::prelude::*;

use super::LogSource;
use crate::{
    parts::{Sheet, bullets, button, mood, phrase},
    runtime::{self, ToReview, worker},
    storage::TabStore,
};

/// The log whose review lies over a screen, if one does.
type Reviewed = UseStateHandle<Option<LogSource>>;

pub(super) fn review_button(reviewed: &Reviewed, source: LogSource) -> Html {
    let reviewed = reviewed.setter();
    button("", &Offer::Review.button(), Callback::from(move |_| reviewed.set(Some(source.clone()))))
}

pub(super) fn review_sheet(reviewed: &Reviewed) -> Html {
    let (source, reviewed) = ((**reviewed).clone(), reviewed.setter());
    let on_close = move |()| reviewed.set(None);
    html! {
        if let Some(source) = source {
            <Sheet class="review" title={Offer::Review.button()} {on_close}>
                <ReviewBody {source} seat={None} />
            </Sheet>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ReviewProps {
    pub source: LogSource,
    /// The player's seat, if it is known. Otherwise their key finds it.
    pub seat: Option<Seat>,
}

pub struct ReviewBody {
    names: Vec<String>,
    /// Whose moves are shown; `None` for everyone's.
    player: Option<Seat>,
    /// Their page, or a sentence in its place.
    page: Result<ReviewPage, String>,
}

pub enum ReviewMessage {
    Choose(Option<Seat>),
    Judged(Result<runtime::Reviewed, String>),
}

impl Component for ReviewBody {
    type Message = ReviewMessage;
    type Properties = ReviewProps;

    fn create(context: &Context<Self>) -> Self {
        judge(context, None);
        Self { names: Vec::new(), player: None, page: Err(Review::waiting().to_owned()) }
    }

    fn update(&mut self, context: &Context<Self>, message: ReviewMessage) -> bool {
        match message {
            ReviewMessage::Choose(player) => {
                self.player = player;
                self.page = Err(Review::waiting().to_owned());
                judge(context, Some(player));
            }
            ReviewMessage::Judged(Err(why)) => self.page = Err(why),
            ReviewMessage::Judged(Ok(runtime::Reviewed { names, player, page })) => {
                // Another player may have been chosen meanwhile.
                if self.names.is_empty() || player == self.player {
                    *self = Self { names, player, page: Ok(page) };
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let choice = |(player, name): (Option<Seat>, String)| {
            let onclick = context.link().callback(move |_| ReviewMessage::Choose(player));
            let pressed = if player == self.player { "true" } else { "false" };
            html! { <button type="button" aria-pressed={pressed} {onclick}>{ name }</button> }
        };
        let everyone = self.names.first().map(|_| (None, words::capital(Review::everyone())));
        let players = Seat::each(self.names.clone()).map(|(seat, name)| (Some(seat), name));
        let players = players.chain(everyone);
        let page = match &self.page {
            Ok(page) => told(page),
            Err(why) => html! { <p role="status">{ why }</p> },
        };
        html! {
            <>
                <div class="whose" role="group" aria-label={label::whose_moves()}>
                    { players.map(choice).collect::<Html>() }
                </div>
                { page }
            </>
        }
    }
}

fn judge(context: &Context<ReviewBody>, chosen: Option<Option<Seat>>) {
    let (source, seat) = (context.props().source.clone(), context.props().seat);
    let judging = async move {
        let identity = liars_dice_client::identity::stored(&TabStore::open().await).await;
        let key = identity.ok().flatten().map(|identity| identity.key());
        let (_, log, _) = source.read().await.map_err(|why| why.title().to_owned())?;
        worker::review(ToReview { log, seat, key, chosen }).await
    };
    context.link().send_future(async { ReviewMessage::Judged(judging.await) });
}

fn told(page: &ReviewPage) -> Html {
    let heading = |text: &str| html! { <h3>{ text }</h3> };
    let mut parts = vec![heading(&page.moments_heading), bullets("moments", page.moments.clone())];
    parts.extend(page.no_moments.iter().map(|none| line("", none)));
    parts.extend(page.luck.first().map(|_| heading(ReviewPage::luck_heading())));
    parts.extend(page.luck.iter().map(|said| line(mood(said.mood), &said.text)));
    if !page.rounds.is_empty() {
        parts.extend([
            heading(ReviewPage::moves_heading()),
            line("quiet", &ReviewPage::legend().join(" ")),
        ]);
    }
    parts.extend(page.rounds.iter().map(|it| round(it, &page.columns)));
    parts.into_iter().collect()
}

fn round(round: &RoundReview, columns: &[String]) -> Html {
    let headings = columns.iter().map(|column| html! { <th scope="col">{ column }</th> });
    let row = |MoveRow { cells, mood: its, .. }: &MoveRow| {
        let cells: Html = cells.iter().map(|cell| html! { <td>{ cell }</td> }).collect();
        html! { <tr class={mood(*its)}>{ cells }</tr> }
    };
    html! {
        <section class="reviewed">
            <p><b>{ &round.heading }</b>{ " " }{ &round.setting }</p>
            if !round.rows.is_empty() {
                <table>
                    <tr>{ headings.collect::<Html>() }</tr>
                    { round.rows.iter().map(row).collect::<Html>() }
                </table>
            }
            <p>{ &round.ending }{ " " }{ phrase("", &round.fortune) }</p>
        </section>
    }
}

fn line(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{ text }</p> }
}
