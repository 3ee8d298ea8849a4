//! Joining by an invite that is pasted or typed.

use liars_dice_net::Invite;
use liars_dice_rules::words;
use liars_dice_view::{StartItem, page::label};
use yew::prelude::*;

use crate::{
    parts::{TextForm, titled_bar},
    route::Route,
};

#[component]
pub fn JoinScreen() -> Html {
    let refusal = use_state(String::new);
    let refuse = refusal.setter();
    let on_submit = move |text: String| match text.parse::<Invite>() {
        Ok(invite) => Route::Table(invite.to_string()).follow(),
        Err(why) => refuse.set(words::sentence(why)),
    };
    html! {
        <>
            { titled_bar(StartItem::Join.describe(0).0) }
            <main class="column">
                <section class="card">
                    <p>{ label::invite_hint() }</p>
                    <TextForm
                        class="stacked"
                        label={label::invite_field()}
                        button={label::join()}
                        {on_submit}
                    />
                    <p class="bad" role="alert">{ &*refusal }</p>
                </section>
            </main>
        </>
    }
}
