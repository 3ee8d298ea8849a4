//! Chat and news for the eye, and the narration for a screen reader.

use std::collections::VecDeque;

use liars_dice_protocol::Text;
use liars_dice_view::{
    Offer, Remark,
    page::{self, label},
};
use yew::prelude::*;

use super::{Request, Sitting};
use crate::parts::{TextForm, player};

/// How many of the latest remarks, and of the latest sentences, are on the page.
const SHOWN: usize = 60;

impl Sitting {
    pub(super) fn talk(&self) -> Html {
        let latest: Vec<_> = self.visit.talk().rev().take(SHOWN).collect();
        html! {
            <>
                <div class="latest" tabindex="0" role="group" aria-label={label::talk()}>
                    <div>{ for latest.into_iter().rev().map(remark) }</div>
                </div>
                if self.offers(Offer::Chat) {
                    <TextForm
                        class="inline"
                        label={label::chat_field()}
                        button={label::send()}
                        limit={Text::MAX_CHAT}
                        repeats=true
                        on_submit={self.on_value(Request::Say)}
                    />
                }
            </>
        }
    }

    /// For a screen with no room for the whole talk.
    pub(super) fn last_remark(&self) -> Html {
        let is_revealing = self.visit.table().is_some_and(|table| table.is_revealing());
        let last = self.visit.talk().next_back().filter(|_| !is_revealing);
        html! { <div class="last-remark">{ last.map(remark) }</div> }
    }
}

fn remark(remark: &Remark) -> Html {
    match &remark.speaker {
        Some((avatar, name)) => {
            html! {
                <p class="remark">{ player(*avatar, name) }{ " " }<bdi>{ &remark.text }</bdi></p>
            }
        }
        None => html! { <p class="remark quiet">{ page::in_reading_order(&remark.text) }</p> },
    }
}

/// The latest sentences of the narration. Each keeps its number, so that it is read out only once.
#[derive(Default)]
pub struct Announcements(VecDeque<(usize, String)>);

impl Announcements {
    pub fn extend(&mut self, sentences: Vec<String>) {
        let next = self.0.back().map_or(0, |(number, _)| number + 1);
        self.0.extend((next..).zip(sentences.into_iter().filter(|sentence| !sentence.is_empty())));
        self.0.drain(..self.0.len().saturating_sub(SHOWN));
    }

    pub fn view(&self) -> Html {
        html! {
            <div class="unshown" role="log" aria-live="polite">
                { for self.0.iter().map(|(number, sentence)| html! {
                    <p key={*number}>{ sentence }</p>
                }) }
            </div>
        }
    }
}
