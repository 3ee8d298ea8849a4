//! The player's move: a face, a number and "Bid", or a challenge and its confirmation.

use gloo::{
    render::{AnimationFrame, request_animation_frame},
    utils::document,
};
use liars_dice_rules::{Bidding, Move, words};
use liars_dice_view::{
    MoveOffer, Offer, Picker, TableView, Tone,
    page::{self, label},
};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::percent;
use crate::parts::{Sheet, button, die, paragraphs, slot};

/// No move is longer than this when it is typed.
const MAX_TYPED: usize = 32;

/// One tap or key on the way to a move.
#[derive(Clone, Copy)]
pub enum Choice {
    Face(u8),
    Raise(Move),
    StepQuantity(bool),
    StepFace(bool),
    Bid,
    Challenge(Move),
    Confirm,
    Cancel,
    Type(char),
    Erase,
    PlayTyped,
}

/// What the picker itself does not hold.
#[derive(Default)]
pub struct Turn {
    /// A challenge that awaits confirmation, and the bidding that it answers.
    asked: Option<(Bidding, Move)>,
    /// A move that is being typed.
    typed: String,
    node: NodeRef,
    focusing: Option<AnimationFrame>,
}

impl Turn {
    /// Takes a choice, and returns the move if it completes one.
    pub fn choose(&mut self, choice: Choice, picker: Option<&mut Picker>) -> Option<Move> {
        let mut typed = std::mem::take(&mut self.typed);
        match choice {
            Choice::Type(letter) if typed.len() < MAX_TYPED => typed.push(letter),
            Choice::Erase => drop(typed.pop()),
            _ => {}
        }
        if matches!(choice, Choice::Type(_) | Choice::Erase) {
            self.typed.clone_from(&typed);
        }
        let (asked, picker) = (self.asked.take(), picker?);
        match choice {
            Choice::Type(_) | Choice::Erase => picker.select(picker.resolve(&typed).ok()?),
            Choice::PlayTyped if typed.trim().is_empty() => {}
            Choice::PlayTyped => match picker.resolve(&typed) {
                Ok(mv) => return Some(mv),
                // It stays, with what is wrong with it, so that a second Enter bids nothing else.
                Err(_) => self.typed = typed,
            },
            Choice::Face(face) => picker.select_face(face),
            Choice::Raise(raise) => picker.select(raise),
            Choice::StepQuantity(up) => picker.step_quantity(up),
            Choice::StepFace(up) => picker.step_face(up),
            // An Enter that was meant for the question can arrive before the question is drawn.
            Choice::Bid if asked.is_some_and(|(of, _)| of == picker.bidding()) => {}
            Choice::Bid => return picker.pick(),
            Choice::Challenge(mv) => self.asked = Some((picker.bidding(), mv)),
            Choice::Confirm => {
                return asked.filter(|(of, _)| *of == picker.bidding()).map(|(_, mv)| mv);
            }
            Choice::Cancel => {}
        }
        None
    }

    /// Brings the focus to the picker, unless the player has put it somewhere. That lays the page
    /// out, so it waits for the next frame, which must do so in any case.
    pub fn take_focus(&mut self) {
        let node = self.node.clone();
        self.focusing = Some(request_animation_frame(move |_| {
            let is_idle = document().active_element().is_none_or(|at| at.tag_name() == "BODY");
            let _ = node.cast::<HtmlElement>().filter(|_| is_idle).map(|picker| picker.focus());
        }));
    }

