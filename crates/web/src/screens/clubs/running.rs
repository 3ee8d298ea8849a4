//! The changes that a member can make to a club, each of which is asked about first.

use std::rc::Rc;

use liars_dice_club::Member;
use liars_dice_net::Invite;
use liars_dice_protocol::Text;
use liars_dice_rules::words::sentence;
use liars_dice_view::{
    ClubChange, club_page as words,
    page::{self, label},
};
use yew::{html::Scope, prelude::*};

use super::{
    club::{ClubMessage, ClubScreen, Held},
    table::setup_for,
};
use crate::{
    parts::{Sheet, TextForm, button},
    plan::Plan,
};

fn buttons(changes: Vec<ClubChange>, held: &Held, scope: &Scope<ClubScreen>) -> Html {
    let ask = |change: ClubChange| {
        let label = change.label(&held.club, held.me);
        button("", &label, scope.callback(move |_| ClubMessage::Ask(Some(change.clone()))))
    };
    changes.into_iter().map(ask).collect()
}

fn folded(title: &str, body: Html) -> Html {
    html! { <details><summary>{ title }</summary><div class="stack">{ body }</div></details> }
}

impl ClubScreen {
    pub(super) fn member_actions(held: &Rc<Held>, scope: &Scope<Self>) -> Callback<String, Html> {
        let (held, scope) = (held.clone(), scope.clone());
        Callback::from(move |name: String| {
            let Some(member) = held.club.membership().called(&name) else { return Html::default() };
            let mergers = ClubChange::mergers(&held.club, held.me, member);
            html! {
                <>
                    { buttons(ClubChange::to_member(&held.club, held.me, member), &held, &scope) }
                    if !mergers.is_empty() {
                        { folded(words::same_person(), buttons(mergers, &held, &scope)) }
                    }
                </>
            }
        })
    }

    pub(super) fn running(held: &Rc<Held>, context: &Context<Self>) -> Html {
        let (scope, membership) = (context.link(), held.club.membership());
        let own = membership.member(held.me).filter(|_| membership.may_sit(held.me));
        let rename = scope.callback(|typed: String| match Text::name(&typed) {
            Ok(name) => ClubMessage::Change(ClubChange::Rename(name)),
            Err(why) => ClubMessage::Say(Some(sentence(why))),
        });
        let (id, on_plan) = (held.club.id(), context.props().on_plan.clone());
        let move_away = Callback::from(move |_| {
            let on_plan = on_plan.clone();
            wasm_bindgen_futures::spawn_local(async move {
                if let Some(setup) = setup_for(id).await {
                    on_plan.emit(Plan::Move(Invite::generate(), setup));
                }
            });
        });
        let actions = Self::member_actions(held, scope);
        let former =
            membership.members().iter().filter(|member| !membership.may_sit(member.keys[0]));
        let former = former.filter(|_| membership.is_admin(held.me));
        let former: Vec<Html> = former
            .map(|Member { name, .. }| html! { <><b><bdi>{ name }</bdi></b>{ actions.emit(name.clone()) }</> })
            .collect();
        let body = html! {
            <>
                if let Some(own) = own {
                    <TextForm
                        class="stacked"
                        label={words::rename_field()}
                        button={words::rename()}
                        initial={own.name.clone()}
                        limit={Text::MAX_NAME}
                        on_submit={rename}
                    />
                    if page::opens_tables(context.props().server) {
                        { button("", words::move_away(), move_away) }
                    }
                }
                { buttons(ClubChange::to_club(&held.club, held.me), held, scope) }
                { button("", words::export(), scope.callback(|_| ClubMessage::Export)) }
                if !former.is_empty() {
                    { folded(words::former(), former.into_iter().collect()) }
                }
                <p class="about">{ words::limit() }</p>
            </>
        };
        html! { <section class="card">{ folded(words::more(), body) }</section> }
    }

    /// The question about a change, or else what came of the last one.
    pub(super) fn sheet(&self, held: &Held, scope: &Scope<Self>) -> Option<Html> {
        let Some(change) = self.asked.clone() else {
            let on_close = scope.callback(|()| ClubMessage::Say(None));
            return Some(html! {
                <Sheet key="said" class="question" title={held.club.name().to_string()} {on_close}>
                    <p role="status">{ self.said.as_ref()? }</p>
                </Sheet>
            });
        };
        let (title, warning) = (change.label(&held.club, held.me), change.warning());
        let cancel = scope.callback(|()| ClubMessage::Ask(None));
        let confirm = scope.callback(move |_| ClubMessage::Change(change.clone()));
        Some(html! {
            <Sheet key="asked" class="question" {title} on_close={&cancel}>
                <p>{ warning }</p>
                <div class="buttons">
                    { button("", label::cancel(), cancel.reform(drop)) }
                    { button("primary", words::yes(), confirm) }
                </div>
            </Sheet>
        })
    }
}
