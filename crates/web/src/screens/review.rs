//! The coach's review, on a sheet over the placings, the history or a replay.

use std::{cell::Cell, rc::Rc, time::Duration};

use gloo::timers::future::TimeoutFuture;
use liars_dice_protocol::Signer;
use liars_dice_rules::{Seat, words};
use liars_dice_verify::Verdict;
use liars_dice_view::{Decision, MoveRow, Offer, Review, ReviewPage, RoundReview, page::label};
use web_time::Instant;
use yew::prelude::*;

use super::LogSource;
use crate::{
    driver::{endgames, milliseconds},
    parts::{Sheet, bullets, button, mood, phrase},
    storage,
};

/// How long moves are judged before the tab has a turn to draw, and its seat to hear the table.
const STRETCH: Duration = Duration::from_millis(20);

/// How long a review waits for a server that may have gone with the end of the game.
const FETCHING: Duration = Duration::from_secs(5);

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
    review: Option<Rc<Review>>,
    /// Whose moves are shown; `None` for everyone's.
    player: Option<Seat>,
    /// Their page, or a sentence in its place.
    page: Result<ReviewPage, String>,
    /// Counts the choices of a player, so that the judging for an earlier one can stop.
    choices: Rc<Cell<u32>>,
}

pub enum ReviewMessage {
    Read(Result<Rc<Review>, String>),
    Choose(Option<Seat>),
    Judged(u32),
}

impl Component for ReviewBody {
    type Message = ReviewMessage;
    type Properties = ReviewProps;

    fn create(context: &Context<Self>) -> Self {
        let (source, seat) = (context.props().source.clone(), context.props().seat);
        context.link().send_future(async move { ReviewMessage::Read(read(source, seat).await) });
        let page = Err(Review::WAITING.to_owned());
        Self { review: None, player: None, page, choices: Rc::default() }
    }

    fn update(&mut self, context: &Context<Self>, message: ReviewMessage) -> bool {
        match (message, &self.review) {
            (ReviewMessage::Read(Err(why)), _) => self.page = Err(why),
            (ReviewMessage::Read(Ok(review)), _) => {
                context.link().send_message(ReviewMessage::Choose(review.you()));
                self.review = Some(review);
            }
            (ReviewMessage::Choose(player), Some(review)) => {
                (self.player, self.page) = (player, Err(Review::WAITING.to_owned()));
                self.choices.update(|choices| choices + 1);
                context.link().send_future(judge(review.clone(), player, self.choices.clone()));
            }
            (ReviewMessage::Judged(choice), Some(review)) if choice == self.choices.get() => {
                self.page = Ok(review.page(self.player));
            }
            _ => return false,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let choice = |(player, name): (Option<Seat>, String)| {
            let onclick = context.link().callback(move |_| ReviewMessage::Choose(player));
            let pressed = if player == self.player { "true" } else { "false" };
            html! { <button type="button" aria-pressed={pressed} {onclick}>{ name }</button> }
        };
        let players = self.review.iter().flat_map(|review| {
            let everyone = (None, words::capital(Review::EVERYONE));
            (0..).map(Some).zip(review.names().iter().cloned()).chain([everyone])
        });
        let page = match &self.page {
            Ok(page) => told(page),
            Err(why) => html! { <p role="status">{ why }</p> },
        };
        html! {
            <>
                <div class="whose" role="group" aria-label={label::WHOSE_MOVES}>
                    { players.map(choice).collect::<Html>() }
                </div>
                { page }
            </>
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.choices.update(|choices| choices + 1);
    }
}

async fn read(source: LogSource, seat: Option<Seat>) -> Result<Rc<Review>, String> {
    let identity = storage::stored_identity().await.ok().flatten();
    let (_, audit, _) = source.audit().await.map_err(|why| why.title().to_owned())?;
    let ledger = audit.ledger.as_ref().filter(|_| !matches!(audit.verdict, Verdict::Invalid(_)));
    let ledger = ledger.ok_or_else(|| audit.headline())?;
    let you = seat.or_else(|| ledger.genesis().seat_of(identity?.key()));
    let review = Review::new(ledger, you);
    // Without the solved endgames, the last rounds are judged by the search alone.
    if review.decisions(None).any(Decision::is_endgame) {
        tokio::select! {
            () = endgames::load() => {}
            () = TimeoutFuture::new(milliseconds(FETCHING)) => {}
        }
    }
    Ok(Rc::new(review))
}

async fn judge(review: Rc<Review>, player: Option<Seat>, choices: Rc<Cell<u32>>) -> ReviewMessage {
    let (choice, mut rested) = (choices.get(), None::<Instant>);
    for decision in review.decisions(player).take_while(|_| choices.get() == choice) {
        if rested.is_none_or(|at| at.elapsed() > STRETCH) {
            TimeoutFuture::new(0).await;
            rested = Some(Instant::now());
        }
        decision.assessment();
    }
    ReviewMessage::Judged(choice)
}

fn told(page: &ReviewPage) -> Html {
    let heading = |text: &str| html! { <h3>{ text }</h3> };
    let mut parts = vec![heading(&page.moments_heading), bullets("moments", page.moments.clone())];
    parts.extend(page.no_moments.map(|none| line("", none)));
    parts.extend(page.luck.first().map(|_| heading(ReviewPage::LUCK)));
    parts.extend(page.luck.iter().map(|said| line(mood(said.mood), &said.text)));
    if !page.rounds.is_empty() {
        parts.extend([heading(ReviewPage::MOVES), line("quiet", &ReviewPage::LEGEND.join(" "))]);
    }
    parts.extend(page.rounds.iter().map(|it| round(it, &page.columns)));
    parts.into_iter().collect()
}

fn round(round: &RoundReview, columns: &[&str]) -> Html {
    let headings = columns.iter().map(|&column| html! { <th scope="col">{ column }</th> });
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