    /// `None` while the player is not asked for a move.
    pub fn view(&self, table: &TableView, on: &Callback<Choice>) -> Option<Html> {
        let picker = table.picker()?;
        let moves = table.moves(picker.pick());
        let asked = moves.iter().find(|offer| self.asked == Some((picker.bidding(), offer.mv)));
        let (challenges, raises): (Vec<_>, Vec<_>) =
            moves.iter().partition(|offer| offer.mv.is_challenge());
        let typed = (!self.typed.is_empty()).then(|| {
            let meaning = picker.resolve(&self.typed).map(|mv| page::on_enter(&table.spoken(mv)));
            let (Ok(meaning) | Err(meaning)) = meaning;
            html! { <p class="typed" role="status"><kbd>{ &self.typed }</kbd>{ " " }{ meaning }</p> }
        });
        Some(html! {
            <section class="picker" ref={&self.node} tabindex="-1" aria-label={label::your_move()}>
                { slot(typed) }
                { raises_on_offer(table, picker, on) }
                <div class="moves">
                    { for challenges.into_iter().chain(raises).map(|offer| move_button(offer, on)) }
                </div>
                { slot(asked.map(|offer| confirmation(offer, on))) }
            </section>
        })
    }
}

fn raises_on_offer(table: &TableView, picker: &Picker, on: &Callback<Choice>) -> Html {
    let chip = |name: String, picked: bool, choice: Option<Choice>, picture: Html| {
        let onclick = choice.map(|choice| on.reform(move |_| choice));
        html! {
            <button
                type="button"
                aria-label={name}
                aria-pressed={picked.to_string()}
                disabled={choice.is_none()}
                {onclick}
            >
                { picture }
            </button>
        }
    };
    let raise = |mv: Move, text: String| {
        chip(text.clone(), picker.pick() == Some(mv), Some(Choice::Raise(mv)), text.into())
    };
    let row = |class: &'static str, name: &'static str, chips: Html| {
        html! {
            <div class={classes!("chips", class)} role="group" aria-label={name}>{ chips }</div>
        }
    };
    match picker.pick() {
        Some(Move::Bid(picked)) => {
            let face = |face: u8| {
                let picture = table.die(face, Tone::Plain);
                let choice = picker.on(face).next().map(|_| Choice::Face(face));
                chip(page::dice_aloud(&[picture]), picked.face == face, choice, die(picture))
            };
            let bids =
                picker.on(picked.face).map(|bid| raise(Move::Bid(bid), bid.quantity.to_string()));
            html! {
                <>
                    { row("faces", label::face(), (1..=6).map(face).collect()) }
                    { row("quantities", label::quantity(), bids.collect()) }
                </>
            }
        }
        Some(_) => row(
            "hands",
            label::hand(),
            picker.raises().iter().map(|&mv| raise(mv, table.spoken(mv))).collect(),
        ),
        None => Html::default(),
    }
}

fn move_button(offer: &MoveOffer, on: &Callback<Choice>) -> Html {
    let (class, choice, words) = match offer.offer {
        Offer::Bid => ("primary", Choice::Bid, Some(format!("{} ", offer.words))),
        Offer::Liar => ("danger", Choice::Challenge(offer.mv), None),
        _ => ("", Choice::Challenge(offer.mv), None),
    };
    let detail = format!("about-{}", offer.offer.label());
    html! {
        <button
            type="button"
            key={offer.offer.label()}
            {class}
            aria-label={offer.offer.button()}
            aria-describedby={detail.clone()}
            onclick={on.reform(move |_| choice)}
        >
            { offer.offer.button() }
            <small id={detail} title={TableView::odds_legend()}>
                { words }
                { offer.chance.map(percent) }
            </small>
        </button>
    }
}

/// It opens at the top of the screen, far from the thumb that asked for it.
fn confirmation(offer: &MoveOffer, on: &Callback<Choice>) -> Html {
    let mut question = offer.question.iter().cloned();
    html! {
        <Sheet
            class="question"
            title={question.next().unwrap_or_default()}
            on_close={on.reform(|()| Choice::Cancel)}
        >
            { paragraphs(question) }
            <div class="buttons">
                { button("", label::cancel(), on.reform(|_| Choice::Cancel)) }
                { button("danger", &words::capital(&offer.words), on.reform(|_| Choice::Confirm)) }
            </div>
        </Sheet>
    }
}
