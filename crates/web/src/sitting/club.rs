//! The sheets of a club's table: saying which member one is, and approving that.

use liars_dice_view::{Command, TieQuestion, page::label};
use yew::prelude::*;

use super::{Request, Sitting};
use crate::parts::button;

impl Sitting {
    pub(super) fn member_choice(&self) -> Html {
        let choice = |name: &String| {
            button("", name, self.on(Request::Command(Command::ClaimMembership(name.clone()))))
        };
        self.visit.other_members().iter().map(choice).collect()
    }

    pub(super) fn approval(&self, tie: &TieQuestion) -> Html {
        let approve = Request::Command(Command::ApproveTie(tie.key.to_string()));
        html! {
            <>
                <p>{ &tie.warning }</p>
                { button("", label::CANCEL, self.on(Request::Show(None))) }
                { button("primary", label::YES, self.on(approve)) }
            </>
        }
    }
}
